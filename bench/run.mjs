// `npm run bench` measures everything; `-- edit align` only those; `-- --write` also updates docs/performance.md.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir, type } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { measureAlign, measureEventGrowth } from './align.mjs';
import { measureCheck, measureFileGrowth } from './check.mjs';
import { PROJECT_ROOT, versions } from './programs.mjs';
import { measureAgainstPyright, measureEdits, measureLongScripts, measureMemory, measureStart } from './server.mjs';

const BENCHMARKS = {
  edit: measureEdits,
  pyright: measureAgainstPyright,
  lines: measureLongScripts,
  check: measureCheck,
  start: measureStart,
  align: measureAlign,
  memory: measureMemory,
  files: measureFileGrowth,
  events: measureEventGrowth,
};
const PAGE = join(PROJECT_ROOT, 'docs', 'performance.md');
const HEADER = ['| Work | windowlint | Peer | Ratio | Aim | Met |', '|---|---|---|---|---|---|'];

const { values, positionals } = parseArgs({ options: { write: { type: 'boolean' } }, allowPositionals: true });
const unknown = positionals.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) fail(`There is no benchmark "${unknown}". Choose from: ${Object.keys(BENCHMARKS).join(', ')}.`);
if (values.write && positionals.length > 0) fail('--write takes the figures of one whole run, so name no benchmark.');

const machine =
  `Measured on ${availableParallelism()} cores of ${cpus()[0].model.trim()}, ${type()}, at a load of ` +
  `${loadavg()[0].toFixed(1)}, with ${versions()}.`;
const table = [...HEADER];
console.log([machine, '', ...HEADER].join('\n'));
for (const name of positionals.length > 0 ? positionals : Object.keys(BENCHMARKS)) {
  const folder = mkdtempSync(join(tmpdir(), 'windowlint-bench-'));
  try {
    const lines = (await BENCHMARKS[name](folder)).map(formatRow);
    console.log(lines.join('\n'));
    table.push(...lines);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
if (values.write) {
  const figures = ['', ...table, '', machine, ''].join('\n');
  writeFileSync(PAGE, readFileSync(PAGE, 'utf8').replace(/(?<=<!-- figures -->).*(?=<!-- end -->)/s, figures));
}

/** `own` and `peer` are in one unit; the aim is met if their ratio is at most `most`. */
function formatRow({ work, unit, own, peerName, peer, most }) {
  const figure = (number) => Number(number.toPrecision(number < 10 ? 2 : 3)).toLocaleString('en');
  const ratio = own / peer;
  const times = (factor) => (factor < 0.1 ? `1/${figure(1 / factor)}` : `${figure(factor)}×`);
  const verdict =
    most === undefined ? ['', ''] : [`≤ ${most < 0.1 ? times(most) : `${most}×`}`, ratio <= most ? 'yes' : '**no**'];
  const cells = [work, `${figure(own)} ${unit}`, `${peerName}: ${figure(peer)} ${unit}`, times(ratio), ...verdict];
  return `| ${cells.join(' | ')} |`;
}

function fail(message) {
  console.error(message);
  process.exit(2);
}
