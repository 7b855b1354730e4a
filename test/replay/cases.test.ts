// REPLAY_ALL=1 replays every case that has a finite answer, on both versions of pandas.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { CLEAN, run } from './support';

const pathOf = (name) => fileURLToPath(new URL(`../cases/${name}`, import.meta.url));

const finite = ['shared', 'more']
  .flatMap((folder) =>
    readFileSync(pathOf(`${folder}/expected.tsv`), 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split('\t'))
      .map(([name, , history, , future]) => ({
        name: name!,
        path: pathOf(`${folder}/${name}.py`),
        reach: Number(history) + Number(future),
      })),
  )
  .filter(({ reach }) => !Number.isNaN(reach));

const SAMPLE = {
  2: ['resample-weekly', 'sensor-pair-correlation', 'local-degree-days', 'ewm-halflife-times'],
  3: [
    'ratio',
    'rolling-24h',
    'resample-month-end',
    'ewm-span',
    'oee-per-shift',
    'vibration-savgol',
    'plant-kpi-table',
    'cloud-lines',
  ],
};

describe.each([2, 3] as const)('on pandas %i', (pandas) => {
  const cases = finite.filter(({ name }) => process.env.REPLAY_ALL || SAMPLE[pandas].includes(name));

  test.each(cases)('$name is clean as recommended, and at zero only if it has no window', async ({ path, reach }) => {
    const { current, recommended, alarm } = await run(readFileSync(path, 'utf8'), { path }, { pandas });
    expect(current.offsets).toEqual({ startOffset: 0, holdBack: 0, realtimeOffset: 0 });
    expect(current.wrong + current.missing > 0).toBe(reach > 0);
    expect(recommended).toMatchObject(CLEAN);
    expect(recommended!.written).toBeGreaterThan(0);
    expect(alarm).toBeUndefined();
  });
});
