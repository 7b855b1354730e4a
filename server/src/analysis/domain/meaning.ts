// What a column is known to hold, where that is more than numbers.
import type { Span } from '../../text/span';
import type { Grid } from '../../time/grid';
import type { Zone } from '../../time/zone';
import type { Bins } from './bins';
import type { Plain } from './plain';
import type { Reach } from './reach';
import type { RowSet } from './row-set';
import type { Signal } from './signal';
import type { Timeline } from './timeline';

export type Meaning =
  /** A time between `earliest` and `latest` after the row's own stamp. */
  | ({
      readonly kind: 'stamp';
      readonly earliest: number;
      readonly latest: number;
      /** It is the same local time on the next day. */
      readonly isNextDay?: boolean | undefined;
      /** The script has fixed its unit, which otherwise depends on the version of pandas. */
      readonly isInNanoseconds?: boolean | undefined;
    } & Zoned)
  /** A time as a number, which grows by `perMillisecond` if the time was held in nanoseconds. */
  | { readonly kind: 'ticks'; readonly of: Meaning; readonly perMillisecond: number; readonly isUnitSure: boolean }
  /** The same on every row and in every run, but not known: the step between ticks of an unknown unit, say. */
  | { readonly kind: 'steady' }
  /** This number on every row that has all its reach, and some other on the rest: the rows in a window, say. */
  | { readonly kind: 'settled'; readonly value: number }
  /** One time less the row's own stamp, plus any other. It rises where the rows run backwards. */
  | { readonly kind: 'mirrored' }
  /** The label of the bin that holds the row's stamp. */
  | ({
      readonly kind: 'bin';
      readonly bins: Bins;
      /** Text such as `31.03.2026`, which neither sorts by time nor surely reads back as the bin's start. */
      readonly isText?: boolean;
    } & Zoned)
  | Clock
  /** The same on every row, such as the time between rows of a grid. */
  | {
      readonly kind: 'uniform';
      readonly value: Plain;
      /** For a test that is true only at one end of what was read. */
      readonly exceptNear?: { readonly span: Span; readonly end: 'front' | 'back' } | undefined;
    }
  | EdgeStamp
  /** `offset` plus `perRow` for each row of a run so far or, if `isWhole`, in all. */
  | {
      readonly kind: 'run-length';
      readonly timeline: Timeline;
      readonly isWhole: boolean;
      /** What it takes to tell that a row counts. */
      readonly ofEachRow?: Reach | undefined;
      /** It counts only the rows where this is true. */
      readonly counted?: Signal | undefined;
      readonly perRow: number;
      readonly offset: number;
    }
  /** `offset` plus the position that a time would have among some rows. That time is near the row's own stamp. */
  | {
      readonly kind: 'found';
      readonly among: Timeline;
      /** How far after the row's stamp the time may be. */
      readonly earliest: number;
      readonly latest: number;
      /** What the time depends on. */
      readonly reach: Reach;
      readonly offset: number;
      /** It is less than the number of rows even with no offset, so that taking it does not raise. */
      readonly isCapped: boolean;
      /** It is that of the nearest row, which may be the one before. */
      readonly mayBeOneLess: boolean;
    }
  /** A number for the bin that holds the row's stamp, counted from the first that was read. */
  | { readonly kind: 'bin-number'; readonly bins: Bins }
  /** The row's own stamp plus a calendar offset, or less it. */
  | { readonly kind: 'calendar-move'; readonly offset: Plain; readonly sign: 1 | -1; readonly from: Zoned }
  /** The row's place among all of these, before any were sliced off, plus `offset`. With `width`, that many in a row. */
  | { readonly kind: 'position'; readonly among: RowSet; readonly offset: number; readonly width?: number }
  /** A position from `first` to `last` rows below that of a loop. */
  | { readonly kind: 'roaming'; readonly first: number; readonly last: number }
  /** A number that the count of these rows decides, and that never falls as the count grows. */
  | { readonly kind: 'share'; readonly timeline: Timeline; readonly at: (rows: number) => number }
  /** A table of one row, which has this stamp. */
  | { readonly kind: 'edge-row'; readonly at: EdgeStamp }
  /** The row's label in an index of positions. */
  | { readonly kind: 'label' }
  /** True on one unbroken stretch of rows, between fixed dates. */
  | { readonly kind: 'dated' }
  /** A fixed time. */
  | { readonly kind: 'instant'; readonly at: number }
  /** A constant array, such as a kernel. */
  | { readonly kind: 'vector'; readonly length: number; readonly numbers?: readonly number[] | undefined }
  /** The coefficients of a designed filter. */
  | {
      readonly kind: 'filter';
      readonly coefficients: number;
      readonly impulseResponse: () => readonly number[] | undefined;
    };

/** A time between `earliest` and `latest` after the first, or last, stamp that was read. */
interface EdgeStamp extends Held {
  readonly kind: 'edge-stamp';
  readonly timeline: Timeline;
  readonly end: 'front' | 'back';
  readonly earliest: number;
  readonly latest: number;
  readonly grid: Grid | undefined;
}

/** A function of the stamp that repeats, such as the hour of day. */
export interface Clock {
  readonly kind: 'clock';
  /** Of any two, one is a multiple of the other or is longer than a week. */
  readonly period: number;
  readonly zone?: Zone | undefined;
  /** Its value outside summer time, where that is known. */
  readonly at?: ((stamp: number) => number) | undefined;
  /** Its value in each month since the year 0, if it is made of years, quarters and months alone. */
  readonly inMonth?: ((month: number) => number) | undefined;
  /** How many operations went into it. */
  readonly size?: number;
  /** It holds text or labels, which these numbers only tell apart. So it serves as a key, and nothing can be worked out from it. */
  readonly isLabel?: boolean;

  /** Present while it is still one field of a stamp, unchanged. */
  readonly field?: { readonly name: string; readonly of: Meaning } | undefined;
}

/** What holds a time, where a timestamp does not. */
export interface Held {
  /** A Python `date`, which has no time of day. */
  readonly isDate?: boolean | undefined;
  /** A period, which is followed by its start, though pandas often goes by its end. */
  readonly isPeriod?: boolean | undefined;
}

export interface Zoned extends Held {
  readonly zone?: Zone | undefined;
  /** The zone has been stripped, leaving its local time, which Stream would take for UTC. */
  readonly isWallClock?: boolean | undefined;
}

type OwnStamp = Extract<Meaning, { kind: 'stamp' }> & { readonly earliest: 0; readonly latest: 0 };

/** The row's stamp, unmoved. It may still have been stripped of its zone. */
export function isOwnStamp(meaning: Meaning | undefined): meaning is OwnStamp {
  return meaning?.kind === 'stamp' && meaning.earliest === 0 && meaning.latest === 0;
}
