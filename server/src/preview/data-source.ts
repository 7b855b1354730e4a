import { basename, isAbsolute, resolve } from 'node:path';
import { type Channel, worstLateness } from '../align/channel';
import { EXPORT_FIELDS, type ExportOptions } from '../align/export/options';
import { describeLeftOut, describeLookalikes, type Export } from '../align/export/report';
import { channelFor } from '../align/feed-inputs';
import { suggestRealtimeOffset } from '../align/lateness';
import type { CheckedTask } from '../check/check-script';
import { inputsOf } from '../replay/task/prepare-task';
import { SCHEMA } from '../task/schema';
import type { TaskSettings } from '../task/settings';
import type { ExportLoader } from './export-loader';
import type { Feed } from './modes';
import { makeSample, sampleShape } from './sample';
import type { DataView, LayoutView, LoadedExport, Script } from './view';

/** Where a script's channels come from, as far as that is settled. */
export interface Data {
  readonly view: DataView;
  /** Absent until every input has a channel. */
  readonly feed?: Feed;
  readonly path?: string;
  readonly loaded?: Export;
  /** From an input to the export's tag that feeds it. */
  readonly tags: ReadonlyMap<string, Channel>;
}

const NO_TAGS: Data['tags'] = new Map();

/** A wrong answer to one of these gives other times or values, and no error. */
const AMBIGUITIES = ['dateOrder', 'decimal', 'timestamps'] as const;

export class DataSource {
  private sample?: { readonly madeFor: string; readonly feed: Feed };

  constructor(private readonly loader: ExportLoader) {}

  dataFor(task: CheckedTask, { uri, folder }: Script): Data {
    const { settings } = task;
    if (settings.data === undefined)
      return { view: { kind: 'sample' }, feed: this.sampleFor(task, uri), tags: NO_TAGS };

    const file = basename(settings.data);
    if (folder === undefined && !isAbsolute(settings.data)) {
      const message = 'The path is relative, and the script is in no folder. Save the script, or choose the file.';
      return { view: { kind: 'unreadable', file, message }, tags: NO_TAGS };
    }
    const path = resolve(folder ?? '', settings.data);
    const options = readingOptions(task, path);
    const load = this.loader.load(
      path,
      options,
      inputsOf(task).map((input) => settings.channels?.get(input) ?? input),
    );
    const layout = this.loader.layout && {
      ...this.loader.layout,
      statedRoles: [...(options.roles ?? [])],
      goodQuality: options.goodQuality,
      hasOwnChoices: EXPORT_FIELDS.some((field) => task.table?.entries.has(field)),
    };
    switch (load.kind) {
      case 'export':
        return { ...feedFrom(load.loaded, load.key, task, { file, layout }, options), path };
      case 'question': {
        const { message, question, choices } = load.doubt;
        return { view: { kind: 'question', file, layout, message, question, choices }, path, tags: NO_TAGS };
      }
      case 'unreadable':
        return { view: { ...load, file, layout, timeZone: options.timeZone }, path, tags: NO_TAGS };
      default:
        return { view: { ...load, file, layout }, path, tags: NO_TAGS };
    }
  }

  /** It suits the script's code, and stays while only settings change, so that their effect can be seen. */
  private sampleFor(task: CheckedTask, uri: string): Feed {
    const inputs = inputsOf(task);
    const madeFor = JSON.stringify([uri, inputs, task.text.match(/^[ \t]*[^#\s].*/gm)]);
    if (this.sample?.madeFor !== madeFor) {
      const shape = sampleShape(task.analysis.needs, task.settings.interval);
      const key = JSON.stringify([inputs, shape]);
      const last = this.sample?.feed;
      const feed = last?.key === key ? last : { key, interval: shape.interval, ...makeSample(inputs, shape) };
      this.sample = { madeFor, feed };
    }
    return this.sample.feed;
  }
}

/** The folder's answers to the ambiguities were given for its own export. Any other is asked about afresh. */
export function readingOptions({ settings, defaults, table }: CheckedTask, path: string): ExportOptions {
  const { dateOrder, decimal, timestamps } = path === defaults?.settings.data ? settings : (table?.settings ?? {});
  return { ...settings, dateOrder, decimal, timestamps };
}

function feedFrom(
  loaded: Export,
  exportKey: string,
  task: CheckedTask,
  source: { file: string; layout?: LayoutView },
  options: ExportOptions,
): Data {
  const { settings } = task;
  const inputs = inputsOf(task);
  const tags = new Map<string, Channel>();
  const channels: Channel[] = [];
  for (const input of inputs) {
    const channel = channelFor(input, loaded.channels, inputs, settings.channels);
    if (!channel) continue;
    channels.push({ ...channel, name: input });
    tags.set(input, channel);
  }
  const key = JSON.stringify([exportKey, [...tags].map(([input, { name }]) => [input, name])]);
  const { report } = loaded;
  const view: DataView = {
    kind: 'export',
    ...source,
    events: report.events,
    tags: loaded.channels.length,
    notes: [...describeLeftOut(report), ...describeLookalikes(loaded)],
    hasLocalTimes: report.hasLocalTimes,
    timeZone: options.timeZone,
    answers: AMBIGUITIES.flatMap((question) => {
      const value = options[question];
      const choices = SCHEMA[question].type.choices!.map((choice) => String(choice.value));
      return value === undefined ? [] : { question, value, choices };
    }),
    lateness: latenessOf([...tags.values()], settings),
  };
  return { view, loaded, tags, feed: channels.length === inputs.length ? { key, channels } : undefined };
}

function latenessOf(tags: readonly Channel[], { realtimeOffset = 0 }: TaskSettings): LoadedExport['lateness'] {
  const worst = Math.max(0, ...tags.map((tag) => worstLateness(tag) ?? 0));
  return worst > 0 ? { worst, offer: suggestRealtimeOffset(worst), isCovered: realtimeOffset >= worst } : undefined;
}
