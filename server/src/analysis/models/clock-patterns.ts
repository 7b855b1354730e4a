// Masks and keys such as `index.hour >= 6` repeat, so trying one period shows which rows they pick.
import { MINUTE } from '../../time/units';
import type { Context } from '../context';
import { DATA_GAPS, NO_GAPS, type Gaps, type Signal } from '../domain/signal';
import { regularStep, type Timeline } from '../domain/timeline';
import { numberOf } from '../domain/values';

export interface Pattern {
  readonly period: number;
  /** The fewest rows that any one value of the clock has in a period. */
  readonly rows: number;
  /** The longest time from one such row to the next. */
  readonly maxGap: number;
}

/** The rows where a mask is true or, with no `wanted`, the sparsest group of a key. */
export function patternOf(
  context: Context,
  timeline: Timeline,
  clocks: readonly Signal[],
  wanted?: boolean,
): Pattern | undefined {
  const step = regularStep(timeline);
  const meanings = clocks.map(({ meaning }) => (meaning?.kind === 'clock' && meaning.at ? meaning : undefined));
  const period = Math.max(...meanings.map((meaning) => meaning?.period ?? Infinity));
  if (step === undefined || timeline.grid === undefined || !Number.isFinite(period) || period % step !== 0)
    return undefined;

  // A clock field that matters here changes only on the minute.
  const stride = MINUTE % step === 0 ? MINUTE : step;
  context.spend((period / stride) >> 4);
  const groups = new Map<string, { rows: number; last: number; maxGap: number }>();
  for (let stamp = timeline.grid.phase; stamp < 2 * period; stamp += stride) {
    const values = meanings.map((meaning) => meaning?.at?.(stamp));
    if (wanted !== undefined && Boolean(values[0]) !== wanted) continue;
    const key = wanted === undefined ? values.join() : '';
    const group = groups.get(key) ?? { rows: 0, last: stamp, maxGap: step };
    groups.set(key, {
      rows: group.rows + stride / step / 2,
      last: stamp,
      maxGap: Math.max(group.maxGap, stamp - group.last - stride + step),
    });
  }
  if (groups.size === 0) return undefined;
  const all = [...groups.values()];
  return {
    period,
    rows: Math.min(...all.map(({ rows }) => rows)),
    maxGap: Math.max(...all.map(({ maxGap }) => maxGap)),
  };
}

/** The clock change that can move a pattern's rows. */
export function clockChangeOf({ meaning }: Signal, timeline: Timeline): number {
  return meaning?.kind === 'clock' ? Math.max(meaning.clockChange ?? 0, timeline.clockChange) : 0;
}

export function isAlways({ meaning }: Signal, wanted: boolean): boolean {
  return meaning?.kind === 'uniform' && numberOf(meaning.value) === Number(wanted);
}

/** The gaps left by blanking each row where the mask is not as `wanted`. */
export function gapsOfMask(context: Context, timeline: Timeline | undefined, mask: Signal, wanted: boolean): Gaps {
  if (isAlways(mask, wanted)) return NO_GAPS;
  const pattern = timeline && patternOf(context, timeline, [mask], wanted);
  if (timeline === undefined || pattern === undefined) return DATA_GAPS;
  const longest = pattern.maxGap + clockChangeOf(mask, timeline);
  return { kind: 'bounded', longest, pattern: `${context.serialOf(mask.meaning ?? mask)} ${wanted}` };
}
