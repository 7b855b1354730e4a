import { dirname, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { AlignError } from '../align/errors';
import type { Channel } from '../align/channel';
import { type ExportOptions, keyOfReading } from '../align/export/options';
import { checkScript } from '../check/check-script';
import { type FoundFile, findScripts } from '../files/find-scripts';
import { FolderDefaultsCache } from '../files/folder-defaults';
import { readText } from '../files/read-script';
import { ReplayError, ScriptError } from '../replay/errors';
import { TIME_LIMIT } from '../replay/limits';
import { replay } from '../replay/replay';
import type { ReplayRequest } from '../replay/request';
import { isClean, type Offsets, type Replay } from '../replay/result';
import { inputsOf } from '../replay/task/prepare-task';
import { readSettings } from '../task/read-settings';
import { duration, positiveDuration, schedule } from '../task/value-types';
import { formatDuration } from '../time/duration';
import type { Schedule } from '../time/schedule';
import { DAY } from '../time/units';
import { parseArguments } from './command';
import { printable } from './formats/terminal';
import { addExportOptions, loadExport } from './load-export';
import { parserOf, readBounds } from './option-values';
import { stderr, stdout } from './output';
import { replayAsJson } from './replay-json';
import { progressLine } from './replay-progress';
import { describeTally, replayAsText, type Tally } from './replay-text';
import { ValuesFile } from './replay-values';
import { EXIT } from './run-command';

interface Options extends ExportOptions, Partial<Offsets> {
  readonly data?: string;
  readonly schedule?: Schedule;
  readonly values?: string;
  readonly from?: string;
  readonly to?: string;
  readonly python?: string;
  readonly timeout?: number;
  readonly measure?: boolean;
  readonly format: 'text' | 'json';
}

/** A script that is to be replayed. */
interface Script extends Pick<ReplayRequest, 'text' | 'defaults'> {
  readonly path: string;
  /** Why it cannot be read. */
  readonly problem?: string;
  /** Its export, and how to read that. */
  readonly data?: string;
  readonly reading: ExportOptions;
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const HELP = `
This runs each script, with your rights. Offsets, the schedule and the export come
from its settings unless given here. With no export, data is generated: a healthy
plant, and then each kind of trouble.

Exit status: 0 if every value is right, 1 if any is wrong or missing, 2 if a
replay could not be done. Generated trouble is reported, and does not count.

Examples:
  windowlint replay hourly.py
  windowlint replay tasks
  windowlint replay billing.py --schedule "daily 22:00 Europe/London"
  windowlint replay hourly.py --data export.csv --values values.csv
  windowlint replay vendor-filter.py --measure`;

export async function runReplay(argv: readonly string[]): Promise<number> {
  const command = describeCommand();
  const exitCode = parseArguments(command, argv);
  if (exitCode !== undefined) return exitCode;

  const stopper = new AbortController();
  const stop = (): void => stopper.abort(new ReplayError('The replay was cancelled.'));
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  try {
    return await replayAll(command.args, command.opts<Options>(), stopper.signal);
  } catch (error) {
    reportFailure('windowlint', error);
    return EXIT.failure;
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}

function describeCommand(): Command {
  const command = new Command('windowlint replay')
    .description(
      'Run a script on real pandas as Stream would, and compare what it writes with one run over all the data.',
    )
    .argument('<path...>', 'task scripts, or folders of them')
    .option('--data <data.csv>', "a historian's export, or - for standard input")
    .option('--start-offset <duration>', 'try this start offset', parserOf(duration))
    .option('--hold-back <duration>', 'try this output hold-back', parserOf(duration))
    .option('--realtime-offset <duration>', 'try this realtime offset', parserOf(duration))
    .option(
      '--schedule <schedule>',
      'when it runs: 15min, "daily 22:00" or a cron line (default: uneven)',
      parserOf(schedule),
    )
    .option('--from <time>', 'on an export, where the first window starts')
    .option('--to <time>', 'on an export, where the last window ends')
    .option('--values <values.csv>', 'write each timestamp with its written and its true value')
    .option('--measure', 'also search for the smallest offsets that write no wrong value')
    .option('--python <path>', 'a Python that has pandas (default: the one on PATH)')
    .option(
      '--timeout <duration>',
      `the longest that one run may take (default: ${formatDuration(TIME_LIMIT)})`,
      parserOf(positiveDuration),
    )
    .addOption(new Option('--format <format>', 'the form of the output').choices(['text', 'json']).default('text'));
  return addExportOptions(command).addHelpText('after', HELP);
}

async function replayAll(paths: readonly string[], options: Options, signal: AbortSignal): Promise<number> {
  const scripts = scriptsIn(paths, options);
  const isLone = paths.length === 1 && scripts[0]!.path === paths[0];
  const sources = scripts.flatMap(({ path, data }) => [path, data ?? path]);
  const values = options.values === undefined ? undefined : await ValuesFile.open(options.values, sources);
  const channelsOf = exportReader(scripts, options);
  const tally: Tally = { right: [], wrong: [], failed: [], rightUnlessTrouble: [] };
  const reports: object[] = [];
  try {
    for (const script of scripts) {
      const { path, text } = script;
      let result: Replay;
      try {
        result = await replayScript(script, channelsOf, options, signal);
      } catch (error) {
        signal.throwIfAborted();
        reports.push({
          path,
          error: reportFailure(isLone && !(error instanceof ScriptError) ? 'windowlint' : path, error),
        });
        tally.failed.push(path);
        continue;
      }
      await values?.add(result.current, path);
      const isRight = isClean(result.current) && !result.alarm;
      const hasTrouble = result.trouble?.spells.some((spell) => !isClean(spell) || spell.failure);
      tally[isRight ? (hasTrouble ? 'rightUnlessTrouble' : 'right') : 'wrong'].push(path);
      if (options.format === 'text') stdout.write(replayAsText(path, text, result) + (isLone ? '' : '\n'));
      else reports.push(replayAsJson(path, text, result));
      if (result.alarm && options.format === 'json') stderr.write(`${printable(`${path}: ${result.alarm}`)}\n`);
    }
    if (tally.failed.length < scripts.length) await values?.finish();
  } finally {
    await values?.discard();
  }

  if (options.format === 'text' && !isLone) stdout.write(describeTally(tally));
  if (options.format === 'json' && !(isLone && tally.failed.length > 0)) {
    stdout.write(`${JSON.stringify(isLone ? reports[0] : { files: reports }, undefined, 2)}\n`);
  }
  if (tally.failed.length > 0) return EXIT.failure;
  return tally.wrong.length > 0 ? EXIT.findings : EXIT.clean;
}

/** A file that is named is always tried. Of those in a folder, only tasks that have a calculation are. */
function scriptsIn(paths: readonly string[], options: Options): Script[] {
  const folders = new FolderDefaultsCache();
  const read = (found: FoundFile): Script => {
    const { path } = found;
    const text = readText(found);
    if (typeof text !== 'string') return { path, text: '', problem: text.message, reading: options };
    const defaults = folders.forScript(path);
    const { settings } = readSettings(text, defaults);
    const data = options.data ?? (settings.data && resolve(dirname(path), settings.data));
    return { path, text, defaults, data, reading: { ...settings, ...options } };
  };
  const hasCalculation = ({ text, defaults }: Script): boolean => {
    const checked = checkScript(text, defaults);
    return checked.kind === 'task' ? checked.advice.calculation !== 'none' : checked.kind !== 'not-a-task';
  };
  const scripts = Array.from(findScripts(paths), read).filter(
    (script) => paths.includes(script.path) || script.problem !== undefined || hasCalculation(script),
  );
  if (scripts.length === 0) throw new ReplayError('Found no task scripts to replay.');
  return scripts;
}

/** Scripts in a row mostly share an export, and standard input can be read only once. */
function exportReader(
  scripts: readonly Script[],
  { data: given }: Options,
): (data: string, reading: ExportOptions) => Promise<readonly Channel[]> {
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

async function replayScript(
  { path, text, defaults, problem, data, reading }: Script,
  channelsOf: ReturnType<typeof exportReader>,
  options: Options,
  signal: AbortSignal,
): Promise<Replay> {
  if (problem !== undefined) throw new ScriptError(problem);
  const { from, to } = readBounds(options, reading);
  if (data === undefined && (from ?? to) !== undefined)
    throw new ReplayError('--from and --to need an export: add --data.');
  const channels = data === undefined ? undefined : await channelsOf(data, reading);

  const { python, timeout, measure } = options;
  const progress = progressLine(path);
  return replay(
    { text, path, defaults, channels, offsets: options, schedule: options.schedule, from, to, measure },
    { python, timeLimit: timeout && Math.min(timeout, DAY), signal, onProgress: progress.show },
  ).finally(progress.clear);
}

/** Gives the message. Anything unexpected is thrown on. */
function reportFailure(where: string, error: unknown): string {
  if (!(error instanceof ReplayError || error instanceof AlignError)) throw error;
  const line = error instanceof ScriptError && error.line ? `:${error.line}` : '';
  stderr.write(`${printable(where)}${line}: ${error.message.split('\n').map(printable).join('\n')}\n`);
  return error.message;
}
