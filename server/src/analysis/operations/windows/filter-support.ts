import { counted } from '../../../text/count';
import { thinnedGaps } from '../../domain/gaps';
import { reachOfDifferences } from '../../domain/linear';
import { FILL_GAPS, unboundedHistory } from '../../domain/obstacles';
import { ANY, rangeOf, SIGNED, ties } from '../../domain/range';
import { isApproximate, NO_REACH, union } from '../../domain/reach';
import { single, wholeSignal, type Rows } from '../../domain/rows';
import { Signal } from '../../domain/signal';
import { regularStep } from '../../domain/spacing';
import { windowExample } from '../../explain/examples';
import type { Call } from '../../machine/call';
import { SIDES } from '../../result';
import { raisesOnFewer } from '../trouble/length-guards';
import { acrossRisks } from '../trouble/risks';
import { inRunningSums } from '../trouble/small-errors';
import { spreadingBlanks } from './accumulating';
import { decaying, weightWithin } from './decay';
import { unchained, WITH_JUMP } from './edges';
import { overAllRows, overWindow, rowsWindow } from './windows';

/** The rows around each one that a filter covers. */
export interface Support {
  readonly first: number;
  readonly last: number;
  /** For a decaying filter, the share of its weight that lies beyond them. */
  readonly leftOut?: number;
  /** It keeps a running sum or state, so that one NaN spoils every later value. */
  readonly keepsState?: boolean;
  /** What it puts beyond an edge may come from any row. */
  readonly mayWrap?: boolean;
  /** It puts readings beyond an edge, and no constant. */
  readonly padsWithReadings?: boolean;
  readonly ignoresOrigin?: boolean;
  /** It raises on fewer. If that is not given, it is taken to raise on none. */
  readonly leastRows?: number;
}

export function applied(call: Call, rows: Rows, support: Support): Rows {
  const { context } = call;
  const { timeline } = rows;
  const { first, last, leftOut, keepsState } = support;
  raisesOnFewer(context, call.site.span, timeline, support.leastRows || 1, `${call.name}()`);
  const given = wholeSignal(rows);
  const signal = Signal.of({
    reach: union(
      support.ignoresOrigin ? reachOfDifferences(given) : given.reach,
      support.padsWithReadings ? NO_REACH : WITH_JUMP,
    ),
    gaps: thinnedGaps((keepsState ? spreadingBlanks(given) : given).gaps),
  });
  const where = `${counted(-first, 'row')} before each timestamp${last > 0 ? ` and ${last} after` : ''}`;
  const gap = regularStep(timeline);
  const step = call.step(
    leftOut ? `has ${weightWithin(leftOut)} in the ${where}` : `covers ${where}`,
    gap ? { example: () => windowExample('filtered value', -first * gap, last * gap) } : {},
  );
  const window = {
    ...rowsWindow(timeline, first, last, step),
    ...(leftOut && decaying(context, timeline, leftOut)),
  };
  const isSpoilt = keepsState && (signal.gaps.kind === 'data' || signal.gaps.atEdge === 'some runs');
  const covered = acrossRisks(
    context,
    window,
    keepsState && !isSpoilt ? signal.reach.risks : [],
    step,
    'gives only blanks for the rest of the run',
  );
  const filtered = overWindow(context, timeline, signal, covered, step);
  // The rows at the edge of a group, or at a fixed date, are written.
  const mayWrap = (timeline.group?.bins ?? timeline.edges.isDated) && support.mayWrap;
  if (isSpoilt || mayWrap) {
    const reason = isSpoilt
      ? `After one blank row, ${call.name}() gives only blanks for the rest of the run.`
      : `${call.name}() fills in beyond the first and last rows from other rows.`;
    const obstacle = unboundedHistory(call.site.span, reason, isSpoilt ? FILL_GAPS : 'Filter before you cut by date.');
    const sides =
      mayWrap || /filtfilt|convolve/.test(call.name) ? SIDES : ([timeline.descending ? 'future' : 'history'] as const);
    const reach = overAllRows(context, timeline, filtered, sides, call.step('depends on every earlier row'), obstacle);
    return single(rows, 'array', Signal.of({ reach, gaps: signal.gaps }));
  }
  const range = ties(given) ? { ...ANY, negative: leftOut ? rangeOf(given).negative : ANY.negative } : SIGNED;
  return single(
    rows,
    'array',
    Signal.of({
      reach: (keepsState && !leftOut ? inRunningSums(call.site, given, filtered, 1) : filtered).reach,
      gaps: filtered.gaps,
      // A running sum or a Fourier transform leaves a rounding error where the result should be 0.
      range:
        keepsState && !leftOut
          ? { ...range, isRounded: true, hasFewDigits: rangeOf(given).hasFewDigits || rangeOf(given).zero === 'usual' }
          : range,
      smoothing: isApproximate(given.reach) ? undefined : unchained(timeline),
    }),
  );
}
