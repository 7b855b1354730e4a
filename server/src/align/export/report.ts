import { counted, formatCount } from '../../text/count';
import { formatDuration } from '../../time/duration';
import { DAY, HOUR, MINUTE, SECOND } from '../../time/units';

const REASONS = {
  'not-a-number': 'the value is not a number',
  'bad-quality': 'the quality is not good',
  'bad-stamp': 'the timestamp cannot be read',
  'repeated-hour': 'the clocks showed that time twice, and the order of the rows does not tell which is meant',
  'no-tag': 'there is no tag',
  repeated: 'the same reading is in the file twice',
  superseded: 'another value for the same tag and timestamp replaces it',
} as const;
export type LeftOutReason = keyof typeof REASONS;

/** The readings left out for one reason, and the first of them. */
export interface LeftOut {
  readonly reason: LeftOutReason;
  readonly count: number;
  readonly line: number;
  readonly example: string;
}

/** Counts the readings that are left out, and keeps the first for each reason. */
export class LeftOutTally {
  private readonly byReason = new Map<LeftOutReason, { count: number; line: number; example: string }>();

  add(reason: LeftOutReason, line: number, example: string): void {
    const first = this.byReason.get(reason);
    if (first && first.line <= line) first.count++;
    else this.byReason.set(reason, { count: (first?.count ?? 0) + 1, line, example: detach(example) });
  }

  list(): LeftOut[] {
    return [...this.byReason].map(([reason, tally]) => ({ reason, ...tally })).sort((a, b) => a.line - b.line);
  }
}

/** A cell is a slice of the file's text, and would keep all of that in memory. */
export function detach(cell: string): string {
  return structuredClone(cell);
}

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

const ROUND_STEPS = [DAY, HOUR, 15 * MINUTE, 5 * MINUTE, MINUTE, 15 * SECOND, 5 * SECOND];

/** A round figure a little above the worst lateness seen. */
export function suggestRealtimeOffset(worstLateness: number): number {
  const step = ROUND_STEPS.find((length) => length <= worstLateness / 3) ?? SECOND;
  return Math.ceil((worstLateness + worstLateness / 10) / step) * step;
}

/** Users' text inside a message: short, on one line, and with no control character left to act on a terminal. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text).replace(/\p{Cc}/gu, '\ufffd');
}

export function listNames(names: readonly string[]): string {
  const shown = names.slice(0, 8).map(quote).join(', ');
  return names.length > 8 ? `${shown} and ${formatCount(names.length - 8)} more` : shown;
}
