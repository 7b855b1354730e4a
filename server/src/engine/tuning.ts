// All that V8 is told. Once a flag has changed it refuses bytecode, Node's own too, so call these after loading.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

type Collector = (options: { readonly type: 'minor' }) => void;

let collect: Collector | undefined;

/** Between two checks next to nothing is alive, so this is cheap. A collection in the middle of one copies its tree. */
export function collectYoungGarbage(): void {
  if (collect === undefined) {
    setFlagsFromString('--expose-gc');
    collect = runInNewContext('gc') as Collector;
  }
  collect({ type: 'minor' });
}

/** For a server, which keeps only the newest check of each script. */
export function tuneForLongLife(): void {
  // V8 would let the heap grow fourfold before it collects it whole.
  setFlagsFromString('--heap-growing-percent=50');
  tuneForShortLivedObjects();
}

/** Once a few trees or rows outlive a collection, V8 would make all later ones in the old space, where they cost more. */
export function tuneForShortLivedObjects(): void {
  setFlagsFromString('--no-allocation-site-pretenuring');
}

/** For a run that leaves no core free for V8's own threads. */
export function tuneForBusyCores(): void {
  // These are the flags of Node 20's engine. Another would print a complaint about them.
  if (!process.versions.v8.startsWith('11.3.')) return;
  // A run is over before most optimised code has paid for its compiling, which would take a third of the processor time.
  setFlagsFromString('--ticks-before-optimization=200');
  setFlagsFromString('--max-bytecode-size-for-early-opt=0');
  setFlagsFromString('--no-parallel-scavenge');
}
