import { dirname, resolve } from 'node:path';
import type { Rows } from '../../align/rows';
import { DEFAULT_COLUMN } from '../../task/settings';
import { formatDuration } from '../../time/duration';
import { SECOND } from '../../time/units';
import { PythonError, ScriptError } from '../errors';
import { MAX_CELLS, MEMORY_LIMIT, START_LIMIT, TIME_LIMIT } from '../limits';
import type { ReplayOptions } from '../request';
import type { Replay, ScriptFailure, Series } from '../result';
import type { ReplayTask } from '../task';
import { findPython } from './find-python';
import { PythonEnded, PythonProcess } from './python-process';

/** What one run of the script gave. A run that raised has a failure and no series. */
export interface Outcome {
  readonly series: readonly Series[];
  readonly failure?: ScriptFailure;
}

type Reply = { imported: string[] } & (
  { columns: EncodedColumn[] } | { error: string; line: number | null; isMemory: boolean }
);

interface EncodedColumn {
  readonly output: string;
  /** Empty for a Series. */
  readonly column: string;
  readonly times: string;
  readonly values: string;
  readonly labels: [code: number, text: string][];
}

type Limits = Required<Pick<ReplayOptions, 'timeLimit' | 'memoryLimit'>>;

/** Runs one script on any number of sets of rows, in one Python process. */
export class ScriptRunner {
  /** Fixed by the first run, so that a series keeps its name when a short run has fewer columns. */
  private soleColumns?: ReadonlyMap<string, string>;

  private constructor(
    private readonly process: PythonProcess,
    private readonly limits: Limits,
    readonly python: Replay['python'],
    private readonly onImport: ReplayOptions['onImport'],
  ) {}

  static async start(task: ReplayTask, options: ReplayOptions): Promise<ScriptRunner> {
    const { timeLimit = TIME_LIMIT, memoryLimit = MEMORY_LIMIT } = options;
    const python = await findPython(options.python);
    const path = task.path === undefined ? null : resolve(task.path);
    const process = new PythonProcess(python, path === null ? undefined : dirname(path), options.signal);
    try {
      const versions = await process.receive<{ version: string; pandas: string }>(START_LIMIT);
      process.send({
        text: task.text.replace(/^\uFEFF/, ''),
        path,
        inputs: task.inputs,
        outputs: task.settings.outputs ?? null,
        column: task.settings.column ?? DEFAULT_COLUMN,
        perRow: task.advice.calculation === 'per-row',
        isPlainSnapshot: task.advice.singleRow === 'snapshot' && task.advice.recommended.holdBack !== undefined,
        seconds: timeLimit / SECOND,
        bytes: memoryLimit,
        cells: MAX_CELLS,
      });
      return new ScriptRunner(process, { timeLimit, memoryLimit }, { path: python, ...versions }, options.onImport);
    } catch (error) {
      await process.stop();
      throw error instanceof PythonEnded ? whyNotStarted(python, error) : error;
    }
  }

  /** Rejects with a `ScriptError` where the script cannot be run again. With no rows it is not run at all. */
  async run({ times, columns }: Rows): Promise<Outcome> {
    if (times.length === 0) return { series: [] };
    this.process.send({ times: encode(times), columns: columns.map(({ values }) => encode(values)) });
    // The runner stops itself first, and says on which line.
    const reply = await this.process.receive<Reply>(this.limits.timeLimit + 5 * SECOND).catch((error: unknown) => {
      throw error instanceof PythonEnded ? whyEnded(error, this.limits) : error;
    });
    for (const path of reply.imported) this.onImport?.(path);
    if ('columns' in reply) return { series: this.decodeColumns(reply.columns) };
    const line = reply.line ?? undefined;
    if (reply.isMemory) throw outOfMemory(this.limits, line);
    return { series: [], failure: { message: reply.error, line } };
  }

  stop(): Promise<void> {
    return this.process.stop();
  }

  private decodeColumns(columns: readonly EncodedColumn[]): Series[] {
    const sole = (this.soleColumns ??= new Map(
      columns
        .filter(({ output }, index) => columns[index - 1]?.output !== output && columns[index + 1]?.output !== output)
        .map(({ output, column }) => [output, column]),
    ));
    return columns.map(({ output, column, times, values, labels }) => ({
      name: column === '' || sole.get(output) === column ? output : `${output}.${column}`,
      output,
      times: decode(times),
      values: decode(values),
      labels: labels.length > 0 ? new Map(labels) : undefined,
    }));
  }
}

function whyNotStarted(python: string, { how, log, wasTooSlow }: PythonEnded): PythonError {
  if (/No module named '(pandas|numpy)'/.test(log)) {
    const cure = `Install it with "${python} -m pip install pandas", or choose an interpreter that has it.`;
    return new PythonError(`${python} has no pandas. ${cure}`);
  }
  const reason = wasTooSlow ? `no answer in ${formatDuration(START_LIMIT)}` : log.trim().split('\n').at(-1) || how;
  return new PythonError(`${python} did not start (${reason}). A replay needs Python 3.9 or later, with pandas.`);
}

/** The log is what `faulthandler` wrote: a heading, then the innermost frame first. */
function whyEnded({ how, log, wasTooSlow }: PythonEnded, limits: Limits): ScriptError {
  const frame = /File "<task script>", line (\d+)/.exec(log);
  const line = frame ? Number(frame[1]) : undefined;
  if (/^Out of memory$/m.test(log)) return outOfMemory(limits, line);
  if (wasTooSlow || /^Timeout \(/m.test(log)) {
    return new ScriptError(`The script was stopped: one run took over ${formatDuration(limits.timeLimit)}.`, line);
  }
  return new ScriptError(`The script made Python exit (${how}).`, line);
}

function outOfMemory({ memoryLimit }: Limits, line: number | undefined): ScriptError {
  return new ScriptError(`The script was stopped: it wanted over ${Math.round(memoryLimit / 1e6)} MB of memory.`, line);
}

function encode(values: Float64Array): string {
  return Buffer.from(values.buffer, values.byteOffset, values.byteLength).toString('base64');
}

function decode(text: string): Float64Array {
  // A copy, because a small Buffer lies at any offset of a shared pool.
  return new Float64Array(new Uint8Array(Buffer.from(text, 'base64')).buffer);
}
