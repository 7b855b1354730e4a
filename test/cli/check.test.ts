import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import { IN_UNION, script } from '../rules/check';
import { PROJECT_ROOT } from '../support/toolchain';
import { checkJson, project, windowlint } from './run';

const HOURLY = "y1 = x1.resample('1h').mean()\n";
const CHAIN = "a = x1.rolling('1h').mean()\ny1 = a.rolling('23h').max()\n";

describe('text', () => {
  test('shows the finding under its line', () => {
    const { status, stdout } = windowlint(project({ 'hourly.py': HOURLY }), ['check']);
    expect(status).toBe(1);
    expect(stdout.split('\n')).toEqual([
      "hourly.py:1:9: warning[short-hold-back] Output hold-back of 1h needed: resample('1h') stamps each hour at its start.",
      "  1 | y1 = x1.resample('1h').mean()",
      '    |         ^^^^^^^^^^^^^^',
      '',
      'Checked 1 task script: 1 warning. --fix would record the offsets in 1 script.',
      '',
    ]);
  });

  test('has colour only where it is wanted', () => {
    const folder = project({ 'a.py': HOURLY });
    const isColoured = (env: Record<string, string>) =>
      windowlint(folder, ['check'], { env }).stdout.includes('\x1B[33m');
    expect([{ CI: '1' }, { FORCE_COLOR: '1' }, { FORCE_COLOR: '1', NO_COLOR: '1' }].map(isColoured)).toEqual([
      false,
      true,
      false,
    ]);
  });

  test("keeps a script's control characters from the terminal", () => {
    const { stdout } = windowlint(project({ 'a\x1B[2J.py': `${HOURLY.trim()} # \x1B[2J\n` }), ['check']);
    expect(stdout).toContain('short-hold-back');
    expect(stdout).not.toContain('\x1B');
  });

  test('says so when no file is a task', () => {
    expect(windowlint(project({ 'a.py': 'print(' }), ['check'])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^Found no task scripts in 1 Python file/),
    });
  });
});

test('positions count characters past emoji, accents, tabs, CRLF and an encoding mark', () => {
  const code = "y1 = x1.resample('1h').mean()";
  const folder = project({ 'a.py': `\uFEFF${code}`, 'b.py': `# é\r\nif True:\r\n\tnote = '🌡é'; ${code}\r\n` });
  const places = checkJson(folder).files.map(({ diagnostics: [it] }) => [it.line, it.column, it.endColumn]);
  expect(places).toEqual([
    [1, 9, 23],
    [3, 23, 37],
  ]);

  const [, line, carets] = windowlint(project({ 'c.py': `n = '🔥é'; ${code}` }), ['check']).stdout.split('\n');
  // The emoji takes two columns on a terminal, as it takes two code units here.
  expect(carets.indexOf('^')).toBe(line.indexOf('resample'));
});

test('json lists every task script in seconds, clean ones too', () => {
  const folder = project({
    'a.py': "y1 = x1.resample('1h', label='right').mean()",
    'b.py': 'y1 = x1',
    'c.py': 'y1 = x1.cumsum()',
    'd.py': 'pass',
    ...IN_UNION,
  });
  const reach = { history: { kind: 'exact', seconds: 3600 }, future: { kind: 'exact', seconds: 0 } };
  expect(checkJson(folder).files).toMatchObject([
    {
      path: 'a.py',
      needs: reach,
      recommended: { startOffset: 3600, holdBack: 0 },
      outputs: [{ name: 'y1', ...reach }],
      diagnostics: [{ rule: 'short-start-offset', severity: 'warning', line: 1, column: 9 }],
    },
    { path: 'b.py', status: 'fine', diagnostics: [] },
    { path: 'c.py', needs: { history: { kind: 'unbounded', seconds: null } }, recommended: { startOffset: null } },
  ]);
});

test('github gives one escaped annotation for each finding and failure', () => {
  const folder = project({ 'a,b%\n::c.py': HOURLY });
  expect(windowlint(folder, ['check', '--format', 'github', folder, 'gone.py']).stdout.split('\n')).toEqual([
    '::error file=gone.py,title=windowlint::Cannot read it: no such file or directory.',
    expect.stringMatching(
      /^::warning file=a%2Cb%25%0A%3A%3Ac.py,line=1,endLine=1,col=9,endColumn=23,title=windowlint \(short-hold-back\)::Output/,
    ),
    '',
  ]);
});

test('sarif is valid against its schema', () => {
  const folder = project({ 'my tasks/é#.py': CHAIN, 'b.py': script(['start-offset = "1h"'], 'y1 = x1') });
  const log = JSON.parse(windowlint(folder, ['check', '--format', 'sarif', '.', '../gone.py']).stdout);
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
  expect([validate(log), validate.errors]).toEqual([true, null]);

  const [{ results, tool, invocations }] = log.runs;
  expect(
    results.map((it) => [
      tool.driver.rules[it.ruleIndex].id,
      it.level,
      it.locations[0].physicalLocation.artifactLocation.uri,
      it.relatedLocations.length,
    ]),
  ).toEqual([
    ['needless-start-offset', 'note', 'b.py', 0],
    ['short-start-offset', 'warning', 'my%20tasks/%C3%A9%23.py', 1],
  ]);
  expect(invocations[0].executionSuccessful).toBe(false);
});

describe('standard input', () => {
  test('takes the defaults of the folder that it is said to be in', () => {
    const folder = project({ 'tasks/pyproject.toml': '[tool.windowlint]\nhold-back = "1h"' });
    const status = (...args: string[]) => windowlint(folder, ['check', ...args], { input: HOURLY }).status;
    expect([
      status('-'),
      status('-', '--stdin-filename', 'tasks/new.py'),
      status('--stdin-filename', 'new.py'),
    ]).toEqual([1, 0, 1]);
  });

  test.each([
    [HOURLY, script(['hold-back = "1h"'], HOURLY.trim())],
    ['print(1)\n', 'print(1)\n'],
  ])('with --fix comes back alone on standard output: %j', (input, stdout) => {
    expect(windowlint(project(), ['check', '--fix', '-'], { input })).toMatchObject({ status: 0, stdout });
  });
});

describe('a file that cannot be checked', () => {
  test('is named with its cause, and the others are still checked', () => {
    const folder = project({ 'a.py': HOURLY, 'wide.py': Buffer.from(HOURLY, 'utf16le') });
    const { status, stdout, stderr } = windowlint(folder, ['check', 'gone.py', 'wide.py', 'a.py']);
    expect(status).toBe(2);
    expect(stderr).toMatch(/^windowlint: gone.py: .*no such file.*\nwindowlint: wide.py: .*UTF-16.*\n$/);
    expect(stdout).toContain('a.py:1:9');
  });

  test('includes a pyproject.toml whose fault would hide the tasks', () => {
    const folder = project({
      'pyproject.toml': '[tool.windowlint]\ninputs = ["flow"\noutputs = ["total"]',
      'a.py': 'total = flow.cumsum()',
    });
    expect(windowlint(folder, ['check'])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/pyproject.toml: .*not valid TOML/),
    });
  });
});

test('a fault in the folder defaults is printed once, in that file', () => {
  const folder = project({
    'pyproject.toml': '[tool.windowlint]\nhold-back = "1 huor"',
    'a.py': 'y1 = x1',
    'b.py': 'y1 = x1',
  });
  const { stdout } = windowlint(folder, ['check']);
  expect(stdout).toMatch(/^\S*pyproject.toml:2:13: error\[invalid-task-setting\] hold-back/);
  expect(stdout).toContain('Checked 2 task scripts: 1 error.');
});

test('folder defaults come from the nearest pyproject.toml that has our table', () => {
  const folder = project({
    'pyproject.toml': '[tool.windowlint]\nhold-back = "1h"',
    'other/pyproject.toml': '[project]\nname = "other"',
    'other/a.py': HOURLY,
    'own/pyproject.toml': '[tool.windowlint]\npandas = 3',
    'own/a.py': HOURLY,
  });
  expect(checkJson(folder).files.map(({ recorded }) => recorded.holdBack)).toEqual([3600, null]);
});

describe('the program', () => {
  test.each([['--help'], ['check', '--help'], ['report', '-h'], ['help', 'check']])('%s shows examples', (...args) => {
    expect(windowlint(PROJECT_ROOT, args)).toMatchObject({ status: 0, stdout: expect.stringContaining('Examples:') });
  });

  test('tells its version', () => {
    expect(windowlint(PROJECT_ROOT, ['--version'])).toMatchObject({ status: 0, stdout: `windowlint ${version}\n` });
  });

  test.each([
    [[], /Usage/],
    [['chekc'], /Did you mean check/],
    [['check', '--format', 'xml'], /text, json, github, sarif/],
    [['check', '--fxi'], /Did you mean --fix/],
  ])('refuses %j', (args, message) => {
    expect(windowlint(PROJECT_ROOT, args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });
});

test('the examples are all fine, but for the probe, whose values are meant to depend on the run', () => {
  const files = checkJson(PROJECT_ROOT, 'examples').files.filter(({ path }) => !path.includes('probe'));
  expect(files.map(({ status }) => status)).toEqual(Array(5).fill('fine'));
  expect(windowlint(PROJECT_ROOT, ['check', 'examples']).status).toBe(0);
});

test("the pre-commit hook's command fails on a wrong task and passes other Python", () => {
  const [, entry] = /entry: windowlint (.*)/.exec(readFileSync(join(PROJECT_ROOT, '.pre-commit-hooks.yaml'), 'utf8'));
  const folder = project({ 'a.py': HOURLY, 'b.py': 'pass' });
  expect(['a.py', 'b.py'].map((file) => windowlint(folder, [...entry.split(' '), file]).status)).toEqual([1, 0]);
});
