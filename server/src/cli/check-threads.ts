// Shares the files of a large run between threads. Each takes the next batch until none is left.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { collectYoungGarbage, tuneForBusyCores } from '../engine/tuning';
import { readText } from '../files/check-file';
import type { FoundFile } from '../files/find-scripts';
import { FolderDefaultsCache } from '../files/folder-defaults';
import { checkBatch, type ScriptFile } from './check-batch';
import type { Outcome } from './file-outcome';

const BATCH_SIZE = 24;
/** Fewer are checked before another thread has warmed up. */
const FILES_PER_THREAD = 150;
const MAX_THREADS = 8;
/** About the main thread's, so that a script is too deeply nested for all threads or for none. */
const STACK_MEGABYTES = 1.15;

interface Work {
  readonly files: readonly FoundFile[];
  readonly isShared: boolean;
  /** Shared by the threads. */
  readonly batchesTaken: Int32Array;
  readonly threadsLoading: Int32Array;
}

type Report = (batch: number, outcome: Outcome) => void;

/** One outcome for each batch, in the order of the files. */
export function checkInThreads(files: readonly FoundFile[]): Promise<Outcome[]> {
  const threads = Math.max(
    1,
    Math.min(Math.floor(files.length / FILES_PER_THREAD), availableParallelism(), MAX_THREADS),
  );
  const work: Work = { files, batchesTaken: counter(0), threadsLoading: counter(threads), isShared: threads > 1 };
  const helpers = Array.from({ length: threads - 1 }, () => startHelper(work));

  return new Promise<Outcome[]>((resolve, reject) => {
    const outcomes: Outcome[] = [];
    let missing = Math.ceil(files.length / BATCH_SIZE);
    const report: Report = (batch, outcome) => {
      outcomes[batch] = outcome;
      if (--missing === 0) resolve(outcomes);
    };
    if (missing === 0) resolve(outcomes);
    for (const helper of helpers) {
      helper.on('message', (done: Parameters<Report>) => report(...done)).on('error', reject);
    }
    takeBatches(work, report);
  }).finally(() => helpers.forEach((helper) => void helper.terminate()));
}

export function helpMainThread(): void {
  takeBatches(workerData as Work, (...done) => parentPort?.postMessage(done));
}

function startHelper(work: Work): Worker {
  const resourceLimits = { stackSizeMb: STACK_MEGABYTES };
  return new Worker(join(__dirname, 'windowlint.js'), { argv: ['check'], workerData: work, resourceLimits });
}

function takeBatches({ files, isShared, batchesTaken, threadsLoading }: Work, report: Report): void {
  // The engine's flags are shared, so they wait for the last thread to load.
  if (isShared && Atomics.sub(threadsLoading, 0, 1) === 1) tuneForBusyCores();
  const folders = new FolderDefaultsCache();
  for (;;) {
    const batch = Atomics.add(batchesTaken, 0, 1);
    const taken = files.slice(batch * BATCH_SIZE, (batch + 1) * BATCH_SIZE);
    if (taken.length === 0) return;
    report(batch, checkBatch(read(taken), folders));
    if (isShared && Atomics.load(threadsLoading, 0) === 0) collectYoungGarbage();
  }
}

function* read(files: readonly FoundFile[]): Generator<ScriptFile> {
  for (const file of files) yield { path: file.path, text: readText(file) };
}

function counter(start: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)).fill(start);
}
