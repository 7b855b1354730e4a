// Reading an export on the command line, for `align` and `replay` alike.
import { readFile, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { getSystemErrorMap } from 'node:util';
import { type Command, Option } from 'commander';
import { AlignError, AmbiguousExportError, ExportError, type Question } from '../align/errors';
import { DATE_ORDERS, DECIMAL_MARKS, type ExportOptions } from '../align/export/options';
import { type Export, readExport } from '../align/export/read-export';
import { describeLateness, describeLeftOut } from '../align/export/report';
import { checkExportSize } from '../align/limits';

const ANSWERS: Record<Question, string> = {
  dateOrder: 'Say which with --date-order day-first or --date-order month-first.',
  decimal: 'Say which mark is the decimal one with --decimal point or --decimal comma.',
  timeZone: 'Give the zone with --time-zone, as in --time-zone Europe/Berlin.',
};

/** After parsing, the command's `opts()` are `ExportOptions`. */
export function addExportOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--date-order <order>', 'how to read 03/04/2026, if the file does not show').choices(DATE_ORDERS),
    )
    .addOption(new Option('--decimal <mark>', 'how to read 1,234, if the file does not show').choices(DECIMAL_MARKS))
    .option('--time-zone <zone>', 'the zone of times that carry no offset, such as Europe/Berlin (default: UTC)');
}

/**
 * Reads an export from a file, or from standard input for `-`, and says on standard error what was left out.
 * Rejects with an `AlignError` whose message is ready to print.
 */
export async function loadExport(path: string, { dateOrder, decimal, timeZone }: ExportOptions): Promise<Export> {
  const source = path === '-' ? 'standard input' : path;
  try {
    const loaded = await readExport(await readBytes(path), { dateOrder, decimal, timeZone });
    for (const note of [...describeLeftOut(loaded.report), describeLateness(loaded.report)]) {
      if (note) process.stderr.write(`${source}: ${note}\n`);
    }
    return loaded;
  } catch (error) {
    if (!(error instanceof AlignError)) throw error;
    const answer = error instanceof AmbiguousExportError ? ` ${ANSWERS[error.question]}` : '';
    throw new ExportError(`${source}: ${error.message}${answer}`, { cause: error });
  }
}

async function readBytes(path: string): Promise<Uint8Array> {
  try {
    if (path === '-') return await buffer(process.stdin);
    checkExportSize((await stat(path)).size);
    return await readFile(path);
  } catch (error) {
    const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    throw reason ? new ExportError(`Cannot read it: ${reason}.`) : error;
  }
}
