// Settles what a replay runs on: the rows, and the period that its runs cover.
import { type Channel, extentOf, type TimeWindow } from '../align/channel';
import { whyNoRows } from '../align/modes/why-no-rows';
import { MINUTE } from '../time/units';
import type { Bench } from './bench';
import { ReplayError } from './errors';
import { checkRows } from './limits';
import { reachOf, scaleOf } from './reach';
import type { ReplayRequest } from './request';
import { RowFeed } from './row-feed';
import { sampleChannels } from './sample';
import type { ReplayTask } from './task';
import { makeTimetable } from './timetable';

const TOO_MANY_ROWS = 'Choose a longer interval, or export a shorter period.';

export function prepareData(
  given: ReplayTask,
  request: ReplayRequest,
): Pick<Bench, 'task' | 'feed' | 'timetable' | 'scale'> {
  const sample = given.channels ? undefined : sampleChannels(given);
  const channels = given.channels ?? sample!.channels;
  const extent = extentOf(channels);
  if (!extent) throw new ReplayError('Nothing was compared: the export has no events.');

  const task = withSnapshotSchedule(given, channels, extent);
  const { settings, inputs } = task;
  if (settings.mode === 'interval' && settings.interval) {
    checkRows((extent.to - extent.from) / settings.interval, inputs.length, TOO_MANY_ROWS);
  }
  const feed = new RowFeed(channels, settings, extent);
  const { times } = feed.all;
  checkRows(times.length, inputs.length, TOO_MANY_ROWS);
  if (times.length === 0) {
    const why = whyNoRows(channels, { ...settings, mode: settings.mode ?? 'merge-union', ...extent });
    throw new ReplayError(`Nothing was compared: there are no rows. ${why}`);
  }

  const step = Math.max(1, (times.at(-1)! - times[0]!) / Math.max(1, times.length - 1));
  const scale = scaleOf(task.analysis, step);
  const window = sample?.window ?? exportWindow(task, request, { from: times[0]!, to: extent.to }, scale);
  const timetable = makeTimetable(task, { ...window, step, scale }, request.schedule !== undefined);
  return { task, feed, timetable, scale };
}

/** The first rows are left as history, since a live task has some: without it no offset could be right. */
function exportWindow(task: ReplayTask, request: ReplayRequest, rows: TimeWindow, scale: number): TimeWindow {
  const length = Math.max(0, rows.to - 1 - rows.from);
  const { history } = reachOf(task.analysis.needs);
  const lead = Math.floor(history === undefined ? Math.min(scale, length / 4) : Math.min(history, length / 2));
  const from = request.from ?? rows.from + lead;
  const to = Math.min(request.to ?? Infinity, Math.max(rows.to, rows.from + 1));
  if (from >= to || to <= rows.from)
    throw new ReplayError('Nothing was compared: the export has no rows in that period.');
  return { from, to };
}

/** A Snapshot task's rows come from its schedule, so it needs one: about three events of its quickest channel. */
function withSnapshotSchedule(task: ReplayTask, channels: readonly Channel[], { from, to }: TimeWindow): ReplayTask {
  if (task.settings.mode !== 'snapshot' || task.settings.schedule !== undefined) return task;
  const events = Math.max(...channels.map(({ times }) => times.length));
  const spacing = (to - from) / Math.min(events / 3, 500);
  const schedule = spacing > MINUTE ? Math.round(spacing / MINUTE) * MINUTE : Math.ceil(spacing);
  return { ...task, settings: { ...task.settings, schedule } };
}
