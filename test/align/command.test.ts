import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { WINDOWLINT } from '../support/toolchain';
import { sample } from './support';

const SAMPLE = 'three-channels.csv';
const WINDOW = '--from 2026-03-17T08:00:00Z --to 2026-03-17T08:24:00Z';

function align(words: string | string[], input?: string) {
  const argv = [WINDOWLINT, 'align', ...(typeof words === 'string' ? words.split(' ') : words)];
  const cwd = fileURLToPath(new URL('samples', import.meta.url));
  // The machine's own zone must not show in the rows.
  const env = { ...process.env, TZ: 'America/New_York' };
  const { status, stdout, stderr } = spawnSync(process.execPath, argv, { cwd, env, input, encoding: 'utf8' });
  return { status, stdout, stderr };
}

test.each([
  ['merge-union', ''],
  ['merge-align', ''],
  ['interval', ' --interval 4min --function x3=discrete'],
  ['keys', ' --keys x2'],
  ['snapshot', ' --schedule 8min'],
])("%s gives Stream's rows", (mode, options) => {
  const stdout = sample(`expected/${mode}.csv`);
  expect(align(`${SAMPLE} ${WINDOW} --mode ${mode}${options}`)).toEqual({ status: 0, stdout, stderr: '' });
});

test('options take the spellings that people use', () => {
  const options = ['--mode', 'Interval', '--interval', '4 minutes', '--function', 'x1=Interpolated,X3=Discrete'];
  const window = ['--from', '17/03/2026 09:00', '--to', '2026-03-17 09:24', '--time-zone', 'Europe/Berlin'];
  expect(align([SAMPLE, ...options, ...window]).stdout).toBe(sample('expected/interval.csv'));
});

test('with no window it takes in every event, of the tags asked for', () => {
  const rows = align(`${SAMPLE} --mode keys --tags x3,x2 --keys x2,x3`).stdout.trim().split('\n');
  expect([rows[0], rows[1], rows.at(-1)]).toEqual([
    'timestamp,x3,x2',
    '2026-03-17T07:57:00Z,121,7',
    '2026-03-17T08:23:00Z,139,8.4',
  ]);
});

test('reads standard input, and keeps its notes off the rows', () => {
  const input = 'Tag,Time,Value,Arrival\nx,2026-03-17 08:00,1,2026-03-17 08:01\nx,2026-03-17 08:01,Bad,\n';
  expect(align('- --mode merge-union --interval 1h', input)).toEqual({
    status: 0,
    stdout: 'timestamp,x\n2026-03-17T08:00:00Z,1\n',
    stderr: `windowlint: --interval has no effect with --mode merge-union.
standard input: Left out 1 reading: the value is not a number (line 3: "Bad").
standard input: The worst lateness is 1min; a realtime offset of 1min15s covers it.
`,
  });
});

test('says why there are no rows', () => {
  expect(align(`${SAMPLE} --mode merge-union --from 2027-01-01`)).toMatchObject({
    status: 0,
    stdout: 'timestamp,x1,x2,x3\n',
    stderr: expect.stringContaining('they run from 2026-03-17T07:56:00Z to 2026-03-17T08:23:00Z'),
  });
});

test('names the option that settles a doubt, and takes it', () => {
  const input = 'Time,x\n03/04/2026 08:00,1\n';
  expect(align('- --mode merge-union', input)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('--date-order day-first or --date-order month-first'),
  });
  expect(align('- --mode merge-union --date-order month-first', input).stdout).toContain('2026-03-04T08:00:00Z,1');
});

test.each([
  [SAMPLE, 'Choose a mode with --mode'],
  [`${SAMPLE} --mode intervall`, 'Did you mean "interval"?'],
  [`${SAMPLE} --mode interval`, 'as in --interval 5min'],
  [`${SAMPLE} --mode interval --interval 0`, 'longer than 0'],
  [`${SAMPLE} --mode keys`, 'at least one key channel'],
  [`${SAMPLE} --mode keys --keys x9`, '--keys names "x9", but the channels are "x1", "x2", "x3"'],
  [`${SAMPLE} --mode keys --keys x2 --function x1=average`, '"interpolated", "discrete"'],
  [`${SAMPLE} --mode snapshot`, 'as in --schedule 15min'],
  [`${SAMPLE} --mode merge-union --from yesterday`, '"yesterday" is not a time'],
  [`${SAMPLE} --mode merge-union --from 03/04/2026`, 'which number is the day'],
  [`${SAMPLE} --mode merge-union --from 2026-10-25T02:30 --time-zone Europe/Berlin`, 'occurs twice'],
  [`${SAMPLE} --mode merge-union --from 2026-03-18 --to 2026-03-17`, '--from must be before --to'],
  [`${SAMPLE} --mode interval --interval 1ms --to 2027-03-17`, 'the limit is 20,000,000'],
  ['missing.csv --mode merge-union', 'missing.csv: Cannot read it: no such file or directory.'],
  ['expected --mode merge-union', 'expected: Cannot read it'],
])('refuses %s', (words, message) => {
  expect(align(words)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('--help lists the modes', () => {
  expect(align('--help')).toMatchObject({ status: 0, stdout: expect.stringContaining('merge-align  a new event') });
});
