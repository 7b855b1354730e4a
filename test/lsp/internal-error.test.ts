import { expect, test, vi } from 'vitest';
import { MessageType } from 'vscode-languageserver';
import { TasksRequest } from '../../server/src/protocol';
import { connect } from '../support/language-client';

vi.mock(import('../../server/src/analysis/analyse'), async (original) => {
  const real = await original();
  const analyse: typeof real.analyse = (script, ...rest) => {
    if (script.text.includes('cursed')) throw new TypeError('A bug');
    return real.analyse(script, ...rest);
  };
  return { ...real, analyse };
});

test('an internal error in one script is reported as such, and spares the rest', async () => {
  const files = { 'bad.py': 'y1 = x1  # cursed', 'good.py': 'y1 = x1.abs()' };
  const client = await connect({ files });
  expect(await client.connection.sendRequest(TasksRequest)).toMatchObject([
    { status: 'not-understood', reason: expect.stringContaining('internal error') },
    { status: 'conditional' },
  ]);

  const script = await client.open(files['bad.py'], client.uriOf('bad.py'));
  expect(await script.diagnostics()).toMatchObject([{ message: expect.stringMatching(/internal error.*A bug/) }]);
  expect(await script.lenses()).toEqual([]);
  expect(client.received('window/logMessage')).toContainEqual({
    type: MessageType.Error,
    message: expect.stringMatching(/bad\.py: TypeError: A bug\n +at /),
  });
  await script.replace('cursed', 'mended');
  expect(await script.diagnostics()).toEqual([]);
});
