// What an audit found. `Audit` is plain data that survives JSON; this file loads in a browser too.
import type { TimeWindow } from '../align/channel';
import type { Cause, CauseFound, ComparedSeries, LetThrough, Offsets, Replay } from '../replay/result';
import type { Schedule } from '../time/schedule';

export interface Audit extends Counts, Pick<Replay, 'notes' | 'warnings' | 'python'> {
  /** Whose values were judged: those that the simulated runs wrote, or those that the historian holds. */
  readonly judged: 'simulated' | 'stored';
  /** The timestamps that were judged. */
  readonly period: TimeWindow;
  /** Days and months are those of this time zone. */
  readonly zone: string;
  readonly offsets: Offsets;
  /** Absent where no offsets are known to be right. */
  readonly recommended?: Offsets;
  readonly schedule: Schedule;
  readonly runs: number;
  /** Of the wrong values, those that should not exist. */
  readonly extra: number;
  readonly letThrough: readonly LetThrough[];
  readonly outputs: readonly OutputAudit[];
  /** The commonest first. One value may have several. */
  readonly causes: readonly AuditCause[];
  /** Every wrong and missing value is stamped in one of these. */
  readonly recompute: readonly RecomputeRange[];
  /** The file names of the tasks that read its outputs, directly or not, in the order in which to recompute them. */
  readonly downstream: readonly string[];
  readonly outages: readonly Outage[];
  /** Only with stored values. */
  readonly match?: Match;
  /** Sentences on why the figures may not be the real ones. Show them beside the figures. */
  readonly doubts: readonly string[];
}

export interface Counts {
  /** Timestamps that have a written or a true value. */
  readonly values: number;
  readonly wrong: number;
  readonly missing: number;
  /** True values whose window overlaps an outage. */
  readonly onOutage: number;
}

/** Of the values stamped in one stretch of time. A missing value adds nothing to `written`. */
export interface Totals extends Counts, TimeWindow {
  readonly extra: number;
  readonly written: number;
  readonly truth: number;
  /** The sum of the differences' sizes, in which none cancels another. */
  readonly error: number;
}

export interface OutputAudit {
  readonly name: string;
  /** What the historian calls it. */
  readonly tag: string;
  /** Its sums are then 0. */
  readonly isText: boolean;
  readonly total: Totals;
  /** Only those that have a value. */
  readonly days: readonly Totals[];
  readonly months: readonly Totals[];
  /** Few enough points to draw. */
  readonly trend: { readonly per: 'value' | 'minute' | 'hour' | 'day'; readonly points: readonly Totals[] };
  /** The largest error of one number. */
  readonly worst?: { readonly time: number; readonly written: number; readonly truth: number };
}

export interface AuditCause extends Omit<CauseFound, 'cause'> {
  /** `unexplained` is a stored value that is wrong in a way that the simulation did not foresee. */
  readonly cause: Cause | 'unexplained';
}

export interface RecomputeRange extends TimeWindow {
  /** Wrong and missing values. */
  readonly faults: number;
}

/** From a tag's last reading before it, to its first one after. */
export interface Outage extends TimeWindow {
  readonly tag: string;
}

/** The stored values against the simulated ones. `same` and the four counts after it add up to `compared`. */
export interface Match {
  readonly compared: number;
  /** Of those that are the same, the faults. Only they test the model of Stream's runs. */
  readonly faultsForeseen: number;
  readonly same: number;
  /** The simulation is wrong, and the historian right. */
  readonly storedRight: number;
  /** The simulation wrote a value, and the historian has none where it should. */
  readonly notStored: number;
  /** The simulation is right, and the historian's value wrong. */
  readonly storedWrong: number;
  /** Both are wrong, in different ways. */
  readonly bothWrong: number;
  /** From the first that differs to the last. */
  readonly differing?: TimeWindow;
  /** The first few of each kind. */
  readonly examples: readonly Mismatch[];
}

export interface Mismatch {
  readonly tag: string;
  readonly time: number;
  readonly stored: number | null;
  readonly simulated: number | null;
  readonly truth: number | null;
}

/** One output's values in the audited period. */
export interface AuditedSeries extends Omit<ComparedSeries, 'runs' | 'reach'> {
  readonly tag: string;
  /** 1 where the true value rests on an outage. */
  readonly onOutage: Uint8Array;
}

export interface AuditWithValues {
  readonly audit: Audit;
  readonly series: readonly AuditedSeries[];
}
