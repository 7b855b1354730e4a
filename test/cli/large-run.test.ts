// A run of several hundred files is shared between threads, and one of a hundred is not.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { IN_UNION } from '../rules/check';
import { PROJECT_ROOT, WINDOWLINT } from '../support/toolchain';
import { project, windowlint } from './run';

const CASES = join(PROJECT_ROOT, 'test/cases/shared');
const SITES = Array.from({ length: 8 }, (_, at) => `site-${at}`);

/** So that there are threads on any machine. */
const MANY_CORES = {
  env: { NODE_OPTIONS: `--import="data:text/javascript,import os from 'os'; os.availableParallelism = () => 4"` },
};

function plant() {
  const scripts = readdirSync(CASES).filter((name) => name.endsWith('.py'));
  const files = SITES.flatMap((site, at) => [
    ...scripts.map((name) => [`${site}/${name}`, readFileSync(join(CASES, name))]),
    [`${site}/pyproject.toml`, `[tool.windowlint]\nmax-gap = "${at + 1}min"\n`],
    [`${site}/binary.py`, new Uint8Array(9)],
    [`${site}/deep.py`, `y1 = ${'('.repeat(20_000)}x1${')'.repeat(20_000)}`],
    [`${site}/library.py`, 'import os\n'],
  ]);
  return project(Object.fromEntries(files));
}

test('a large run gives what its parts give, in the same order', () => {
  const folder = plant();
  const check = (path: string) => windowlint(folder, ['check', '--format', 'json', path], MANY_CORES);
  const [whole, parts] = [check('.'), SITES.map(check)];

  const { files } = JSON.parse(whole.stdout);
  expect(files.length).toBeGreaterThan(900);
  expect(files).toEqual(parts.flatMap(({ stdout }) => JSON.parse(stdout).files));
  expect(whole.stderr).toBe(parts.map(({ stderr }) => stderr).join(''));
  expect([whole.status, whole.stderr.match(/binary file/g)?.length]).toEqual([2, SITES.length]);
});

test("a fault in a folder's defaults is told once, whichever thread meets it", () => {
  const files = Array.from({ length: 900 }, (_, at) => [`${at}.py`, 'total = flow\n']);
  const folder = project({ ...Object.fromEntries(files), 'pyproject.toml': '[tool.windowlint]\ninputs = 5\n' });
  const { stdout, stderr } = windowlint(folder, ['check'], MANY_CORES);
  expect(stderr.trimEnd().split('\n')).toEqual([expect.stringContaining('pyproject.toml: Line 2: inputs')]);
  expect(stdout).toContain('900 Python files');
});

test('--fix records each offset of a large run once', () => {
  const files = Array.from({ length: 320 }, (_, at) => [`${at}.py`, `y1 = x1.rolling('${at + 1}s').mean()\n`]);
  const folder = project(Object.fromEntries(files));
  expect(windowlint(folder, ['check', '--fix'], MANY_CORES).stdout).toContain('Recorded offsets in 320 scripts');
  expect(readFileSync(join(folder, '44.py'), 'utf8')).toContain('start-offset = "45s"');
  expect(windowlint(folder, ['check']).status).toBe(0);
});

describe('on eight cores', () => {
  const ALL_CHECKED = { status: 0, stdout: 'Checked 1,200 task scripts: no findings.\n', stderr: '' };

  /** Runs before the program, in every thread. */
  const PRELOAD = `
    const [fs, os, threads] = ['fs', 'os', 'worker_threads'].map(require);
    const sleep = (time) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, time);
    const note = (word) => fs.appendFileSync('notes', word + '\\n');
    const beforeEachScript = (act) => {
      const { readFileSync } = fs;
      fs.readFileSync = (path, ...rest) => (String(path).endsWith('.py') && act(), readFileSync(path, ...rest));
    };
    const dawdleUntilNoted = () => beforeEachScript(() => fs.existsSync('notes') || sleep(50));
    os.availableParallelism = () => 8;
    if (!threads.isMainThread) fs.writeFileSync('threads', '');
  `;

  function run(preload: string, shell = '') {
    const scripts = Array.from({ length: 1200 }, (_, at) => [`${at}.py`, 'y1 = x1\n']);
    const cwd = project({ ...Object.fromEntries(scripts), ...IN_UNION, 'preload.cjs': PRELOAD + preload });
    const words = ['-c', `${shell}\nexec "$@"`, 'sh', process.execPath, '-r', './preload.cjs', WINDOWLINT, 'check'];
    const { status, stdout, stderr } = spawnSync('sh', words, { cwd, encoding: 'utf8' });
    const left = readdirSync(cwd);
    const notes = left.includes('notes') ? readFileSync(join(cwd, 'notes'), 'utf8').trimEnd().split('\n') : [];
    return { result: { status, stdout, stderr }, notes, usedThreads: left.includes('threads') };
  }

  test.each([
    ['exits', 'process.exit()'],
    ['runs out of memory', 'for (const kept = []; ; ) kept.push(Array(1e5).fill(0))'],
  ])('the batch of a worker that %s is checked all the same', (_, death) => {
    const { result, notes } = run(`
      const { Worker } = threads;
      threads.Worker = function (path, options) {
        return new Worker(path, { ...options, resourceLimits: { maxOldGenerationSizeMb: 40 } });
      };
      if (threads.isMainThread) dawdleUntilNoted();
      else beforeEachScript(() => { note('died'); ${death}; });
    `);
    expect(notes).toContain('died');
    expect(result).toEqual(ALL_CHECKED);
  });

  test('a system that refuses threads gets the same result', () => {
    expect(run(`threads.Worker = function () { throw new Error('EAGAIN'); };`).result).toEqual(ALL_CHECKED);
  });

  test.each([
    ['a small container', 'process.constrainedMemory = () => 256e6;', ''],
    ['a limit on address space', '', 'ulimit -v 3000000'],
  ])('%s gets one thread', (_, preload, shell) => {
    expect(run(preload, shell)).toMatchObject({ result: ALL_CHECKED, usedThreads: false });
  });
});
