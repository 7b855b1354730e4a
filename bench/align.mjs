// `windowlint align`, from CSV to CSV.
import { appendFileSync, createReadStream, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { inTurns, median, mediansInTurns, NODE, PROJECT_ROOT, PYTHON, timeRun, WINDOWLINT } from './programs.mjs';

const MILLION = 1_000_000;
const BENCH = join(PROJECT_ROOT, 'bench');

export async function measureAlign(folder) {
  writeEvents(join(folder, 'events.csv'), MILLION);
  const { time, memory } = await besidePandas(folder, 'events.csv');
  const work = '`align` a million events';
  return [
    { work, ...time, most: 0.3 },
    { work: `${work}, peak memory`, ...memory, most: 1 },
  ];
}

export async function measureWideYear(folder) {
  writeWideYear(join(folder, 'year.csv'));
  const { time, memory } = await besidePandas(folder, 'year.csv', 'x1,x25,x50');
  const work = '`align` 3 of 50 tags, a year of minutes';
  return [
    { work, ...time, most: 1 },
    { work: `${work}, peak memory`, ...memory, peerName: 'cap', peer: 400, most: 1 },
  ];
}

export async function measureEventGrowth(folder) {
  const trials = [10 * MILLION, MILLION].map((count) => {
    writeEvents(join(folder, `${count}.csv`), count);
    return () => timeRun(alignCommand(`${count}.csv`), folder).milliseconds / 1000;
  });
  const [own, peer] = await mediansInTurns(3, trials);
  return [{ work: '`align` ten million events', unit: 's', own, peerName: 'a million', peer, most: 12 }];
}

async function besidePandas(folder, file, tags) {
  const [own, pandas] = await inTurns(5, [
    () => timeRun([...alignCommand(file), ...(tags ? ['--tags', tags] : [])], folder, 'own.csv'),
    () => timeRun([PYTHON, join(BENCH, 'align_with_pandas.py'), file, ...(tags ? [tags] : [])], folder, 'pandas.csv'),
  ]);
  await checkSameRows(join(folder, 'own.csv'), join(folder, 'pandas.csv'));
  const row = (unit, figure) => ({
    unit,
    own: median(own.map(figure)),
    peerName: 'pandas',
    peer: median(pandas.map(figure)),
  });
  return {
    time: row('s', ({ milliseconds }) => milliseconds / 1000),
    memory: row('MB', ({ stderr }) => Number(stderr.trim().split('\n').at(-1)) / 1024),
  };
}

function alignCommand(file) {
  return [NODE, '--require', join(BENCH, 'report-memory.cjs'), WINDOWLINT, 'align', file, '--mode', 'merge-union'];
}

/** Three tags in time order, which report at random about every 10, 20 and 30 seconds. */
function writeEvents(path, count) {
  const random = xoroshiro128plus(7);
  const tags = [50, 7, 120].map((level, at) => ({ name: `x${at + 1}`, level, longestGap: 20 * (at + 1), second: at }));
  writeFileSync(path, 'Tag,Timestamp,Value\n');
  let text = '';
  for (let event = 1; event <= count; event++) {
    const tag = tags.reduce((first, other) => (other.second < first.second ? other : first));
    const stamp = new Date(Date.UTC(2026, 0, 1, 0, 0, tag.second)).toISOString().replace('.000', '');
    text += `${tag.name},${stamp},${(tag.level + uniformInt(random, 0, 9999) / 1000).toFixed(3)}\n`;
    tag.second += uniformInt(random, 1, tag.longestGap);
    if (event % 10_000 === 0 || event === count) {
      appendFileSync(path, text);
      text = '';
    }
  }
}

/** A row each minute, and a column for each of 50 tags: 165 MB. */
function writeWideYear(path) {
  const random = xoroshiro128plus(7);
  const tags = Array.from({ length: 50 }, (_, at) => `x${at + 1}`);
  writeFileSync(path, `Timestamp,${tags.join()}\n`);
  for (let day = 1; day <= 365; day++) {
    const rows = Array.from({ length: 1440 }, (_, minute) => {
      const stamp = new Date(Date.UTC(2026, 0, day, 0, minute)).toISOString().replace('.000', '');
      return `${stamp},${tags.map(() => uniformInt(random, 0, 9999) / 100).join()}\n`;
    });
    appendFileSync(path, rows.join(''));
  }
}

/** The two spell stamps and whole numbers differently. */
async function checkSameRows(ownPath, pandasPath) {
  const [own, pandas] = [ownPath, pandasPath].map((path) =>
    createInterface(createReadStream(path))[Symbol.asyncIterator](),
  );
  for (;;) {
    const [{ value: ours }, { value: theirs }] = await Promise.all([own.next(), pandas.next()]);
    if (ours === undefined && theirs === undefined) return;
    const respelt = theirs
      ?.replace('Timestamp', 'timestamp')
      .replace(/ (\S{8})/, 'T$1Z')
      .replace(/\.0\b/g, '');
    if (ours !== respelt) throw new Error(`windowlint wrote ${ours} where pandas wrote ${theirs}.`);
  }
}
