// REPLAY_SEEDS=50 tries more exports.
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../server/src/replay/data/random';
import { channel, CLEAN, run, task } from './support';

const MODES = [
  { mode: 'merge-union' },
  { mode: 'merge-align' },
  { mode: 'interval', interval: '10min' },
  { mode: 'interval', interval: '10min', functions: { x1: 'discrete' } },
  { mode: 'keys', keys: ['x2'] },
  { mode: 'keys', keys: ['x1', 'x2'] },
];
const SCRIPTS = [
  'x1 - x2',
  "(x1 - x2).rolling('2h').std()",
  "(x1 + x2).resample('1h').sum()",
  "(x1 * x2).resample('1h', label='right', closed='right').mean()",
  '(x1 - x2).diff(2)',
  "(x1 / x2).rolling('90min', center=True).max()",
];

/** Uneven events with one decimal, a few long silences, and a few late arrivals. */
function raggedChannel(name, seed) {
  const random = seededRandom(seed);
  let minute = 0;
  const events = Array.from({ length: 300 }, () => {
    minute += random() < 0.01 ? 150 : 1 + Math.floor(15 * random());
    return [minute, Math.round(200 + 600 * random()) / 10, random() < 0.1 ? Math.floor(25 * random()) : 0];
  });
  return channel(name, events);
}

describe.each(MODES.map((settings, index) => ({ settings, index })))(
  'a ragged export under $settings',
  ({ settings, index }) => {
    const seeds = Array.from({ length: Number(process.env.REPLAY_SEEDS ?? 2) }, (_, nth) => index + 7 * nth);

    test.each(seeds)('is wrong at zero and clean as recommended (seed %i)', async (seed) => {
      const channels = [raggedChannel('x1', 2 * seed), raggedChannel('x2', 2 * seed + 1)];
      const paging = seed % 4 === 0 ? { 'page-size': 9 } : {};
      const text = task(`y1 = ${SCRIPTS[seed % SCRIPTS.length]}`, { ...settings, ...paging });
      const { current, recommended } = await run(text, { channels });
      expect(current.wrong + current.missing).toBeGreaterThan(0);
      expect(recommended, text).toMatchObject(CLEAN);
    });
  },
);
