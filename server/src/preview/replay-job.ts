import { extentOf } from '../align/channel';
import { AlignError } from '../align/errors';
import { PythonError, ReplayError, ScriptError } from '../replay/errors';
import { replay } from '../replay/replay';
import type { Replay } from '../replay/result';
import { describeProgress } from '../replay/words/progress';
import { fileState } from './file-state';
import { interpolatedAmong } from './modes';
import { fixFor } from './offsets-view';
import { ReplayReport } from './replay-report';
import { Sheet } from './sheet';
import { assessOffsets, fingerprintOf, type Subject } from './subject';
import type { ReachView, ReplayView } from './view';

/** Progress is told no more often than this, as each telling redraws the page. */
const PROGRESS_PERIOD = 100;

/** One press of the replay button, from its start to what it found. */
export class ReplayJob {
  /** Never rejects. Python has ended by the time it resolves. */
  readonly finished: Promise<void>;
  report?: ReplayReport;
  /** The replay's rows, with the script's outputs beside them. */
  sheet?: Sheet;
  areOutputsShown = true;
  /** The state of each module's file when the script imported it. */
  readonly modules = new Map<string, string | undefined>();

  private readonly abort = new AbortController();
  private readonly fingerprint: string;
  private readonly reach: ReachView;
  private progress = { fraction: 0, message: 'Starting Python' };
  private failure?: unknown;

  constructor(
    readonly id: number,
    readonly subject: Subject,
    options: { readonly python?: string; readonly measure: boolean },
    private readonly onChange: () => void,
  ) {
    this.fingerprint = fingerprintOf(subject);
    this.reach = assessOffsets(subject).offsets.reach;
    this.finished = this.run(options.python, options.measure)
      .catch((error: unknown) => void (this.failure = error))
      .then(onChange);
  }

  get isRunning(): boolean {
    return this.report === undefined && this.failure === undefined && !this.isCancelled;
  }

  get isCancelled(): boolean {
    return this.abort.signal.aborted;
  }

  cancel(): void {
    if (this.isRunning) this.abort.abort();
  }

  isStaleFor(subject: Subject): boolean {
    return (
      fingerprintOf(subject) !== this.fingerprint ||
      [...this.modules].some(([path, state]) => fileState(path) !== state)
    );
  }

  viewFor(subject: Subject): ReplayView {
    const isStale = this.isStaleFor(subject);
    if (this.failure !== undefined) return { kind: 'failed', isStale, ...describeFailure(this.failure) };
    if (!this.report) return { kind: 'running', ...this.progress };

    const { current, recommended, extent, openingSpan, runs, replay: found } = this.report;
    const { measurement, python } = found;
    const wanted = recommended?.offsets ?? {};
    return {
      kind: 'done',
      id: this.id,
      isStale,
      isGenerated: found.isGenerated,
      areOutputsShown: this.areOutputsShown && !isStale,
      extent,
      openingSpan,
      runs,
      current,
      recommended,
      isAlreadyRecommended: found.recommended === found.current,
      reach: this.reach,
      fix:
        isStale || found.recommended === found.current
          ? undefined
          : fixFor(subject.task.settings, wanted, found.maxGap),
      alarm: found.alarm,
      notes: found.notes,
      trouble: found.trouble,
      warnings: found.warnings,
      measurement: measurement && { summary: measurement.summary, declaration: measurement.declaration?.title },
      python,
    };
  }

  private async run(python: string | undefined, measure: boolean): Promise<void> {
    const { script, task, data } = this.subject;
    if (data.view.kind !== 'sample' && !data.feed) {
      throw new ReplayError(
        data.loaded ? 'Choose a tag for every input first.' : 'The export has not been read, so nothing was replayed.',
      );
    }
    // Where the script cannot be read, measuring is the only way to a number.
    const isUnread = Object.values(task.analysis.needs).some(({ kind }) => kind === 'unknown');
    let lastTold = 0;
    const found = await replay(
      {
        text: script.text,
        path: script.path,
        defaults: task.defaults,
        channels: data.loaded?.channels,
        measure: measure || isUnread,
      },
      {
        python,
        signal: this.abort.signal,
        onImport: (path) => this.modules.has(path) || this.modules.set(path, fileState(path)),
        onProgress: (progress) => {
          this.progress = { fraction: progress.fraction, message: describeProgress(progress) };
          if (Date.now() - lastTold < PROGRESS_PERIOD) return;
          lastTold = Date.now();
          this.onChange();
        },
      },
    );
    this.sheet = this.sheetOf(found);
    this.report = new ReplayReport(found);
  }

  private sheetOf({ channels, rows, truth }: Replay): Sheet {
    return new Sheet({
      id: `replay ${this.id}`,
      channels,
      window: extentOf(channels)!,
      rows,
      interpolated: interpolatedAmong(channels, this.subject.task.settings),
      outputs: truth,
    });
  }
}

function describeFailure(error: unknown): { message: string; line?: number; culprit?: 'python' | 'script' } {
  const isExpected = error instanceof ReplayError || error instanceof AlignError;
  const message = error instanceof Error ? error.message : String(error);
  return {
    message: isExpected ? message : `The replay stopped, because of an internal error in windowlint: ${message}`,
    line: error instanceof ScriptError ? error.line : undefined,
    culprit: error instanceof PythonError ? 'python' : error instanceof ScriptError ? 'script' : undefined,
  };
}
