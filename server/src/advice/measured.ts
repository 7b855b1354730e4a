// What follows from figures that were measured on an export: which gaps the offsets rest on, and what they leave out.
import { type Analysis, type Condition, type Declaration, isFiniteNeed, namesOf, SIDES } from '../analysis/result';
import type { Task } from '../rules/rule';
import { placeOf } from '../rules/shared/places';
import { gapOf, overlaidGaps, rowGapOf, rowMakersOf } from '../task/gaps';
import { areSameRows, rowsInWords } from '../task/measured-rows';
import type { Gaps } from '../task/settings';
import { formatDuration } from '../time/duration';
import { areOffsetsInDoubt } from './advise';
import { HOW_TO_MEASURE } from './conditions';

export interface LeftOut extends Condition {
  /** The sentence of `reason` that says what goes wrong. */
  readonly effect: string;
}

const RECOMPUTE = 'Recompute that period afterwards, or record the longer figure.';

/** An Interpolated input's gaps always do. Those of the inputs that make rows do if one of `tried` changes the answer. */
export function inputsWhoseGapsMatter(task: Task, tried: readonly Gaps[]): string[] {
  if (task.advice.singleRow) return [];
  const makers = tried.some((gaps) => countsOnRowGap(task, gaps)) ? rowMakers(task) : [];
  return [...new Set([...namesOf(task.advice.interpolated), ...makers])];
}

export function restsOnMeasuredGaps(task: Task): boolean {
  const { maxGap, measuredGap } = task.settings;
  if (maxGap === undefined || measuredGap === undefined) return false;
  return inputsWhoseGapsMatter(task, [maxGap]).some((input) => gapOf(maxGap, input) && gapOf(measuredGap, input));
}

/** The gaps and spells that an export showed, and that the author chose not to cover. */
export function leftOutConditions(task: Task): LeftOut[] {
  if (task.advice.singleRow) return [];
  return [...longerGaps(task), ...[...task.analysis.usedDeclarations].flatMap(longerSpell)];
}

/** A spell is as long as the rows that the script was given show it to be, and the mode decides those. */
export function measuredOnOtherRows({ settings, unreadable, advice, analysis }: Task): Condition[] {
  const measured = [...analysis.usedDeclarations].filter(({ isMeasured }) => isMeasured);
  if (measured.length === 0 || areOffsetsInDoubt(unreadable) || advice.singleRow) return [];
  const rows = rowsInWords(settings, namesOf(analysis.inputs));
  const stale = measured.flatMap(({ span, measuredOn }): Condition | [] =>
    measuredOn === undefined || areSameRows(measuredOn, rows)
      ? []
      : {
          kind: 'other',
          span,
          unless: 'a window that was measured with other settings is now too short',
          reason: `This comment was measured with "${measuredOn}", and the task now has ${settings.mode ? `"${rows}"` : 'no mode recorded'}. Other rows can need far more.`,
          advice: settings.mode ? `Measure again. ${HOW_TO_MEASURE}` : 'Record the mode that Stream has.',
        },
  );
  if (stale.length > 0 || settings.mode !== undefined) return stale;
  return [
    {
      kind: 'other',
      span: measured[0]!.span,
      unless: 'the task is in a mode other than Merge Union',
      reason: 'No mode is recorded, so they were measured with a row at each reading. Other rows can need far more.',
      advice: 'Record the mode that Stream has. If it is not Merge Union, measure again.',
    },
  ];
}

function longerGaps(task: Task): LeftOut[] {
  const { settings, advice, analysis } = task;
  const { maxGap, measuredGap } = settings;
  if (maxGap === undefined || measuredGap === undefined) return [];
  const [awaited, makers] = [namesOf(advice.interpolated), rowMakers(task)];
  const longer = [...new Set([...awaited, ...makers])].flatMap((input) => {
    const [covered, seen] = [gapOf(maxGap, input) ?? Infinity, gapOf(measuredGap, input) ?? 0];
    return seen > covered ? { input, covered, seen } : [];
  });
  const atWorst = overlaidGaps(maxGap, new Map(longer.map(({ input, seen }) => [input, seen])));
  const read = namesOf(analysis.inputs);
  const areRowsFurther =
    rowGapOf({ ...settings, maxGap: atWorst }, read) !== rowGapOf(settings, read) && countsOnRowGap(task, maxGap);

  longer.sort((a, b) => b.seen - a.seen);
  return longer.flatMap(({ input, covered, seen }) => {
    const effects = [
      awaited.includes(input) && 'Stream repeats the last reading, so the values differ from those of a backfill',
      areRowsFurther &&
        makers.includes(input) &&
        'a run reads too few rows, so the values next to it are wrong or missing',
    ].filter(Boolean);
    if (effects.length === 0) return [];
    const effect = `In a longer gap, ${effects.join('; and ')}.`;
    return {
      kind: 'outage',
      span: placeOf(task, 'maxGap'),
      unless: `${input} has no reading for more than ${formatDuration(covered)}`,
      reason: `Your export had a gap of ${formatDuration(seen)}. ${effect}`,
      effect,
      advice: RECOMPUTE,
    };
  });
}

function longerSpell(declared: Declaration): LeftOut[] {
  const { atWorst = {} } = declared;
  const side = SIDES.find((it) => (atWorst[it] ?? 0) > (declared[it] ?? Infinity));
  if (side === undefined) return [];
  const [covered, seen] = [declared, atWorst].map((sides) => formatDuration(sides[side] ?? 0));
  const effect = `In a longer spell, a run cannot see where it ${side === 'history' ? 'began' : 'ends'}, so values are wrong or missing.`;
  return [
    {
      kind: 'other',
      span: declared.span,
      unless: `a spell lasts longer than ${covered}`,
      reason: `Your export had a spell that needs up to ${seen}. ${effect}`,
      effect,
      advice: RECOMPUTE,
    },
  ];
}

function rowMakers({ settings, analysis }: Task): string[] {
  return rowMakersOf(settings, namesOf(analysis.inputs));
}

function countsOnRowGap(task: Task, gaps: Gaps): boolean {
  const answerWith = (maxGap: Gaps | undefined): string => answerOf(task.analyseWith({ ...task.settings, maxGap }));
  return rowMakers(task).length > 0 && answerWith(gaps) !== answerWith(undefined);
}

function answerOf({ needs, conditions }: Analysis): string {
  const sides = SIDES.map((side) => needs[side]).map((it) => (isFiniteNeed(it) ? it.duration : [it.obstacles.length]));
  return JSON.stringify([sides, conditions.map(({ kind }) => kind)]);
}
