// `windowlint replay` on an export of 1-minute rows, with a run every 15 minutes, and `windowlint audit` on a year.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { mediansInTurns, NODE, PROJECT_ROOT, PYTHON, timeRun, WINDOWLINT } from './programs.mjs';

const BENCH = join(PROJECT_ROOT, 'bench');
const TASKS = [
  { name: 'a 24h median', code: "x1.rolling('24h').median()", startOffset: '24h', holdBack: '0h' },
  { name: 'an hourly mean', code: "x1.resample('1h').mean()", startOffset: '0h', holdBack: '1h' },
];
const AUDITS = [
  {
    name: 'a daily sum with no hold-back, run hourly',
    code: "x1.resample('D').sum()",
    startOffset: '0h',
    holdBack: '0h',
    schedule: '0 * * * *',
    period: '1h',
  },
];
/** Appended to a task, it makes each Python process note its peak memory now and then. */
const NOTE_MEMORY = `
import os, resource, sys
if x1.index[-1].minute == 0:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    with open('peaks.txt', 'a') as peaks:
        print(peak // 1024 if sys.platform == 'darwin' else peak, file=peaks)
`;

export async function measureReplay(folder) {
  writeReadings(folder, 90);
  const rows = [];
  for (const task of TASKS) {
    writeTask(folder, task);
    const loop = [PYTHON, join(BENCH, 'replay_with_pandas.py'), 'task.py', 'readings.csv'];
    const [own, peer] = await mediansInTurns(5, [
      () => timeRun(replayCommand(), folder, 'own.json').milliseconds / 1000,
      () => timeRun([...loop, task.startOffset, task.holdBack, '15min'], folder, 'loop.json').milliseconds / 1000,
    ]);
    checkSameCounts(folder);
    rows.push({ work: `\`replay\` 90 days of ${task.name}`, unit: 's', own, peerName: 'pandas loop', peer, most: 0.8 });
  }
  return [...rows, ...measureYear(folder)];
}

/** `windowlint audit` on a year of 5-minute rows, against the same loop. */
export async function measureAudit(folder) {
  writeReadings(folder, 365, 5);
  const rows = [];
  for (const task of AUDITS) {
    writeTask(folder, { ...task, interval: '5min' });
    const loop = [PYTHON, join(BENCH, 'replay_with_pandas.py'), 'task.py', 'readings.csv'];
    const [own, peer] = await mediansInTurns(3, [
      () => timeRun(commandFor('audit'), folder, 'own.json').milliseconds / 1000,
      () => timeRun([...loop, task.startOffset, task.holdBack, task.period], folder, 'loop.json').milliseconds / 1000,
    ]);
    checkSameCounts(folder);
    rows.push({ work: `\`audit\` a year of ${task.name}`, unit: 's', own, peerName: 'pandas loop', peer, most: 0.8 });
  }
  return rows;
}

function measureYear(folder) {
  writeReadings(folder, 365);
  writeTask(folder, TASKS[0], NOTE_MEMORY);
  const { stderr } = timeRun(replayCommand('--require', join(BENCH, 'report-memory.cjs')), folder);
  const peaks = readFileSync(join(folder, 'peaks.txt'), 'utf8').trim().split('\n').map(Number);
  const kilobytes = { Node: Number(stderr.trim().split('\n').at(-1)), Python: Math.max(...peaks) };
  return Object.entries(kilobytes).map(([name, peak]) => ({
    work: `\`replay\` a year, peak memory of ${name}`,
    unit: 'MB',
    own: peak / 1024,
    peerName: 'cap',
    peer: 500,
    most: 1,
  }));
}

function replayCommand(...forNode) {
  return commandFor('replay', forNode);
}

function commandFor(name, forNode = []) {
  return [
    NODE,
    ...forNode,
    WINDOWLINT,
    name,
    'task.py',
    '--data',
    'readings.csv',
    '--python',
    PYTHON,
    '--format',
    'json',
  ];
}

function writeTask(folder, { code, startOffset, holdBack, interval = '1min', schedule = '15min' }, more = '') {
  const settings = [
    'mode = "interval"',
    `interval = "${interval}"`,
    'functions = { x1 = "discrete" }',
    `schedule = "${schedule}"`,
    `start-offset = "${startOffset}"`,
    `hold-back = "${holdBack}"`,
  ];
  const block = ['/// script', '[tool.windowlint]', ...settings, '///'].map((line) => `# ${line}\n`).join('');
  writeFileSync(join(folder, 'task.py'), `${block}y1 = ${code}\n${more}`);
}

function writeReadings(folder, days, minutesApart = 1) {
  const random = xoroshiro128plus(7);
  const lines = Array.from({ length: (days * 1440) / minutesApart }, (_, row) => {
    const minute = row * minutesApart;
    const stamp = new Date(Date.UTC(2025, 0, 1, 0, minute)).toISOString().slice(0, 19).replace('T', ' ');
    return `${stamp},${(50 + 10 * Math.sin(minute / 900) + uniformInt(random, 0, 9999) / 1000).toFixed(3)}\n`;
  });
  writeFileSync(join(folder, 'readings.csv'), `Timestamp,x1\n${lines.join('')}`);
}

function checkSameCounts(folder) {
  const [own, loop] = ['own.json', 'loop.json'].map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')));
  if (own.written === loop.written && own.wrong === loop.wrong) return;
  throw new Error(
    `windowlint wrote ${own.written}, ${own.wrong} wrong; the loop wrote ${loop.written}, ${loop.wrong} wrong.`,
  );
}
