import { join } from 'node:path';
import { createConnection } from 'vscode-languageserver/node';
import { collectYoungGarbage, tuneForLongLife } from '../engine/tuning';
import type { OnDiscard } from '../lsp/open-scripts';
import { serve } from '../lsp/server';

/** Checking this much text leaves about 2 MB of garbage. */
const CHARACTERS_BETWEEN_COLLECTIONS = 5000;

/** `windowlint server`. The bundle is in dist/, and every package of it ships docs/rules/ too. */
export function run(): void {
  const connection = createConnection(process.stdin, process.stdout);
  tuneForLongLife();
  serve(connection, join(__dirname, '..', 'docs', 'rules'), collectingNowAndThen());
}

/** Collects between edits, when the last check is garbage and the next has not begun. */
function collectingNowAndThen(): OnDiscard {
  let discarded = 0;
  return (characters) => {
    discarded += characters;
    if (discarded < CHARACTERS_BETWEEN_COLLECTIONS) return;
    discarded = 0;
    collectYoungGarbage();
  };
}
