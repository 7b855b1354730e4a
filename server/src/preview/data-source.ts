import { basename, isAbsolute, resolve } from 'node:path';
import type { Channel } from '../align/channel';
import { type ChannelReport, describeLeftOut } from '../align/export/report';
import type { Export } from '../align/export/summarise';
import { findChannel } from '../align/feed-inputs';
import { suggestRealtimeOffset } from '../align/lateness';
import type { CheckedTask } from '../check/check-script';
import { inputsOf } from '../replay/task';
import type { TaskSettings } from '../task/settings';
import type { ExportLoader } from './export-loader';
import type { Feed } from './modes';
import { makeSample, sampleShape } from './sample';
import type { DataView, LoadedExport } from './view';

/** Where a script's channels come from, as far as that is settled. */
export interface Data {
  readonly view: DataView;
  /** Absent until every input has a channel. */
  readonly feed?: Feed;
  readonly path?: string;
  readonly loaded?: Export;
  /** From an input to the export's tag that feeds it. */
  readonly tags: ReadonlyMap<string, ChannelReport>;
}

const NO_TAGS: Data['tags'] = new Map();

export class DataSource {
  private sample?: Feed;

  constructor(private readonly loader: ExportLoader) {}

  /** A relative `data` counts from `folder`. */
  dataFor(task: CheckedTask, folder: string | undefined): Data {
    const { settings } = task;
    if (settings.data === undefined) return { view: { kind: 'sample' }, feed: this.sampleFor(task), tags: NO_TAGS };

    const file = basename(settings.data);
    if (folder === undefined && !isAbsolute(settings.data)) {
      const message = 'The path is relative, and the script is in no folder. Save the script, or choose the file.';
      return { view: { kind: 'unreadable', file, message }, tags: NO_TAGS };
    }
    const path = resolve(folder ?? '', settings.data);
    const { dateOrder, decimal, timeZone, goodQuality, encoding } = settings;
    const load = this.loader.load(path, { dateOrder, decimal, timeZone, goodQuality, encoding });
    switch (load.kind) {
      case 'export':
        return { ...feedFrom(load.loaded, load.key, task, file), path };
      case 'question': {
        const { message, question, choices } = load.doubt;
        return { view: { kind: 'question', file, message, question, choices }, path, tags: NO_TAGS };
      }
      case 'unreadable':
        return { view: { ...load, file, timeZone }, path, tags: NO_TAGS };
      default:
        return { view: { ...load, file }, path, tags: NO_TAGS };
    }
  }

  private sampleFor(task: CheckedTask): Feed {
    const inputs = inputsOf(task);
    const shape = sampleShape(task.analysis.needs, task.settings.interval);
    const key = JSON.stringify([inputs, shape]);
    if (this.sample?.key !== key) this.sample = { key, interval: shape.interval, ...makeSample(inputs, shape) };
    return this.sample;
  }
}

function feedFrom(loaded: Export, exportKey: string, task: CheckedTask, file: string): Data {
  const { settings } = task;
  const inputs = inputsOf(task);
  const tags = new Map<string, ChannelReport>();
  const channels: Channel[] = [];
  for (const input of inputs) {
    const channel = findChannel(loaded.channels, settings.channels?.get(input) ?? input);
    if (!channel) continue;
    channels.push({ ...channel, name: input });
    tags.set(
      input,
      loaded.report.channels.find(({ name }) => name === channel.name)!,
    );
  }
  const key = JSON.stringify([exportKey, [...tags].map(([input, { name }]) => [input, name])]);
  const { report } = loaded;
  const view: DataView = {
    kind: 'export',
    file,
    events: report.events,
    tags: report.channels.length,
    notes: [...report.notes, ...describeLeftOut(report)],
    hasLocalTimes: report.hasLocalTimes,
    timeZone: settings.timeZone,
    lateness: latenessOf([...tags.values()], settings),
  };
  return { view, loaded, tags, feed: channels.length === inputs.length ? { key, channels } : undefined };
}

function latenessOf(tags: readonly ChannelReport[], { realtimeOffset = 0 }: TaskSettings): LoadedExport['lateness'] {
  const worst = Math.max(0, ...tags.map(({ worstLateness = 0 }) => worstLateness));
  return worst > 0 ? { worst, offer: suggestRealtimeOffset(worst), isCovered: realtimeOffset >= worst } : undefined;
}
