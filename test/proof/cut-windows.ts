import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { analyse } from '../../server/src/analysis/analyse';
import { isFiniteNeed, type Needs } from '../../server/src/analysis/result';
import { parseScript } from '../../server/src/syntax/parse';
import type { TaskSettings } from '../../server/src/task/settings';
import type { PandasVersion } from '../../server/src/time/pandas-version';
import { DAY, MINUTE } from '../../server/src/time/units';
import { pythonWithPandas } from '../support/toolchain';

/** How the rows are spaced: the gaps to draw from, in minutes, and what the settings say of them. */
export const WORLDS = {
  grid: { gaps: [30], settings: { mode: 'interval', interval: 30 * MINUTE } },
  fine: { gaps: [5], settings: { mode: 'interval', interval: 5 * MINUTE } },
  sparse: { gaps: [1, 7, 10, 20, 30, 70, 70], settings: { maxGap: 70 * MINUTE } },
  // Close enough that no bin is empty: an outage is a condition where max-gap is not recorded.
  dense: { gaps: [3, 5, 9, 10], settings: {} },
} satisfies Record<string, { gaps: number[]; settings: TaskSettings }>;

export interface Trial {
  readonly script: string;
  readonly world: keyof typeof WORLDS;
  readonly seed: number;
  /** Cut at every row of a day, so that the reach that is seen is all there is. */
  readonly everyCut?: boolean;
  readonly cuts?: number;
}

export interface Verdict {
  readonly trial: Trial;
  readonly needs: Needs;
  readonly wrong?: string;
  readonly raised?: string;
  readonly compared?: number;
  /** The farthest that a cut was seen to change a value. */
  readonly history?: number;
  readonly future?: number;
}

/** Past this the data would be too long to be quick. */
const LONGEST_REACH = 70 * DAY;

/** Runs each script that has a number over cut windows, with the least offsets that the analysis calls right. */
export function tryOnPandas(trials: readonly Trial[], pandas: PandasVersion): Verdict[] {
  const analysed = trials.map((trial) => {
    const { needs } = analyse(
      parseScript(trial.script),
      { ...WORLDS[trial.world].settings, pandas: `${pandas}`, tolerance: 1e-10 },
      [],
    );
    const [history = NaN, future = NaN] = [needs.history, needs.future].map((need) =>
      isFiniteNeed(need) ? need.least : NaN,
    );
    return {
      trial,
      needs,
      job: { everyCut: false, cuts: 8, ...trial, gaps: WORLDS[trial.world].gaps, history, future },
    };
  });
  const runnable = analysed.filter(({ job }) => job.history + job.future <= LONGEST_REACH);
  const output = execFileSync(pythonWithPandas(pandas), ['-W', 'ignore', join(import.meta.dirname, 'cut_windows.py')], {
    input: JSON.stringify(runnable.map(({ job }) => job)),
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  const results = JSON.parse(output) as Partial<Verdict>[];
  return analysed.map((one) => ({ trial: one.trial, needs: one.needs, ...results[runnable.indexOf(one)] }));
}

export function describeVerdict({ trial, needs, wrong, raised, history, future }: Verdict): string {
  const [stated, seen] = [
    [needs.history, needs.future].map((need) => (isFiniteNeed(need) ? need.least / MINUTE : need.kind)),
    [history, future].map((span = NaN) => span / MINUTE),
  ];
  const code = trial.script.slice(trial.script.indexOf('signal\n') + 'signal\n'.length);
  return `${trial.world}, seed ${trial.seed}: the analysis says ${stated.join(', ')}, but ${wrong ?? raised ?? `cuts show ${seen.join(', ')}`}\n${code}`;
}

export function worldNamed(text: string): Trial['world'] {
  return (['dense', 'sparse', 'grid'] as const).find((name) => text.includes(name)) ?? 'fine';
}
