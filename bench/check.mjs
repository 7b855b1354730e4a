// `windowlint check` on a folder of scripts.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mediansInTurns, NODE, PROJECT_ROOT, RUFF, timeRun, WINDOWLINT } from './programs.mjs';
import { writeRuffSettings } from './sample-scripts.mjs';

const CASES = join(PROJECT_ROOT, 'test', 'cases', 'shared');

export async function measureCheck(folder) {
  writeRuffSettings(folder);
  const [own, peer] = await mediansInTurns(21, [
    checkTrial(folder, 1000),
    () => timeRun([RUFF, 'check', '--no-cache', '1000'], folder).milliseconds,
  ]);
  return [{ work: '`check` 1,000 scripts', unit: 'ms', own, peerName: 'ruff', peer, most: 5 }];
}

export async function measureFileGrowth(folder) {
  const [own, peer] = await mediansInTurns(3, [checkTrial(folder, 10_000), checkTrial(folder, 1000)]);
  return [{ work: '`check` 10,000 scripts', unit: 'ms', own, peerName: '1,000', peer, most: 12 }];
}

function checkTrial(folder, count) {
  writeScripts(join(folder, String(count)), count);
  timeRun([NODE, WINDOWLINT, 'check', '--format', 'json', String(count)], folder);
  const { files } = JSON.parse(readFileSync(join(folder, 'output.txt'), 'utf8'));
  if (files.length !== count) throw new Error(`windowlint checked ${files.length} of ${count} scripts.`);
  return () => timeRun([NODE, WINDOWLINT, 'check', String(count)], folder).milliseconds;
}

/** The test cases over and over, a round of them to a folder, and no two files with the same text. */
function writeScripts(folder, count) {
  const cases = readdirSync(CASES).filter((name) => name.endsWith('.py'));
  for (let at = 0; at < count; at++) {
    const name = cases[at % cases.length];
    const site = join(folder, `site-${Math.floor(at / cases.length)}`);
    mkdirSync(site, { recursive: true });
    writeFileSync(join(site, name), `${readFileSync(join(CASES, name), 'utf8')}# Task ${at}\n`);
  }
}
