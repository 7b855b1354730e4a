// From a script's path and the command's options to what a replay or an audit is asked.
import { dirname, resolve } from 'node:path';
import type { Channel } from '../align/channel';
import { type ExportOptions, keyOfReading } from '../align/export/options';
import { checkScript } from '../check/check-script';
import type { FoundFile } from '../files/find-scripts';
import type { FolderDefaultsCache } from '../files/folder-defaults';
import { readText } from '../files/read-script';
import { ReplayError, ScriptError } from '../replay/errors';
import type { ReplayRequest } from '../replay/request';
import { inputsOf } from '../replay/task/prepare-task';
import { readSettings } from '../task/read-settings';
import { loadExport } from './load-export';
import { readBounds } from './option-values';
import type { SimulationOptions } from './simulating';

/** A script that is to be replayed. */
export interface Script extends Pick<ReplayRequest, 'text' | 'defaults'> {
  readonly path: string;
  /** Why it cannot be read. */
  readonly problem?: string;
  /** Its export, and how to read that. */
  readonly data?: string;
  readonly reading: ExportOptions;
}

export type ExportReader = (data: string, reading: ExportOptions) => Promise<readonly Channel[]>;

export function readScript(found: FoundFile, options: SimulationOptions, folders: FolderDefaultsCache): Script {
  const { path } = found;
  const text = readText(found);
  if (typeof text !== 'string') return { path, text: '', problem: text.message, reading: options };
  const defaults = folders.forScript(path);
  const { settings } = readSettings(text, defaults);
  const data = options.data ?? (settings.data && resolve(dirname(path), settings.data));
  return { path, text, defaults, data, reading: { ...settings, ...options } };
}

export async function requestFor(
  { path, text, defaults, problem, data, reading }: Script,
  channelsOf: ExportReader,
  options: SimulationOptions,
): Promise<ReplayRequest> {
  if (problem !== undefined) throw new ScriptError(problem);
  const { from, to } = readBounds(options, reading);
  if (data === undefined && (from ?? to) !== undefined)
    throw new ReplayError('--from and --to need an export: add --data.');
  const channels = data === undefined ? undefined : await channelsOf(data, reading);
  return { text, path, defaults, channels, offsets: options, schedule: options.schedule, from, to };
}

/** Scripts in a row mostly share an export, and standard input can be read only once. */
export function exportReader(scripts: readonly Script[], { data: given }: SimulationOptions): ExportReader {
  const read = async (data: string, reading: ExportOptions): Promise<Channel[]> => {
    const needs = scripts.filter((script) => script.data === data).map(tagsOf);
    const tags = needs.every((some) => some !== undefined) ? needs.flat() : undefined;
    const { channels, report } = await loadExport(data, { ...reading, keep: { tags } });
    // The other tags feed nothing, but a message may have to name them.
    const none = new Float64Array();
    return [...channels, ...report.otherTags.map((name) => ({ name, times: none, values: none }))];
  };
  let last: { key: string; channels: Promise<readonly Channel[]> } | undefined;
  return (data, reading) => {
    const key = given === '-' ? data : data + keyOfReading(reading);
    if (last?.key !== key) last = { key, channels: read(data, reading) };
    return last.channels;
  };
}

/** Nothing, where the script's inputs are not known before it is run. */
function tagsOf({ text, defaults }: Script): string[] | undefined {
  const task = checkScript(text, defaults);
  return task.kind === 'task' ? inputsOf(task).map((input) => task.settings.channels?.get(input) ?? input) : undefined;
}
