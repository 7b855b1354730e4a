// Reading an export on the command line, for `align` and `replay` alike.
import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { type Command, Option } from 'commander';
import { AlignError, AmbiguousExportError, ExportError, type Question } from '../align/errors';
import { DATE_ORDERS, DECIMAL_MARKS, type ExportOptions } from '../align/export/options';
import { readExport } from '../align/export/read-export';
import { describeLateness, describeLeftOut } from '../align/export/report';
import type { Export } from '../align/export/summarise';
import { checkExportSize, exportTooLarge, MAX_EXPORT_BYTES } from '../align/limits';
import { cannotRead } from '../files/file-error';
import { readUpTo } from '../files/read-stream';
import { stderr } from './output';

const ANSWERS: Record<Question, (choices: readonly string[]) => string> = {
  dateOrder: (orders) => `Say which with ${orders.map((order) => `--date-order ${order}`).join(' or ')}.`,
  decimal: () => 'Say which mark is the decimal one with --decimal point or --decimal comma.',
  timeZone: () => 'Give the zone with --time-zone, as in --time-zone Europe/Berlin or --time-zone UTC.',
  goodQuality: () => 'List the good codes with --good-quality, as in --good-quality 0,192.',
  encoding: ([likeliest]) => `Save it as UTF-8, or name its encoding, as in --encoding ${likeliest}.`,
};

/** After parsing, the command's `opts()` are `ExportOptions`. */
export function addExportOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--date-order <order>', 'how to read 03/04/2026, if the file does not show').choices(DATE_ORDERS),
    )
    .addOption(new Option('--decimal <mark>', 'how to read 1,234, if the file does not show').choices(DECIMAL_MARKS))
    .option('--time-zone <zone>', 'the zone of times that carry no offset, such as Europe/Berlin (default: UTC)')
    .option('--good-quality <code,...>', 'the quality codes of good readings, if they are not well-known ones')
    .option('--encoding <name>', 'for a file with no byte-order mark, such as windows-1252 (default: UTF-8)');
}

/**
 * Reads an export from a file, or from standard input for `-`, and says on standard error what was left out.
 * Rejects with an `AlignError` whose message is ready to print.
 */
export async function loadExport(path: string, options: ExportOptions): Promise<Export> {
  const source = path === '-' ? 'standard input' : path;
  try {
    const loaded = await readExport(await readBytes(path), options);
    const { report } = loaded;
    for (const note of [...report.notes, ...describeLeftOut(report), describeLateness(report)]) {
      if (note) stderr.write(`${source}: ${note}\n`);
    }
    return loaded;
  } catch (error) {
    if (!(error instanceof AlignError)) throw error;
    const answer = error instanceof AmbiguousExportError ? ` ${ANSWERS[error.question](error.choices)}` : '';
    throw new ExportError(`${source}: ${error.message}${answer}`, { cause: error });
  }
}

async function readBytes(path: string): Promise<Uint8Array> {
  try {
    if (path === '-') return await readStream(process.stdin);
    const stats = await stat(path);
    checkExportSize(stats.size);
    return await (stats.isFile() ? readFile(path) : readStream(createReadStream(path)));
  } catch (error) {
    throw error instanceof AlignError ? error : new ExportError(cannotRead(error));
  }
}

async function readStream(stream: AsyncIterable<Uint8Array>): Promise<Uint8Array> {
  const bytes = await readUpTo(stream, MAX_EXPORT_BYTES);
  if (bytes === undefined) throw exportTooLarge();
  return bytes;
}
