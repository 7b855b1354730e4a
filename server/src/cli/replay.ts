import { dirname, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { AlignError } from '../align/errors';
import type { ExportOptions } from '../align/export/options';
import { FolderDefaultsCache } from '../files/folder-defaults';
import { readText } from '../files/read-script';
import { ReplayError, ScriptError } from '../replay/errors';
import { TIME_LIMIT } from '../replay/limits';
import { replay } from '../replay/replay';
import type { ReplayProgress, ReplayRequest } from '../replay/request';
import { isClean, type Offsets } from '../replay/result';
import { readSettings } from '../task/read-settings';
import { duration, positiveDuration } from '../task/value-types';
import { formatDuration } from '../time/duration';
import { DAY } from '../time/units';
import { parseArguments } from './command';
import { printable } from './formats/terminal';
import { addExportOptions, loadExport } from './load-export';
import { parserOf, readBounds } from './option-values';
import { stderr, stdout } from './output';
import { replayAsJson } from './replay-json';
import { replayAsText } from './replay-text';
import { EXIT } from './run-command';

interface Options extends ExportOptions, Partial<Offsets> {
  readonly data?: string;
  readonly schedule?: number;
  readonly from?: string;
  readonly to?: string;
  readonly python?: string;
  readonly timeout?: number;
  readonly measure?: boolean;
  readonly format: 'text' | 'json';
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const HELP = `
This runs the script, with your rights. Offsets, the schedule and the export come
from its settings unless given here. With no export, seeded channels are generated.

Exit status: 0 if every value is right, 1 if any is wrong or missing, 2 if the
replay could not be done.

Examples:
  windowlint replay hourly.py
  windowlint replay hourly.py --hold-back 30min --schedule 15min
  windowlint replay hourly.py --data export.csv --python .venv/bin/python
  windowlint replay vendor-filter.py --measure`;

export async function runReplay(argv: readonly string[]): Promise<number> {
  const command = describeCommand();
  const exitCode = parseArguments(command, argv);
  if (exitCode !== undefined) return exitCode;
  const path = command.args[0]!;
  try {
    return await replayScript(path, command.opts<Options>());
  } catch (error) {
    if (!(error instanceof ReplayError || error instanceof AlignError)) throw error;
    const where = error instanceof ScriptError ? `${path}${error.line ? `:${error.line}` : ''}` : 'windowlint';
    stderr.write(`${printable(where)}: ${error.message.split('\n').map(printable).join('\n')}\n`);
    return EXIT.failure;
  }
}

function describeCommand(): Command {
  const command = new Command('windowlint replay')
    .description(
      'Run a script on real pandas as Stream would, and compare what it writes with one run over all the data.',
    )
    .argument('<script>', 'a task script')
    .option('--data <data.csv>', "a historian's export, or - for standard input")
    .option('--start-offset <duration>', 'try this start offset', parserOf(duration))
    .option('--hold-back <duration>', 'try this output hold-back', parserOf(duration))
    .option('--realtime-offset <duration>', 'try this realtime offset', parserOf(duration))
    .option('--schedule <duration>', 'the time between runs (default: uneven)', parserOf(positiveDuration))
    .option('--from <time>', 'on an export, where the first window starts')
    .option('--to <time>', 'on an export, where the last window ends')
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

async function replayScript(path: string, options: Options): Promise<number> {
  const request = await readRequest(path, options);
  const stopper = new AbortController();
  const stop = (): void => stopper.abort(new ReplayError('The replay was cancelled.'));
  for (const signal of STOP_SIGNALS) process.on(signal, stop);

  const result = await replay(request, {
    python: options.python,
    timeLimit: options.timeout && Math.min(options.timeout, DAY),
    signal: stopper.signal,
    onProgress: showProgress,
  }).finally(() => {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
    showProgress();
  });

  stdout.write((options.format === 'json' ? replayAsJson : replayAsText)(path, request.text, result));
  if (result.alarm && options.format === 'json') stderr.write(`${path}: ${result.alarm}\n`);
  return isClean(result.current) && !result.alarm ? EXIT.clean : EXIT.findings;
}

async function readRequest(path: string, options: Options): Promise<ReplayRequest> {
  const text = readText({ path });
  if (typeof text !== 'string') throw new ScriptError(text.message);
  const defaults = new FolderDefaultsCache().forScript(path);
  const { settings } = readSettings(text, defaults);

  const reading: ExportOptions = { ...settings, ...options };
  const { from, to } = readBounds(options, reading);
  const data = options.data ?? (settings.data && resolve(dirname(path), settings.data));
  if (data === undefined && (from ?? to) !== undefined)
    throw new ReplayError('--from and --to need an export: add --data.');
  const loaded = data === undefined ? undefined : await loadExport(data, reading);

  const { schedule, measure } = options;
  return { text, path, defaults, channels: loaded?.channels, offsets: options, schedule, from, to, measure };
}

/** On a terminal only. With no progress, it clears the line. */
function showProgress(progress?: ReplayProgress): void {
  if (!process.stderr.isTTY) return;
  process.stderr.cursorTo(0);
  if (progress) stderr.write(`${Math.floor(100 * progress.fraction)}% ${progress.message}`);
  process.stderr.clearLine(1);
}
