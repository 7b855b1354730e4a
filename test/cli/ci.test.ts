import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FLOW } from '../chains/support';
import { script } from '../rules/check';
import { writeFiles } from '../support/folders';
import { checkJson, project, windowlint } from './run';

const short = (offset: string, code = "y1 = x1.rolling('24h').mean()") => script([`start-offset = "${offset}"`], code);
const BASELINE = ['--baseline', 'known.json'];

describe('--quiet', () => {
  const hinted = script(['hold-back = "3h"'], "y1 = x1.resample('1h').mean()");

  test.each(['check', 'report'])('%s prints nothing but what fails', (command) => {
    const folder = project({ 'hinted.py': hinted });
    expect(windowlint(folder, [command, '--quiet'])).toEqual({ status: 0, stdout: '', stderr: '' });
    writeFiles(folder, { 'short.py': short('1h') });
    const { status, stdout } = windowlint(folder, [command, '-q']);
    expect([status, stdout.includes('short.py'), stdout.includes('hinted.py')]).toEqual([1, true, false]);
  });

  test('--fix still lists what to enter in Stream', () => {
    expect(windowlint(project({ 'a.py': short('1h') }), ['check', '--fix', '-q']).stdout).toContain(
      'a.py: Start offset 24h',
    );
  });
});

describe('--baseline', () => {
  function adopted(files: Record<string, string> = { 'a.py': short('2h') }) {
    const folder = project(files);
    expect(windowlint(folder, ['check', ...BASELINE, '--update-baseline']).status).toBe(0);
    return folder;
  }

  test('known findings pass from any folder, and the task keeps its status', () => {
    const folder = adopted({ 'tasks/a.py': short('2h') });
    const { status, stdout } = windowlint(join(folder, 'tasks'), ['check', '--baseline', '../known.json']);
    expect([status, stdout]).toEqual([
      0,
      expect.stringContaining('no new findings. The baseline excuses 1 known finding.'),
    ]);
    expect(checkJson(folder, ...BASELINE).files).toMatchObject([
      { status: 'wrong-values', diagnostics: [{ known: true }] },
    ]);
    expect(windowlint(folder, ['check', ...BASELINE, '--format', 'github']).stdout).toBe('');
    expect(windowlint(folder, ['report', ...BASELINE])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('writes wrong values'),
    });
  });

  test.each([
    ['moved and reformatted', { 'a.py': short('2h', '\n\nflow = x1\ny1 = flow.rolling( "24h" ).mean()') }, 0],
    ['less short', { 'a.py': short('12h') }, 0],
    ['shorter still', { 'a.py': short('1h') }, 1],
    ['of another window', { 'a.py': short('2h', "y1 = x1.rolling('12h').mean()") }, 1],
    ['joined by another', { 'a.py': short('2h', "y1 = x1.rolling('24h').mean()\ny2 = x1.cumsum()") }, 1],
    ['copied to another script', { 'b.py': short('2h') }, 1],
  ])('a known finding that is %s', (_, files, status) => {
    const folder = adopted();
    writeFiles(folder, files);
    expect(windowlint(folder, ['check', ...BASELINE]).status).toBe(status);
  });

  test('a known wait is new once the task before it gets slower', () => {
    const folder = adopted(FLOW);
    writeFiles(folder, { 'clean.py': FLOW['clean.py'].replace('schedule = "15min"', 'schedule = "1h"') });
    expect(windowlint(folder, ['check', ...BASELINE]).status).toBe(1);
  });

  test('an update drops what is mended, and keeps the scripts that it did not check', () => {
    const folder = adopted({ 'a.py': short('2h'), 'b.py': short('2h') });
    writeFiles(folder, { 'a.py': short('24h') });
    expect(windowlint(folder, ['check', ...BASELINE]).stdout).toContain('1 finding that no longer matches');
    windowlint(folder, ['check', 'a.py', ...BASELINE, '--update-baseline']);
    expect(JSON.parse(readFileSync(join(folder, 'known.json'), 'utf8')).findings).toMatchObject([{ path: 'b.py' }]);
  });

  test.each([
    [BASELINE, 'There is no such file'],
    [['--update-baseline'], 'needs the name of the file'],
    [['--baseline', 'a.py', '--update-baseline'], 'It is not a baseline'],
  ])('%j is refused before anything changes', (options, message) => {
    const folder = project({ 'a.py': short('2h') });
    expect(windowlint(folder, ['check', '--fix', ...options])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
    expect(readFileSync(join(folder, 'a.py'), 'utf8')).toBe(short('2h'));
  });
});
