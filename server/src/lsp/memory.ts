// The server keeps only the newest check of each script, which V8's defaults are not made for.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** Checking this much text leaves about 2 MB of garbage. */
const CHARACTERS_BETWEEN_COLLECTIONS = 5000;

/** Told the length of a script whose check an edit has just made garbage. */
export type OnDiscard = (characters: number) => void;

export function keepHeapSmall(): OnDiscard {
  // V8 would let the heap grow fourfold before it collects it whole.
  setFlagsFromString('--heap-growing-percent=50');
  // A tree that outlives one collection would have V8 make all later ones in the old space, where they cost more.
  setFlagsFromString('--no-allocation-site-pretenuring');
  setFlagsFromString('--expose-gc');

  let collect: ((options: { type: 'minor' }) => void) | undefined;
  let discarded = 0;
  // Between two checks next to nothing is alive, so a collection is cheap. In the middle of one it copies the whole tree.
  return (characters) => {
    discarded += characters;
    if (discarded < CHARACTERS_BETWEEN_COLLECTIONS) return;
    discarded = 0;
    collect ??= runInNewContext('gc') as NonNullable<typeof collect>;
    collect({ type: 'minor' });
  };
}
