import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { writeFiles } from '../support/folders';
import { connect, openScript, withSettings } from '../support/language-client';

const DEFAULTS = { 'pyproject.toml': '[tool.windowlint]\nmode = "keys"\nkeys = ["x1"]\n' };
const smooth = (window) => `def smooth(s):\n    return s.rolling(${window}).mean()\n`;
const TASK = 'from lib import smooth\ny1 = smo‸oth(x1)\n';
const startOffset = async (script) => (await script.lenses())[0].title;
const becomes = (script, text) =>
  vi.waitFor(async () => expect(await startOffset(script)).toContain(text), { timeout: 10_000 });

test("a finding is on the call, and links to the helper's line", async () => {
  const script = await openScript(TASK, { files: { ...DEFAULTS, 'lib.py': smooth("'2h'") } });
  expect(await script.squiggles()).toEqual(['short-start-offset: smooth(x1)']);
  const [{ relatedInformation }] = await script.diagnostics();
  const range = { start: { line: 1, character: 13 }, end: { line: 1, character: 26 } };
  expect(relatedInformation.map(({ location }) => location)).toEqual([{ uri: script.client.uriOf('lib.py'), range }]);
});

test('a call that holds many windows gets one hint, and a hover that names each file', async () => {
  const packages = '.venv/lib/python3.12/site-packages';
  const steps = [1, 2, 3, 4, 5].map((hours) => `    s${hours} = s.rolling('${hours}h').max()\n`).join('');
  const files = {
    ...DEFAULTS,
    'lib.py': "import vendor\ndef smooth(s):\n    return vendor.peaks(s).rolling('2h').mean()\n",
    [`${packages}/vendor.py`]: `def peaks(s):\n${steps}    return s1 + s2 + s3 + s4 + s5\n`,
    [`${packages}/vendor-1.2.dist-info/RECORD`]: '',
  };
  const script = await openScript(TASK, { files });
  const hover = (await script.hover()).replaceAll('\\', '');
  expect(hover).toContain('History **7h** = 5h from line 6 of vendor.py (vendor 1.2) + 2h from line 3 of lib.py');
  expect(hover).toContain('6 windows');
  expect(hover).not.toContain("rolling('1h')");
  const whole = { start: { line: 0, character: 0 }, end: { line: 2, character: 0 } };
  expect(await script.hinted(whole)).toContain('smooth(x1)‹7h history›');
});

test('a line of an installed package that can stop a run is answered by a comment on the call', async () => {
  const packages = '.venv/lib/python3.12/site-packages';
  const files = {
    ...DEFAULTS,
    [`${packages}/lib.py`]: smooth("'2h'").replace('\n', '\n    if s.mean().iloc[0] < 5:\n        raise ValueError\n'),
    [`${packages}/lib-1.2.dist-info/RECORD`]: '',
  };
  const [{ message }] = await (await openScript(TASK, { files })).diagnostics();
  expect(message).toContain('That code is in lib 1.2. If you cannot change it, say how far the whole call looks back');
  expect(message).not.toContain('history=0');

  const declared = (history) => openScript(`${TASK.trim()}  # windowlint: history=${history} future=0\n`, { files });
  const rules = async (history) => (await (await declared(history)).diagnostics()).map(({ code }) => code);
  expect(await rules('2h')).toEqual(['short-start-offset']);
  expect(await rules('1h')).toContain('short-declaration');
});

test('a helper counts as it is made, changed, edited, closed and deleted', async () => {
  const script = await openScript(TASK, { files: DEFAULTS });
  const { client } = script;
  expect((await script.diagnostics())[0].message).toContain('The module lib was not found');
  writeFiles(client.folder, { 'lib.py': smooth("'2h'") });
  await becomes(script, '2h');
  writeFiles(client.folder, { 'lib.py': smooth("'3h'") });
  await becomes(script, '3h');
  const helper = await client.open(smooth("'3h'"), client.uriOf('lib.py'));
  await helper.replace('3h', '4h');
  await becomes(script, '4h');
  await helper.close();
  await becomes(script, '3h');
  rmSync(join(client.folder, 'lib.py'));
  await vi.waitFor(async () => expect(await script.squiggles()).toEqual(['unknown-window: smooth(x1)']), 10_000);
});

test('a config file counts saved or not', async () => {
  const files = { ...DEFAULTS, 'lib.py': smooth("open('w.txt').read()"), 'w.txt': '2h' };
  const script = await openScript(TASK, { files });
  const { client } = script;
  await becomes(script, '2h');
  await client.connection.sendNotification('windowlint/unsaved', { uri: client.uriOf('w.txt'), text: '5h' });
  await becomes(script, '5h');
  writeFiles(client.folder, { 'w.txt': '3h' });
  await client.connection.sendNotification('windowlint/unsaved', { uri: client.uriOf('w.txt') });
  await becomes(script, '3h');
});

test("the tasks view and a task downstream follow an upstream task's helper", async () => {
  const hourly = (period) => `def hourly(s):\n    return s.resample('${period}').mean()\n`;
  const first = withSettings(['writes = { y1 = "A" }', 'hold-back = "1h"'], 'import lib\ny1 = lib.hourly(x1)\n');
  const client = await connect({ files: { ...DEFAULTS, 'lib.py': hourly('1h'), 'first.py': first, 'task.py': '' } });
  const script = await client.open(
    withSettings(['channels = { x1 = "A" }', 'realtime-offset = "9h"'], 'y1 = x1 * 2\n'),
  );
  const rules = async () => (await script.diagnostics()).map(({ code }) => code);
  const statuses = async () => (await client.connection.sendRequest('windowlint/tasks')).map(({ status }) => status);
  expect(await rules()).not.toContain('upstream-fault');
  expect(await statuses()).not.toContain('wrong-values');
  writeFiles(client.folder, { 'lib.py': hourly('4h') });
  expect(await statuses()).toContain('wrong-values');
  await vi.waitFor(async () => expect(await rules()).toContain('upstream-fault'), 10_000);
});

test.skipIf(process.platform === 'win32')('the editor names the interpreter', async () => {
  const environment = {
    'e/pyvenv.cfg': '',
    'e/bin/python': '',
    'e/lib/python3.9/site-packages/lib.py': smooth("'2h'"),
  };
  const script = await openScript(TASK, { files: { ...DEFAULTS, ...environment } });
  const { folder, connection } = script.client;
  const python = join(folder, 'e/bin/python');
  chmodSync(python, 0o755);
  expect(await script.squiggles()).toEqual(['unknown-window: smooth(x1)']);
  await connection.sendNotification('windowlint/interpreters', { interpreters: [{ folder, python }] });
  await becomes(script, '2h');
});
