import { detach } from '../cells/csv';

export const REASONS = {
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
