import { counted } from '../../../text/count';
import { formatDuration } from '../../../time/duration';
import { movedPastBin } from '../../domain/bins';
import { fold } from '../../domain/fold';
import { reachOfDifferences } from '../../domain/linear';
import { numberOf, type Plain } from '../../domain/plain';
import { isBlankIfEmpty, Signal } from '../../domain/signal';
import { regularStep, shortestSpan } from '../../domain/spacing';
import { termOf } from '../../domain/term';
import type { Timeline } from '../../domain/timeline';
import type { Call } from '../../machine/call';
import type { Step } from '../../result';
import { movedMeaning } from '../pairing/alignment';
import { operateOnSignals } from '../values/arithmetic';
import { meaningOf } from '../values/operator-meanings';
import { JUMP_IN_CHANGES } from './edges';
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
  const over = overRows(context, timeline, signal, -rows, -rows, step);
  const isLag = rows === 1 && !timeline.descending && !timeline.order.isShuffled;
  const moved = over.restated({
    meaning: movedMeaning(signal, timeline, -rows),
    heldAs: signal.heldAs === 'short floats' ? signal.heldAs : undefined,
    term: isLag ? { op: 'lag', operands: [signal] } : over.term,
  });
  if (regularStep(timeline) !== undefined || rows < 1 || timeline.descending || timeline.order.repeats !== 'none')
    return moved;
  const pastEnd = shortestSpan(timeline, rows - 1);
  return moved.restated({ reach: movedPastBin(signal.reach, moved.reach, timeline.bins, pastEnd, step) });
}

export function difference(call: Call, timeline: Timeline, signal: Signal, rows: number, step: Step): Signal {
  if (signal.heldAs === 'flags')
    call.refuse(
      `In a run where this column holds only True and False, ${call.name}() compares them instead of subtracting.`,
      'Fix the type first, with `astype(float)`.',
    );
  const { reach, gaps } = overRows(
    call.context,
    passingOverBlanks(timeline, signal),
    Signal.of({ reach: reachOfDifferences(signal), gaps: signal.gaps, term: signal.term, range: signal.range }),
    Math.min(0, -rows),
    Math.max(0, -rows),
    step,
  );
  const { meaning, range } = operateOnSignals(
    '-',
    signal,
    signal.restated({ meaning: movedMeaning(signal, timeline, -rows) }),
  );
  const change = meaning ? undefined : steadyChange(signal, timeline, rows);
  return Signal.of({
    reach: { ...reach, jumpIfFilled: JUMP_IN_CHANGES },
    gaps,
    meaning: change ? { kind: 'uniform', value: change } : meaning,
    range,
    heldAs:
      signal.heldAs === 'short floats' || (signal.heldAs === 'mixed' && call.has('a')) ? signal.heldAs : undefined,
    ifEmpty: isBlankIfEmpty(signal) ? 'blank' : undefined,
  });
}

/** How much it grows over that many rows, if it is the time since some origin: `(index - index[0]).total_seconds()`. */
function steadyChange(signal: Signal, timeline: Timeline, rows: number, depth = 4): Plain | undefined {
  const { meaning } = signal;
  if (meaning?.kind === 'stamp') {
    const apart = meaningOf('-', meaning, movedMeaning(signal, timeline, -rows));
    return apart?.kind === 'uniform' ? apart.value : undefined;
  }
  const { op, operands: [own, other] = [] } = termOf(signal) ?? {};
  const [inner, by] = [own && depth > 0 ? steadyChange(own, timeline, rows, depth - 1) : undefined, other?.meaning];
  if (inner === undefined || by === undefined) return undefined;
  if (op === '-' && (by.kind === 'instant' || by.kind === 'edge-stamp')) return inner;
  const scaled =
    by.kind === 'uniform' && (op === '*' || op === '/' || op === '//')
      ? fold(op === '*' ? op : '/', inner, by.value)
      : undefined;
  if (op === '//' && !Number.isInteger(numberOf(scaled))) return undefined;
  // A float holds a quarter of an hour exactly, and not a twelfth.
  return scaled?.kind === 'constant' && !Number.isInteger((numberOf(scaled) ?? 0) * 1024)
    ? { ...scaled, isInexact: true }
    : scaled;
}
