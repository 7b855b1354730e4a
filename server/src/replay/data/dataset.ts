// Settles what a replay runs on: the rows, and the period that its runs cover.
import { type Channel, extentOf, type TimeWindow } from '../../align/channel';
import { whyNoRows } from '../../align/modes/why-no-rows';
import { MINUTE } from '../../time/units';
import { ReplayError } from '../errors';
import { checkRows } from '../limits';
import type { ReplayTask } from '../task/prepare-task';
import { scaleOf } from '../task/window-size';
import { RowFeed } from './row-feed';

export interface Dataset {
  readonly feed: RowFeed;
  /** Where the first window starts and the last one ends. */
  readonly period: TimeWindow;
  /** The mean time between rows. */
  readonly step: number;
  /** The length of the script's window, or a guess at it. */
  readonly scale: number;
}

const TOO_MANY_ROWS = 'Choose a longer interval, or export a shorter period.';

/**
 * With no `period`, the runs cover every row. The first runs lack history, but so does the single run that gives the
 * true values, so they are judged fairly.
 */
export function datasetOf(task: ReplayTask, channels: readonly Channel[], period: Partial<TimeWindow>): Dataset {
  const { settings, inputs } = task;
  const extent = extentOf(channels);
  if (!extent) throw new ReplayError('Nothing was compared: the export has no events.');
  if (settings.mode === 'interval' && settings.interval) {
    checkRows((extent.to - extent.from) / settings.interval, inputs.length, TOO_MANY_ROWS);
  }
  const feed = new RowFeed(channels, settings, extent);
  const { times } = feed.all;
  checkRows(times.length, inputs.length, TOO_MANY_ROWS);
  if (times.length === 0) {
    const { mode = 'merge-union', keys } = settings;
    throw new ReplayError(`Nothing was compared: there are no rows. ${whyNoRows(channels, { mode, keys, ...extent })}`);
  }

  const from = period.from ?? times[0]!;
  const to = Math.min(period.to ?? Infinity, Math.max(extent.to, times[0]! + 1));
  if (from >= to || to <= times[0]!)
    throw new ReplayError('Nothing was compared: the export has no rows in that period.');
  const step = Math.max(1, (times.at(-1)! - times[0]!) / Math.max(1, times.length - 1));
  return { feed, period: { from, to }, step, scale: scaleOf(task.analysis, step) };
}

/** A Snapshot task's rows come from its schedule, so it needs one: about three events of its quickest channel. */
export function withSnapshotSchedule(task: ReplayTask, channels: readonly Channel[]): ReplayTask {
  const extent = extentOf(channels);
  if (task.settings.mode !== 'snapshot' || task.settings.schedule !== undefined || !extent) return task;
  const events = Math.max(...channels.map(({ times }) => times.length));
  const spacing = (extent.to - extent.from) / Math.min(events / 3, 500);
  const period = spacing > MINUTE ? Math.round(spacing / MINUTE) * MINUTE : Math.ceil(spacing);
  return { ...task, settings: { ...task.settings, schedule: { period } } };
}
