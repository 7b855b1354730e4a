import { join } from 'node:path';
import { createConnection } from 'vscode-languageserver/node';
import { serve } from '../lsp/server';

/** `windowlint server`. The bundle is in dist/, and every package of it ships docs/rules/ too. */
export function run(): void {
  serve((options) => createConnection(process.stdin, process.stdout, options), join(__dirname, '..', 'docs', 'rules'));
}
