// Where things go in the offsets figure. Times count from the end of the window that is read.
import { scaleLinear } from 'd3-scale';
import type { ReachView, SideView } from '../../../../server/src/preview/view';
import type { Offsets } from '../../../../server/src/replay/result';

export interface FigureInput extends Omit<Offsets, 'startOffset'>, ReachView {
  /** How far before its first written value the run reads: what the hold-back leaves of the start offset. */
  readonly lookBack: number;
  /** How much time the run writes. */
  readonly written: number;
}

export type BandName = 'lookback' | 'written' | 'held' | 'unread';

export interface Band {
  readonly name: BandName;
  readonly duration: number;
  readonly left: number;
  readonly right: number;
}

/** How far a value reaches from its stamp: in pixels, from `stamp` to `end`, and the run reads as far as `covered`. */
export interface ReachBar {
  readonly state: 'covered' | 'short' | 'open';
  readonly stamp: number;
  readonly covered: number;
  readonly end: number;
  readonly duration: number;
  readonly shortfall: number;
}

export interface FigureLayout {
  readonly bands: Readonly<Record<BandName, Band>>;
  /** Absent where the script needs nothing on that side, or the run writes no value that could need it. */
  readonly history?: ReachBar;
  readonly future?: ReachBar;
}

const MARGIN = 6;
/** Room for the word beside the last tick. */
const NOW_MARGIN = 34;
/** Room for the arrow of a reach that has no end. */
const OPEN_MARGIN = 36;
/** Two minutes beside a month must still be seen, so lengths keep their order but not their ratio. */
const NARROWEST = 24;

export function layOutFigure(input: FigureInput, width: number): FigureLayout {
  const { lookBack, holdBack, realtimeOffset, written, history, future, isSingleRow } = input;
  const lastWritten = -holdBack;
  const firstWritten = lastWritten - written;
  const readFrom = firstWritten - lookBack;
  const before = measure(history, isSingleRow ? 0 : lookBack);
  const after = measure(future, isSingleRow ? 0 : holdBack);

  const reached = [firstWritten - (before?.duration ?? 0), lastWritten + (after?.duration ?? 0)];
  const times = [...new Set([readFrom, firstWritten, lastWritten, 0, realtimeOffset, ...reached])].sort(
    (a, b) => a - b,
  );
  const left = before ? MARGIN : OPEN_MARGIN;
  const right = width - (after ? NOW_MARGIN : OPEN_MARGIN);
  const gaps = times.length - 1;
  const narrowest = Math.min(NARROWEST, (right - left) / gaps);
  const perTime = (right - left - gaps * narrowest) / (times.at(-1)! - times[0]!);
  const x = scaleLinear(
    times,
    times.map((time, index) => left + (gaps && index * narrowest + (time - times[0]!) * perTime)),
  );

  const band = (name: BandName, from: number, to: number): Band => ({
    name,
    duration: to - from,
    left: x(from),
    right: x(to),
  });
  const bar = (side: Measured | undefined, stamp: number, direction: 1 | -1): ReachBar | undefined => {
    if (side?.duration === 0 || written === 0) return undefined;
    if (!side) {
      const end = direction < 0 ? 0 : width;
      return { state: 'open', stamp: x(stamp), covered: x(stamp), end, duration: 0, shortfall: 0 };
    }
    return {
      ...side,
      state: side.shortfall > 0 ? 'short' : 'covered',
      stamp: x(stamp),
      covered: x(stamp + direction * (side.duration - side.shortfall)),
      end: x(stamp + direction * side.duration),
    };
  };
  return {
    bands: {
      lookback: band('lookback', readFrom, firstWritten),
      written: band('written', firstWritten, lastWritten),
      held: band('held', lastWritten, 0),
      unread: band('unread', 0, realtimeOffset),
    },
    history: bar(before, firstWritten, -1),
    future: bar(after, lastWritten, 1),
  };
}

interface Measured {
  readonly duration: number;
  readonly shortfall: number;
}

/** An offset between the exact need and the round one is enough, so the bar then stops where the offset does. */
function measure({ duration, least = 0 }: SideView, offset: number): Measured | undefined {
  if (duration === undefined) return undefined;
  return offset >= least
    ? { duration: Math.min(duration, offset), shortfall: 0 }
    : { duration, shortfall: duration - offset };
}
