// An audit in words. The terminal, the HTML page and the preview all show this, so they cannot disagree.
// Every string may hold users' text. This file loads in a browser too.
import type { TimeWindow } from '../align/channel';

export interface AuditReport {
  readonly isClean: boolean;
  /** `364 of 364 values are wrong` */
  readonly headline: string;
  /** For each output that has a fault, what that does to its total. */
  readonly effects: readonly string[];
  /** Which values those are, and over what period. */
  readonly scope: string;
  readonly doubts: readonly string[];
  readonly match?: MatchReport;
  readonly outputs: readonly OutputReport[];
  readonly causes: readonly { readonly count: string; readonly reason: string; readonly cure: string }[];
  readonly recompute?: Listing;
  readonly outages?: Listing;
  /** What was simulated. */
  readonly facts: readonly (readonly [label: string, value: string])[];
  readonly notes: readonly string[];
}

export interface Table {
  readonly header: readonly string[];
  /** The columns from this one on hold numbers. */
  readonly firstNumber: number;
  readonly rows: readonly (readonly string[])[];
}

export interface Listing {
  readonly sentences: readonly string[];
  readonly table?: Table;
  /** A sentence that follows the table. */
  readonly after?: string;
}

export interface MatchReport extends Listing {
  readonly isSame: boolean;
  readonly headline: string;
}

export interface OutputReport {
  /** Its tag, and its name in the script where that differs. */
  readonly title: string;
  readonly figures: readonly { readonly label: string; readonly value: string; readonly isFault?: boolean }[];
  readonly worst?: string;
  /** Absent for text. */
  readonly plot?: Plot;
  readonly months: Table;
  /** The days that have a fault or rest on an outage, in order; and the few that are furthest out. */
  readonly days: Table;
  readonly worstDays: Table;
}

export interface Plot {
  readonly period: TimeWindow;
  readonly titles: { readonly values: string; readonly differences: string; readonly written: string };
  readonly points: readonly PlotPoint[];
  /** Evenly spread, and more than a narrow plot has room for. */
  readonly ticks: readonly (readonly [time: number, label: string])[];
  readonly recompute: readonly TimeWindow[];
}

export interface PlotPoint extends TimeWindow {
  /** Means, or null where there is no value. */
  readonly written: number | null;
  readonly truth: number | null;
  /** Of the sums. */
  readonly difference: number;
  readonly isFaulty: boolean;
  readonly isOnOutage: boolean;
  readonly label: string;
}
