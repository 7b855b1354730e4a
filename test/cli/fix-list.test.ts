// A fixed script checks clean while Stream is still wrong, so its line in the list is all that is left to tell of it.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { WINDOWLINT } from '../support/toolchain';
import { project } from './run';

const HOURLY = "y1 = x1.resample('1h').mean()\n";
const NAMES = Array.from({ length: 40 }, (_, at) => `task-${at + 10}.py`);

/** Runs `--fix` as "$@" of a shell line. The `mishap` is JavaScript that runs just after the fifth script is replaced. */
function fix({ format = 'text', shell = 'exec "$@"', mishap = '' }) {
  const preload = `
    const files = require('fs/promises');
    const { rename } = files;
    const sleep = (time) => new Promise((resolve) => setTimeout(resolve, time));
    let count = 0;
    files.rename = async (...paths) => {
      await rename(...paths);
      if (++count === 5) { ${mishap}; await sleep(200); }
    };`;
  const cwd = project({ ...Object.fromEntries(NAMES.map((name) => [name, HOURLY])), 'preload.cjs': preload, out: '' });
  const words = [process.execPath, '-r', './preload.cjs', WINDOWLINT, 'check', '--fix', '--format', format];
  const { status, stdout, stderr } = spawnSync('sh', ['-c', shell, 'sh', ...words], { cwd, encoding: 'utf8' });
  const read = (name: string) => readFileSync(join(cwd, name), 'utf8');
  const isListedIn = (text: string) => (name: string) => text.includes(`  ${name}: Output hold-back 1h\n`);
  return {
    status,
    stdout,
    stderr,
    changed: NAMES.filter((name) => read(name) !== HOURLY),
    listed: NAMES.filter(isListedIn(stdout + stderr + read('out'))),
    litter: readdirSync(cwd).filter((name) => name.endsWith('.tmp')),
  };
}

const FIRST_FIVE = { changed: NAMES.slice(0, 5), listed: NAMES.slice(0, 5), litter: [] };

describe.each(['text', 'json', 'github', 'sarif'])('every changed script is listed with --format %s', (format) => {
  test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('after %s', (signal) => {
    const run = fix({ format, mishap: `process.kill(process.pid, '${signal}')` });
    expect(run).toMatchObject({ ...FIRST_FIVE, status: 2 });
    expect(run.stderr).toContain('task-15.py: Not fixed, with 34 scripts after it: --fix was interrupted.');
  });

  test('after a crash', () => {
    expect(fix({ format, mishap: "process.kill(process.pid, 'SIGKILL')" })).toMatchObject(FIRST_FIVE);
  });

  test('when the disk fills', () => {
    const { status, changed, listed, litter } = fix({ format, shell: 'ulimit -f 1 && exec "$@" > out 2>&1' });
    expect({ status, listed, litter }).toEqual({ status: 2, listed: changed, litter: [] });
    expect(changed.length).toBeGreaterThan(0);
    expect(changed.length).toBeLessThan(NAMES.length);
  });

  test('when the reader leaves with lines unread', () => {
    const mishap = "require('fs').writeFileSync('go', '')";
    const { changed, listed } = fix({ format, mishap, shell: '"$@" | until [ -e go ]; do sleep 0.01; done' });
    expect(listed).toEqual(changed);
    expect(changed.length).toBeGreaterThanOrEqual(5);
  });
});

test('the JSON of an interrupted run is whole, and says what was fixed', () => {
  const { files } = JSON.parse(fix({ format: 'json', mishap: "process.kill(process.pid, 'SIGINT')" }).stdout);
  expect(files).toHaveLength(NAMES.length);
  expect(files.filter(({ fixed }) => fixed).map(({ path }) => path)).toEqual(FIRST_FIVE.changed);
});

test('a script from standard input comes back unchanged if the list cannot be written', () => {
  const shell = `ulimit -f 0 && printf %s "${HOURLY}" | "$@" - 2> out`;
  expect(fix({ shell })).toMatchObject({ status: 2, stdout: HOURLY });
});
