import type { Judge } from './judge';
import type { ScriptRunner } from './python/script-runner';
import type { RowFeed } from './row-feed';
import type { Sensitivity } from './sensitivity';
import type { ReplayTask } from './task';
import type { Timetable } from './timetable';

/** All that the trials of one replay share. */
export interface Bench {
  readonly task: ReplayTask;
  readonly feed: RowFeed;
  readonly timetable: Timetable;
  /** The length of the script's window, or a guess at it. */
  readonly scale: number;
  readonly runner: ScriptRunner;
  readonly judge: Judge;
  readonly sensitivity: Sensitivity;
}

/** Told how far one stage of the replay has come, from 0 to 1. */
export type ReportProgress = (fraction: number, detail?: string) => void;
