// How long a run has lasted is up to the data, but whether it has lasted n rows takes only n rows to tell.
import type { Operator } from '../domain/fold';
import { union, type Reach } from '../domain/reach';
import { isSameTest, NO_GAPS, type Meaning, type Signal } from '../domain/signal';
import type { Timeline } from '../domain/timeline';
import type { Context } from '../machine/context';
import { numberOf } from '../machine/values';
import type { Step } from '../result';
import { overRows } from './windows';

type RunLength = Extract<Meaning, { kind: 'run-length' }>;

/** The meaning of a count of a run's rows, or of a total of the very mask that the runs are made by. */
export function runLength(
  timeline: Timeline,
  isWhole: boolean,
  counted?: Signal,
  ofEachRow?: Reach,
): RunLength | undefined {
  const starts = timeline.group?.runStarts?.meaning;
  if (starts?.kind !== 'test') return undefined;
  const isOwnMask = (mask: Signal): boolean => {
    const [first, second] = starts.operands;
    const isNegation =
      starts.name === '==' && second?.meaning?.kind === 'uniform' && numberOf(second.meaning.value) === 0;
    const isChange = starts.name === '!=' && second?.isLagOf === first;
    return mask.meaning?.kind === 'test' && first !== undefined && isSameTest(first, mask) && (isNegation || isChange);
  };
  if (counted && !isOwnMask(counted)) return undefined;
  return { kind: 'run-length', timeline, isWhole, ofEachRow, perRow: 1, offset: 0 };
}

export function scaledRunLength(operator: Operator, length: RunLength, other: Meaning): RunLength | undefined {
  const number = other.kind === 'uniform' ? numberOf(other.value) : undefined;
  if (number === undefined) return undefined;
  if (operator === '+' || operator === '-')
    return { ...length, offset: length.offset + (operator === '+' ? number : -number) };
  const factor = operator === '*' ? number : operator === '/' ? 1 / number : NaN;
  return factor > 0 ? { ...length, perRow: length.perRow * factor, offset: length.offset * factor } : undefined;
}

export function againstRunLength(
  context: Context,
  { span }: Pick<Step, 'span'>,
  { meaning }: Signal,
  limit: Signal,
): Signal | undefined {
  const number = limit.meaning?.kind === 'uniform' ? numberOf(limit.meaning.value) : undefined;
  if (meaning?.kind !== 'run-length' || number === undefined || !Number.isFinite(number)) return undefined;
  const rows = Math.max(0, Math.floor((number - meaning.offset) / meaning.perRow)) + 1;
  const step = { span, label: 'The test of the run', effect: `needs ${rows} rows to tell how long it has lasted` };
  const timeline = { ...meaning.timeline, group: undefined };
  const { reach } = overRows(
    context,
    timeline,
    { reach: meaning.ofEachRow ?? timeline.existence, gaps: NO_GAPS },
    -rows,
    meaning.isWhole ? rows : 0,
    step,
  );
  return { reach: union(reach, limit.reach), gaps: NO_GAPS };
}
