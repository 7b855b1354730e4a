// What the user is told of an export that was read.
import { counted } from '../../text/count';
import { formatDuration } from '../../time/duration';
import { suggestRealtimeOffset } from '../lateness';
import { listNames, quote } from '../quote';
import { type LeftOut, REASONS } from './readings/left-out';

export interface ChannelReport {
  readonly name: string;
  readonly events: number;
  readonly longestGap: number;
  readonly worstLateness?: number;
}

export interface ExportReport {
  /** Long: a row a reading. Wide: a column a tag. */
  readonly layout: 'long' | 'wide';
  /** Readings kept. */
  readonly events: number;
  /** A sentence for each thing that was repaired or assumed. Examples in them are users' text. */
  readonly notes: readonly string[];
  readonly leftOut: readonly LeftOut[];
  /** Tags without one usable reading. They are not among the channels. */
  readonly emptyTags: readonly string[];
  readonly channels: readonly ChannelReport[];
  /** Whether any stamp carried no offset, so that the time zone matters. */
  readonly hasLocalTimes: boolean;
  /** Only with an arrival-time column. */
  readonly worstLateness?: number;
}

/** A sentence for each kind of reading that was left out. Examples are users' text. */
export function describeLeftOut({ leftOut, emptyTags }: ExportReport): string[] {
  const sentences = leftOut.map(({ reason, count, line, example }) => {
    const readings = counted(count, 'reading');
    return `Left out ${readings}: ${REASONS[reason]} (${count === 1 ? '' : 'first on '}line ${line}: ${quote(example)}).`;
  });
  if (emptyTags.length > 0) sentences.push(`Left out ${listNames(emptyTags)}: no usable reading.`);
  return sentences;
}

export function describeLateness({ worstLateness }: ExportReport): string | undefined {
  if (!worstLateness) return undefined;
  const offset = formatDuration(suggestRealtimeOffset(worstLateness));
  return `The worst lateness is ${formatDuration(worstLateness)}; a realtime offset of ${offset} covers it.`;
}
