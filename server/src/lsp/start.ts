import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { createConnection } from 'vscode-languageserver/node';
import { serve } from './server';

/** `windowlint server`. The bundle is in dist/, and every package of it ships docs/rules/ too. */
export function startServer(): void {
  // Only the newest check is kept, yet V8 would let the heap grow fourfold before it collects the others.
  setFlagsFromString('--heap-growing-percent=50');
  // A tree that outlives one collection would have V8 make all later ones in the old space, where they cost more.
  setFlagsFromString('--no-allocation-site-pretenuring');
  serve(createConnection(process.stdin, process.stdout), join(__dirname, '..', 'docs', 'rules'));
}
