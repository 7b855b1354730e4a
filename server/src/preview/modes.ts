import { align, type AlignOptions, defaultWindow } from '../align/align';
import type { Channel, TimeWindow } from '../align/channel';
import { AlignError } from '../align/errors';
import type { Rows } from '../align/rows';
import { whyNoRows } from '../align/modes/why-no-rows';
import { type Mode, type TaskSettings, usesFunctions } from '../task/settings';
import { periodOf } from '../time/schedule';
import { roundInterval } from './sample';
import { Sheet } from './sheet';
import type { Change, ModeView } from './view';

const MODES: readonly Mode[] = ['merge-union', 'merge-align', 'interval', 'keys', 'snapshot'];

/** A channel for each of a script's inputs. */
export interface Feed {
  /** Differs whenever the events do. */
  readonly key: string;
  readonly channels: readonly Channel[];
  /** Without it, the window takes in every event. */
  readonly window?: TimeWindow;
  /** The interval that the channels were made for. */
  readonly interval?: number;
}

/** What each mode needs: as recorded, or else a guess that suits the channels. */
export interface Assumed {
  readonly interval: number;
  readonly keys: readonly string[];
  readonly schedule: number;
}

export function assume(settings: TaskSettings, feed: Feed | undefined, fallbackInterval: number): Assumed {
  const byRate = feed?.channels.toSorted((a, b) => b.times.length - a.times.length) ?? [];
  const spacing = feed?.interval ?? usualSpacing(byRate[0]) ?? fallbackInterval;
  // A Keys task with no key does not run, so no guess may hide that.
  const mayGuess = settings.mode !== 'keys' && !settings.keys?.length;
  const keys = mayGuess ? byRate.slice(-1).map(({ name }) => name) : (settings.keys ?? []);
  return {
    interval: settings.interval ?? spacing,
    keys,
    schedule: settings.schedule ? periodOf(settings.schedule) : 2 * spacing,
  };
}

/** Aligns a feed in every mode, and does no work again for an edit that leaves a mode's rows as they were. */
export class Aligner {
  private readonly counts = new Map<
    Mode,
    { readonly key: string; readonly count: Omit<ModeView, 'mode' | 'change'> }
  >();
  private shown?: Sheet;

  /** `replayed` are the recorded mode's rows in a replay, whose Snapshot runs keep to the clock and not to the window. */
  modes(feed: Feed | undefined, settings: TaskSettings, assumed: Assumed, replayed?: Rows): ModeView[] {
    return MODES.map((mode) => ({
      mode,
      change: changeTo(mode, settings, assumed),
      ...(feed && this.count(feed, optionsFor(mode, feed, assumed))),
      ...(replayed && mode === settings.mode && { rows: replayed.times.length }),
    }));
  }

  /** Where no mode is recorded the rows are irregular, as those of Merge Union are. */
  sheet(feed: Feed, settings: TaskSettings, assumed: Assumed): Sheet {
    const { mode = 'merge-union', functions } = settings;
    const options = { ...optionsFor(mode, feed, assumed), functions };
    const interpolated = interpolatedAmong(feed.channels, settings);
    const id = JSON.stringify([feed.key, options, interpolated]);
    if (this.shown?.view.id === id) return this.shown;
    const { rows, problem } = tryAlign(feed.channels, options);
    const window = { from: options.from, to: options.to };
    return (this.shown = new Sheet({ id, channels: feed.channels, window, rows, interpolated, problem }));
  }

  private count(feed: Feed, options: AlignOptions): Omit<ModeView, 'mode' | 'change'> {
    const key = JSON.stringify([feed.key, options]);
    const known = this.counts.get(options.mode);
    if (known?.key === key) return known.count;
    const { rows, problem, isRefused } = tryAlign(feed.channels, options);
    const count = { rows: isRefused ? undefined : rows.times.length, problem };
    this.counts.set(options.mode, { key, count });
    return count;
  }
}

export function interpolatedAmong(channels: readonly Channel[], { mode, functions }: TaskSettings): string[] {
  if (!usesFunctions(mode)) return [];
  return channels.map(({ name }) => name).filter((name) => functions?.get(name) !== 'discrete');
}

function optionsFor(mode: Mode, { channels, window }: Feed, { interval, keys, schedule }: Assumed): AlignOptions {
  const own = { interval: { interval }, keys: { keys }, snapshot: { schedule }, 'merge-union': {}, 'merge-align': {} };
  return { mode, ...own[mode], ...(window ?? defaultWindow(channels, { mode, schedule })) };
}

function tryAlign(
  channels: readonly Channel[],
  options: AlignOptions,
): { rows: Rows; problem?: string; isRefused?: true } {
  try {
    const rows = align(channels, options);
    return { rows, problem: rows.times.length === 0 ? whyNoRows(channels, options) : undefined };
  } catch (error) {
    if (!(error instanceof AlignError)) throw error;
    return { rows: { times: new Float64Array(), columns: [] }, problem: error.message, isRefused: true };
  }
}

function changeTo(mode: Mode, settings: TaskSettings, { interval, keys }: Assumed): Change {
  if (mode === 'interval' && settings.interval === undefined) return { mode, interval };
  if (mode === 'keys' && !settings.keys?.length && keys.length > 0) return { mode, keys };
  return { mode };
}

function usualSpacing(channel: Channel | undefined): number | undefined {
  if (!channel || channel.times.length < 2) return undefined;
  const { times } = channel;
  // A little over, so that events a minute apart with some jitter give a minute and not thirty seconds.
  return roundInterval((1.2 * (times.at(-1)! - times[0]!)) / (times.length - 1));
}
