// Shares the files of a large run between threads. Each takes the next batch until none is left.
import { join } from 'node:path';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { Disk } from '../../files/disk';
import type { FoundFile } from '../../files/find-scripts';
import { readText } from '../../files/read-script';
import { checkBatch, type ScriptFile } from './check-batch';
import type { Outcome } from './file-outcome';
import { threadsFor } from './thread-count';

const BATCH_SIZE = 24;
/** About the main thread's, so that all threads can follow about the same depth of nesting. */
const STACK_MEGABYTES = 1.15;

interface Work {
  readonly batches: readonly (readonly FoundFile[])[];
  readonly python: string | undefined;
  readonly taggedWait: boolean;
  /** The threads share this counter. */
  readonly batchesTaken: Int32Array;
}

type Report = (batch: number, outcome: Outcome) => void;

/** One outcome for each batch, in the order of the files. */
export async function checkInThreads(
  files: readonly FoundFile[],
  python: string | undefined,
  taggedWait = false,
): Promise<Outcome[]> {
  const batches = Array.from({ length: Math.ceil(files.length / BATCH_SIZE) }, (_, at) =>
    files.slice(at * BATCH_SIZE, (at + 1) * BATCH_SIZE),
  );
  const outcomes = await share({ batches, python, taggedWait }, threadsFor(files.length));
  // A worker that dies, as for want of memory, leaves its batch undone.
  return batches.map((batch, at) => outcomes.get(at) ?? checkBatch(read(batch), new Disk({ python }), taggedWait));
}

export function helpMainThread(): void {
  takeBatches(workerData as Work, (...done) => parentPort?.postMessage(done));
}

/** Ends once every batch is done, or no worker is left. */
async function share(job: Omit<Work, 'batchesTaken'>, threads: number): Promise<Map<number, Outcome>> {
  const work: Work = {
    ...job,
    batchesTaken: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)),
  };
  const workers = new Set(Array.from({ length: threads - 1 }).flatMap(() => startWorker(work) ?? []));
  const outcomes = new Map<number, Outcome>();
  await new Promise<void>((resolve) => {
    const endIfOver = (): void => {
      if (outcomes.size === work.batches.length || workers.size === 0) resolve();
    };
    for (const worker of workers) {
      worker.on('message', ([batch, outcome]: Parameters<Report>) => {
        outcomes.set(batch, outcome);
        endIfOver();
      });
      worker.on('exit', () => {
        workers.delete(worker);
        endIfOver();
      });
    }
    takeBatches(work, (batch, outcome) => outcomes.set(batch, outcome));
    endIfOver();
  });
  for (const worker of workers) void worker.terminate();
  return outcomes;
}

/** The run needs no worker, so it is no fault if the system refuses one or if one fails. */
function startWorker(work: Work): Worker | undefined {
  const resourceLimits = { stackSizeMb: STACK_MEGABYTES };
  // `stderr` keeps its complaints out of the run's own.
  const options = { argv: ['check'], workerData: work, resourceLimits, stderr: true };
  try {
    return new Worker(join(__dirname, 'windowlint.js'), options).on('error', () => {});
  } catch {
    return undefined;
  }
}

function takeBatches({ batches, python, taggedWait, batchesTaken }: Work, report: Report): void {
  const disk = new Disk({ python });
  for (;;) {
    const at = Atomics.add(batchesTaken, 0, 1);
    const batch = batches[at];
    if (batch === undefined) return;
    report(at, checkBatch(read(batch), disk, taggedWait));
  }
}

function* read(files: readonly FoundFile[]): Generator<ScriptFile> {
  for (const file of files) yield { path: file.path, text: readText(file) };
}
