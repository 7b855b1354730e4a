// Finds the levels that generated readings must cross for the script's comparisons to go both ways.
import { median } from 'd3-array';
import type { Channel } from '../../align/channel';
import type { ReadingTest, Survey } from '../python/protocol';
import type { ScriptRunner } from '../python/script-runner';
import type { ReplayTask } from '../task/prepare-task';
import { datasetOf } from './dataset';
import { crossing, type Threshold } from './readings';

export interface Fit {
  readonly thresholds: readonly Threshold[];
  /** Of the readings that cross them. */
  readonly survey: Survey;
}

/** Each try is two watched runs, so long data gets fewer. */
const TRIES = { fewest: 8, most: 60, rows: 1_000_000 };

/** It guesses a level and watches a real run, and keeps the guess if more of the script's comparisons then vary. */
export async function findThresholds(task: ReplayTask, usual: readonly Channel[], runner: ScriptRunner): Promise<Fit> {
  const fitOf = async (thresholds: readonly Threshold[]): Promise<Fit> => ({
    thresholds,
    survey: await runner.survey(datasetOf(task, crossing(usual, thresholds), {}).feed.all),
  });
  const tries = Math.min(Math.max(TRIES.rows / usual[0]!.times.length, TRIES.fewest), TRIES.most);
  const tried = new Set<string>();
  let best = await fitOf([]);
  while (tried.size < tries) {
    const guess = guessesFor(best, usual).find(({ key }) => !tried.has(key));
    if (!guess) break;
    tried.add(guess.key);
    const fit = await fitOf([...best.thresholds, ...guess.thresholds]);
    const gain = scoreOf(fit.survey) - scoreOf(best.survey);
    if (gain > 0 || (gain === 0 && guess.isSure)) best = fit;
  }
  return best;
}

/** The comparisons that always came out the same way. */
export function unvaried({ tests }: Survey): ReadingTest[] {
  return tests?.filter(({ hasVaried }) => !hasVaried) ?? [];
}

interface Guess {
  /** The same for the same idea, whatever the readings have become since. */
  readonly key: string;
  readonly thresholds: readonly Threshold[];
  /** The script compares the input itself with the level. */
  readonly isSure: boolean;
}

function guessesFor({ thresholds, survey }: Fit, usual: readonly Channel[]): Guess[] {
  const isNew = ({ input, level }: Threshold): boolean =>
    !thresholds.some((known) => known.input === input && known.level === level);
  const sure = (survey.tests ?? [])
    .flatMap(({ input, level, isExact, isLimit }) => (input === null || isLimit ? [] : { input, level, isExact }))
    .filter(isNew);
  // All together come first, as moving the readings to one threshold can take them away from another.
  const sureSets = sure.length > 0 ? [sure, ...sure.map((threshold) => [threshold])] : [];

  const centres = crossing(usual, thresholds).map(({ name, values }) => ({ input: name, centre: median(values)! }));
  const groups = [...centres.map((it) => [it]), ...(centres.length > 1 ? [centres] : [])];
  const derived = RELATIONS.flatMap((relation, nth) =>
    unvaried(survey).flatMap((test) =>
      groups.map((group, at) => ({
        key: JSON.stringify([test.file, test.line, test.source, nth, at]),
        thresholds: group.map(({ input, centre }) => ({ input, level: relation(test, centre), isExact: test.isExact })),
        isSure: false,
      })),
    ),
  );
  return [
    ...sureSets.map((set) => ({ key: JSON.stringify(set), thresholds: set, isSure: true })),
    ...derived.filter((guess) => guess.thresholds.every((it) => Number.isFinite(it.level) && isNew(it))),
  ];
}

/** The reading at which a figure meets its level, if it is in the reading's unit, a multiple, an offset or an inverse. */
const RELATIONS: readonly ((test: ReadingTest, centre: number) => number)[] = [
  ({ level, usual }, centre) => (Math.abs(usual - centre) < Math.abs(centre) / 4 ? level : NaN),
  ({ level, usual }, centre) => (level / usual > 0 ? (centre * level) / usual : NaN),
  ({ level, usual, isExact }, centre) => (isExact ? level : centre + level - usual),
  ({ level, usual }, centre) => (level / usual > 0 ? (centre * usual) / level : NaN),
];

function scoreOf({ tests, hasValues }: Survey): number {
  return tests && hasValues ? tests.filter(({ hasVaried }) => hasVaried).length : -1;
}
