// `windowlint check` on a folder of scripts.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mediansInTurns, NODE, RUFF, timeRun, WINDOWLINT } from './programs.mjs';
import { variedScripts, writeRuffSettings } from './sample-scripts.mjs';

export async function measureCheck(folder) {
  writeRuffSettings(folder);
  const [own, peer] = await mediansInTurns(7, [
    checkTrial(folder, 1000),
    () => timeRun([RUFF, 'check', '--no-cache', '1000'], folder).milliseconds,
  ]);
  return [{ work: '`check` 1,000 scripts', unit: 'ms', own, peerName: 'ruff', peer, most: 7 }];
}

export async function measureFileGrowth(folder) {
  const [own, peer] = await mediansInTurns(3, [checkTrial(folder, 10_000), checkTrial(folder, 1000)]);
  return [{ work: '`check` 10,000 scripts', unit: 'ms', own, peerName: '1,000', peer, most: 12 }];
}

export async function measureChainGrowth(folder) {
  const [own, peer] = await mediansInTurns(3, [chainTrial(folder, 5000), chainTrial(folder, 500)]);
  return [{ work: '`report` 5,000 chained tasks', unit: 'ms', own, peerName: '500', peer, most: 12 }];
}

/** One chain of them all, which is the worst case. Each task reads too early, and the names do not give the order. */
function chainTrial(folder, count) {
  const name = `chain-${count}`;
  mkdirSync(join(folder, name));
  for (let at = 0; at < count; at++) {
    const tags = [`channels = { x1 = "T${at}" }`, `writes = { y1 = "T${at + 1}" }`];
    const settings = [
      '[tool.windowlint]',
      ...tags,
      'schedule = "15min"',
      'hold-back = "1h"',
      'realtime-offset = "2min"',
    ];
    const block = ['/// script', ...settings, '///'].map((line) => `# ${line}\n`).join('');
    writeFileSync(join(folder, name, `${count - at}.py`), `${block}y1 = x1.resample('1h').mean() + ${at}\n`);
  }
  return () => {
    const { milliseconds } = timeRun([NODE, WINDOWLINT, 'report', name], folder);
    const isLinked = readFileSync(join(folder, 'output.txt'), 'utf8').includes(`writes wrong values: ${count - 1};`);
    if (!isLinked) throw new Error(`windowlint did not link the ${count} tasks.`);
    return milliseconds;
  };
}

function checkTrial(folder, count) {
  writeScripts(join(folder, String(count)), count);
  timeRun([NODE, WINDOWLINT, 'check', '--format', 'json', String(count)], folder);
  const { files } = JSON.parse(readFileSync(join(folder, 'output.txt'), 'utf8'));
  if (files.length !== count) throw new Error(`windowlint checked ${files.length} of ${count} scripts.`);
  return () => timeRun([NODE, WINDOWLINT, 'check', String(count)], folder).milliseconds;
}

/** The same scripts over and over, a round of them to a folder. No two files have the same text or settings block. */
function writeScripts(folder, count) {
  const scripts = variedScripts();
  for (let at = 0; at < count; at++) {
    const { name, text } = scripts[at % scripts.length];
    const site = join(folder, `site-${Math.floor(at / scripts.length)}`);
    mkdirSync(site, { recursive: true });
    writeFileSync(join(site, name), `${text.replace('[tool.windowlint]', `$& # ${at}`)}# Task ${at}\n`);
  }
}
