// A limit on the size of a file acts as a disk that fills: one write is short, and the next fails.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pythonWithPandas, WINDOWLINT } from '../support/toolchain';
import { project } from './run';

const HOURLY = "y1 = x1.resample('1h').mean()\n";
const LIMIT = 4096;

/** The stream goes to a file that has room for so many more bytes. */
function runWithRoom(room: number, stream: 1 | 2, words: string) {
  const cwd = project({
    'hourly.py': HOURLY,
    'export.csv': 'Timestamp,x1\n2026-03-17T08:00:00Z,1\n2026-03-17T08:01:00Z,2\n',
    out: '-'.repeat(LIMIT - room),
  });
  const shell = `ulimit -f ${LIMIT / 512} && exec "$@" ${stream}>> out`;
  const args = words.split(' ').map((word) => (word === 'PYTHON' ? pythonWithPandas() : word));
  const options = { cwd, input: HOURLY, encoding: 'utf8' } as const;
  const { status, stderr } = spawnSync('sh', ['-c', shell, 'sh', process.execPath, WINDOWLINT, ...args], options);
  return { status, stderr, written: readFileSync(join(cwd, 'out'), 'utf8').slice(LIMIT - room) };
}

const CUT_SHORT = { status: 2, stderr: expect.stringContaining('The output is cut short: file too large.\n') };

test.each([
  'check',
  'check --format json',
  'check --format sarif',
  'check --format github',
  'check --fix -',
  'check --help',
  'report',
  'report --format csv',
  'replay hourly.py --python PYTHON',
  'replay hourly.py --python PYTHON --format json',
  '--help',
  '--version',
])('%s says that its output is cut short', (words) => {
  expect(runWithRoom(10, 1, words)).toMatchObject(CUT_SHORT);
});

test('align fails if even its last byte does not fit, and not if it just does', () => {
  const words = 'align export.csv --mode merge-union';
  const { written } = runWithRoom(LIMIT, 1, words);
  expect(runWithRoom(written.length, 1, words)).toMatchObject({ status: 0, written });
  expect(runWithRoom(written.length - 1, 1, words)).toMatchObject(CUT_SHORT);
});

test('a note that is cut short on standard error fails the run too', () => {
  expect(runWithRoom(10, 2, 'align export.csv --mode merge-union --interval 5min').status).toBe(2);
});
