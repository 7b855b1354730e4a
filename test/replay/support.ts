import { replay } from '../../server/src/replay/replay';
import { Verdict } from '../../server/src/replay/result';
import { seededRandom } from '../../server/src/replay/data/random';
import { parseSchedule } from '../../server/src/time/schedule';
import { MINUTE } from '../../server/src/time/units';
import { pythonWithPandas } from '../support/toolchain';

export const START = Date.UTC(2026, 2, 17);
export const GRID = { mode: 'interval', interval: '5min' };

/** The script's code starts on line 4 + the number of settings. */
export function task(code, settings: object = GRID) {
  const toml = (value) =>
    typeof value === 'object' && !Array.isArray(value)
      ? `{ ${Object.entries(value)
          .map(([key, it]) => `${key} = "${String(it)}"`)
          .join(', ')} }`
      : JSON.stringify(value);
  const lines = Object.entries(settings).map(([key, value]) => `# ${key} = ${toml(value)}\n`);
  return `# /// script\n# [tool.windowlint]\n${lines.join('')}# ///\n${code}\n`;
}

export const scheduleOf = (typed) => parseSchedule(typed).schedule!;

/** Spells of trouble are tried only where the request asks for them. */
export function run(text, request = {}, { pandas = 3, ...options }: Record<string, unknown> = {}) {
  return replay({ text, trouble: false, ...request }, { python: pythonWithPandas(pandas as 2 | 3), ...options });
}

/** Events are [minutes after START, value, minutes late]. */
export function channel(name, events: number[][]) {
  return {
    name,
    times: Float64Array.from(events, ([minute]) => START + minute! * MINUTE),
    values: Float64Array.from(events, ([, value]) => value!),
    arrivals: events.some((event) => event.length > 2)
      ? Float64Array.from(events, ([minute, , late = 0]) => START + (minute! + late) * MINUTE)
      : undefined,
  };
}

/** `valueOf` is given the event's number and a seeded random number. */
export function everyFiveMinutes(count, valueOf = (_event, chance) => 20 + 60 * chance, seed = 1) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, (_, event) => [5 * event, valueOf(event, random())]);
}

/** What a trial wrote for its first series, by minutes after START. */
export function writtenValues({ series: [first] }) {
  const entries = [...first.times].map((time, index) => [(time - START) / MINUTE, first.written[index]] as const);
  return new Map(entries.filter((_, index) => first.verdicts[index] !== Verdict.missing));
}

export function causesOf(trial) {
  return trial.causes.map(({ cause }) => cause).sort();
}

export const CLEAN = { wrong: 0, missing: 0 };
