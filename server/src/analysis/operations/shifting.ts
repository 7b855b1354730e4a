import { counted } from '../../text/count';
import { formatDuration } from '../../time/duration';
import { movedPastBin } from '../domain/bins';
import { reachOfDifferences } from '../domain/linear';
import { isBlankIfEmpty, Signal } from '../domain/signal';
import { regularStep, shortestSpan } from '../domain/spacing';
import type { Timeline } from '../domain/timeline';
import type { Call } from '../machine/call';
import type { Step } from '../result';
import { movedMeaning } from './alignment';
import { operateOnSignals } from './arithmetic';
import { overRows, passingOverBlanks } from './windows';

export function rowStep(
  call: Call,
  timeline: Timeline,
  rows: number,
  verb: string,
  example: (later: number) => string,
): Step {
  const later = timeline.descending ? -rows : rows;
  const step = regularStep(timeline);
  const distance = step === undefined ? counted(Math.abs(rows), 'row') : formatDuration(Math.abs(rows) * step);
  const effect = `${verb} ${distance} ${later >= 0 ? 'before' : 'after'}`;
  return call.step(effect, step === undefined ? {} : { example: () => example(later * step) });
}

/** Each row takes the value of the one this many above it. */
export function shifted({ context }: Call, timeline: Timeline, signal: Signal, rows: number, step: Step): Signal {
  const moved = overRows(context, timeline, signal, -rows, -rows, step).restated({
    meaning: movedMeaning(signal, timeline, -rows),
    term:
      rows === 1 && !timeline.descending && !timeline.order.isShuffled ? { op: 'lag', operands: [signal] } : undefined,
  });
  if (regularStep(timeline) !== undefined || rows < 1 || timeline.descending) return moved;
  const pastEnd = shortestSpan(timeline, rows - 1);
  return moved.restated({ reach: movedPastBin(signal.reach, moved.reach, timeline.bins, pastEnd, step) });
}

export function difference(call: Call, timeline: Timeline, signal: Signal, rows: number, step: Step): Signal {
  const { reach, gaps } = overRows(
    call.context,
    passingOverBlanks(timeline, signal),
    Signal.of({ reach: reachOfDifferences(signal), gaps: signal.gaps }),
    Math.min(0, -rows),
    Math.max(0, -rows),
    step,
  );
  const { meaning, range } = operateOnSignals(
    '-',
    signal,
    signal.restated({ meaning: movedMeaning(signal, timeline, -rows) }),
  );
  return Signal.of({ reach, gaps, meaning, range, ifEmpty: isBlankIfEmpty(signal) ? 'blank' : undefined });
}
