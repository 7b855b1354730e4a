// Shares the files of a large run between threads. Each takes the next batch until none is left.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { readText } from '../files/check-file';
import type { FoundFile } from '../files/find-scripts';
import { FolderDefaultsCache } from '../files/folder-defaults';
import { checkBatch, type ScriptFile } from './check-batch';
import type { Outcome } from './file-outcome';

const BATCH_SIZE = 32;
/** Fewer are checked before another thread has warmed up. */
const FILES_PER_THREAD = 150;
const MAX_THREADS = 8;
/** About the main thread's, so that a script is too deeply nested for all threads or for none. */
const STACK_MEGABYTES = 1.15;

interface Work {
  readonly files: readonly FoundFile[];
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
  const work: Work = { files, batchesTaken: counter(0), threadsLoading: counter(threads) };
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

function takeBatches({ files, batchesTaken, threadsLoading }: Work, report: Report): void {
  // Bytecode is refused once a flag has changed, so the last thread to load sets them.
  if (Atomics.sub(threadsLoading, 0, 1) === 1) optimiseLater();
  const folders = new FolderDefaultsCache();
  for (;;) {
    const batch = Atomics.add(batchesTaken, 0, 1);
    const taken = files.slice(batch * BATCH_SIZE, (batch + 1) * BATCH_SIZE);
    if (taken.length === 0) return;
    report(batch, checkBatch(read(taken), folders));
  }
}

function* read(files: readonly FoundFile[]): Generator<ScriptFile> {
  for (const file of files) yield { path: file.path, text: readText(file) };
}

function counter(start: number): Int32Array {
  return new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)).fill(start);
}

/**
 * A run is over before most optimised code has paid for its compiling, which took a third of the processor time.
 * The flag is that of Node 20's engine. Others would print a complaint about it.
 */
function optimiseLater(): void {
  if (process.versions.v8.startsWith('11.3.')) setFlagsFromString('--interrupt-budget=10000000');
}
