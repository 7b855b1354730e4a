import { join } from 'node:path';
import { createConnection } from 'vscode-languageserver/node';
import { keepHeapSmall } from '../lsp/memory';
import { serve } from '../lsp/server';

/** `windowlint server`. The bundle is in dist/, and every package of it ships docs/rules/ too. */
export function run(): void {
  const connection = createConnection(process.stdin, process.stdout);
  // After Node's own modules have loaded: a changed flag makes it refuse their bytecode.
  serve(connection, join(__dirname, '..', 'docs', 'rules'), keepHeapSmall());
}
