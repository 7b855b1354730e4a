/** Where a cell's value came from. */
export const Origin = {
  /** No value: Snapshot skipped the channel. The cell holds NaN. */
  blank: 0,
  /** An event that no earlier row used. Under Merge Align and Snapshot it may be older than the row. */
  fresh: 1,
  /** The channel's previous event, reused: Merge Union, or a Discrete channel. */
  carried: 2,
  /** Interpolated between the events on either side. */
  sampled: 3,
  /** An Interpolated channel past its last event. The value will differ once the next event is seen. */
  held: 4,
} as const;
export type Origin = (typeof Origin)[keyof typeof Origin];

export interface Column {
  readonly name: string;
  readonly values: Float64Array;
  /** An `Origin` for each row. */
  readonly origins: Uint8Array;
}

/** Aligned rows, oldest first, with a column for each channel in the order given. */
export interface Rows {
  readonly times: Float64Array;
  readonly columns: readonly Column[];
}
