// An index of numbers keeps them when rows are sliced off, so a loop's label for a row need not be its position.
import { positionLabels, type Rows } from '../domain/rows';
import { opaque, type Count, type Value } from '../machine/values';

/** The label of the first row, if each of the others has the next. */
function firstLabel({ labels, timeline }: Rows): number | undefined {
  const front = Number(labels.split(' ').at(-2));
  const isUnbroken = labels === positionLabels({ ...timeline, trim: { ...timeline.trim, front } });
  return isUnbroken ? timeline.trim.front - front : undefined;
}

export function labelAt(rows: Rows, position: Count): Count {
  return { ...position, offset: position.offset + (firstLabel(rows) ?? 0) };
}

/** A key that follows a loop and is a label, as the position of the same row. */
export function asPosition(rows: Rows, key: Value): Value {
  if (!rows.labels.startsWith('position')) return key;
  if (key.kind === 'slice')
    return { ...key, start: key.start && asPosition(rows, key.start), stop: key.stop && asPosition(rows, key.stop) };
  if (key.kind !== 'count' || key.of !== 'position') return key;
  const first = firstLabel(rows);
  if (first !== undefined) return { ...key, offset: key.offset - first };
  return key.offset === 0 ? key : opaque(key.signal);
}
