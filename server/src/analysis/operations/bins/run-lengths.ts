// How long a run has lasted is up to the data, but whether it has lasted n rows takes only n rows to tell.
import type { Operator } from '../../domain/fold';
import { NO_GAPS } from '../../domain/gaps';
import type { Meaning } from '../../domain/meaning';
import { numberOf } from '../../domain/plain';
import { union, type Reach } from '../../domain/reach';
import { Signal } from '../../domain/signal';
import { haveSameValues, isMask, negatedIn } from '../../domain/term';
import type { Timeline } from '../../domain/timeline';
import type { Context } from '../../machine/context';
import type { Step } from '../../result';
import { overRows } from '../windows/windows';

type RunLength = Extract<Meaning, { kind: 'run-length' }>;

/** The meaning of a count of a run's rows, or of a total of the very mask that the runs are made by. */
export function runLength(
  timeline: Timeline,
  isWhole: boolean,
  counted?: Signal,
  ofEachRow?: Reach,
): RunLength | undefined {
  const starts = timeline.group?.runStarts;
  if (starts === undefined) return undefined;
  const [first, second] = starts.term?.op === '!=' ? starts.term.operands : [];
  const lagged = second?.term?.op === 'lag' ? second.term.operands[0] : undefined;
  // A run starts where the mask is false, or where it changes.
  const own = negatedIn(starts) ?? (first && lagged && haveSameValues(first, lagged) ? first : undefined);
  if (counted && !(own && isMask(counted) && haveSameValues(own, counted))) return undefined;
  return { kind: 'run-length', timeline, isWhole, ofEachRow, counted, perRow: 1, offset: 0 };
}

export function scaledRunLength(operator: Operator, length: RunLength, other: Meaning): RunLength | undefined {
  const number = other.kind === 'uniform' ? numberOf(other.value) : undefined;
  if (number === undefined) return undefined;
  if (operator === '+' || operator === '-')
    return { ...length, offset: length.offset + (operator === '+' ? number : -number) };
  const factor = operator === '*' ? number : operator === '/' ? 1 / number : NaN;
  return factor > 0 ? { ...length, perRow: length.perRow * factor, offset: length.offset * factor } : undefined;
}

/** A run of this many rows is over the limit, however the division is rounded. */
export function rowsToPass({ offset, perRow }: RunLength, limit: number): number {
  return Math.max(0, Math.floor((limit - offset) / perRow + 1e-9)) + 1;
}

export function againstRunLength(
  context: Context,
  { span }: Pick<Step, 'span'>,
  { meaning }: Signal,
  limit: Signal,
): Signal | undefined {
  const number = limit.meaning?.kind === 'uniform' ? numberOf(limit.meaning.value) : undefined;
  if (meaning?.kind !== 'run-length' || number === undefined || !Number.isFinite(number)) return undefined;
  const rows = rowsToPass(meaning, number);
  const step = { span, label: 'The test', effect: `needs ${rows} rows to tell whether the spell has lasted that long` };
  const timeline = meaning.timeline.restated({ group: undefined });
  const { reach } = overRows(
    context,
    timeline,
    Signal.of({ reach: meaning.ofEachRow ?? timeline.existence, gaps: NO_GAPS }),
    -rows,
    meaning.isWhole ? rows : 0,
    step,
  );
  return Signal.of({ reach: union(reach, limit.reach), gaps: NO_GAPS });
}
