import { spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { script } from '../rules/check';
import { WINDOWLINT } from '../support/toolchain';
import { checkJson, project, windowlint } from './run';

const HOURLY = "y1 = x1.resample('1h').mean()";

test('it records the offsets, lists what to enter in Stream, and has nothing to do the second time', () => {
  const folder = project({
    'a.py': script(['start-offset = "1h"', 'max-lateness = "3min"'], HOURLY),
    'b.py': 'y1 = x1\n',
  });
  const { status, stdout } = windowlint(folder, ['check', '--fix']);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /Stream has not changed.*\n {2}a.py: Start offset 0, Output hold-back 1h, Realtime offset 3min\n\n/,
  );
  expect(readFileSync(join(folder, 'a.py'), 'utf8')).toBe(
    script(['max-lateness = "3min"', 'hold-back = "1h"', 'realtime-offset = "3min"'], HOURLY),
  );
  expect(windowlint(folder, ['check', '--fix']).stdout).toBe(
    'Checked 2 task scripts: no findings. 2 are right only under a condition. Record the mode of 2 tasks: Interval, Keys or Snapshot mode can need more.\n',
  );
});

test('it keeps json clean, and says there what it recorded', () => {
  expect(checkJson(project({ 'a.py': HOURLY }), '--fix').files).toMatchObject([
    { fixed: { holdBack: 3600 }, diagnostics: [] },
  ]);
});

test.each(['utf8', 'latin1'] as const)(
  'it keeps every other byte of a file in %s, its mode and a link to it',
  (encoding) => {
    const mark = encoding === 'utf8' ? '\uFEFF' : '';
    const file = (holdBack: string) =>
      Buffer.from(
        `${mark}# /// script\r\n# [tool.windowlint] # Größe…\r\n#\thold-back="${holdBack}" # °C à\r\n# ///\n\n${HOURLY}  # µ \t`,
        encoding,
      );
    const folder = project({ 'real.txt': file('5min') });
    chmodSync(join(folder, 'real.txt'), 0o764);
    symlinkSync('real.txt', join(folder, 'a.py'));

    expect(windowlint(folder, ['check', '--fix']).status).toBe(0);
    expect(readFileSync(join(folder, 'real.txt'))).toEqual(file('1h'));
    expect(statSync(join(folder, 'real.txt')).mode & 0o777).toBe(0o764);
    expect(lstatSync(join(folder, 'a.py')).isSymbolicLink()).toBe(true);
  },
);

test.each([
  ['no number', 'y1 = x1.cumsum()\n'],
  ['only a hint', script(['hold-back = "2h"'], HOURLY)],
  ['a syntax error', `${HOURLY}\nprint(\n`],
  ['a bad setting', script(['colum = "v"'], HOURLY)],
  ['a suppression', `${HOURLY}  # windowlint: ignore[short-hold-back] live display\n`],
])('it leaves alone a script with %s', (_, text) => {
  const folder = project({ 'a.py': text });
  expect(windowlint(folder, ['check', '--fix']).stdout).toContain('Checked 1 task script');
  expect(readFileSync(join(folder, 'a.py'), 'utf8')).toBe(text);
});

test('a write that stops part-way loses nothing, and spares the other files', () => {
  const long = `${HOURLY}\n${'# padding\n'.repeat(2000)}`;
  const folder = project({ 'a.py': long, 'b.py': HOURLY });
  const command = ['-c', 'ulimit -f 8 && exec "$@"', 'sh', process.execPath, WINDOWLINT, 'check', '--fix'];
  const { status, stderr } = spawnSync('sh', command, { cwd: folder, encoding: 'utf8' });

  expect([status, stderr]).toEqual([2, 'windowlint: a.py: Not fixed, and left as it was: file too large.\n']);
  expect(readFileSync(join(folder, 'a.py'), 'utf8')).toBe(long);
  expect(readFileSync(join(folder, 'b.py'), 'utf8')).toContain('hold-back = "1h"');
  expect(readdirSync(folder)).toEqual(['a.py', 'b.py']);
});
