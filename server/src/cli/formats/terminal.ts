// What every format may have to say to a person.
import { isatty } from 'node:tty';
import { OFFSET_FIELDS } from '../../rules/shared/offset-changes';
import { SCHEMA } from '../../task/schema';
import { counted } from '../../text/count';
import { formatDuration } from '../../time/duration';
import type { Outcome } from '../file-outcome';

/** Control characters, line separators and the marks that set the direction of text. */
const UNPRINTABLE = /[^ -~\xA0-\u2027\u202F-\u2065\u206A-\uFFFF]/g;

/** A file's name or text must not move the cursor, start a line or reverse the words around it. */
export function printable(text: string): string {
  return text.replaceAll(UNPRINTABLE, '\uFFFD');
}

export function hasColour(stream: { readonly fd: number }): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== '0' : isatty(stream.fd) && TERM !== 'dumb';
}

export function describeFailures({ failures }: Outcome): string {
  return failures.map(({ path, message }) => `${printable(`windowlint: ${path}: ${message}`)}\n`).join('');
}

export function describeFixes({ tasks }: Outcome): string {
  const lines = tasks.flatMap(({ path, fixed }) => {
    if (fixed === undefined) return [];
    const fields = OFFSET_FIELDS.filter((field) => fixed[field] !== undefined);
    return `  ${printable(path)}: ${fields.map((it) => `${SCHEMA[it].label} ${formatDuration(fixed[it] ?? 0)}`).join(', ')}\n`;
  });
  if (lines.length === 0) return '';
  const lead = `Recorded offsets in ${counted(lines.length, 'script')}.`;
  return `${lead} Stream has not changed: enter these on each task's Time Alignment tab.\n${lines.join('')}`;
}

export function describeNoTasks({ others, failures }: Outcome): string {
  if (others === 0) return failures.length > 0 ? 'No file could be checked.' : 'Found no Python files.';
  const meaning =
    'A task script has a [tool.windowlint] block, or reads an input such as x1 and assigns an output such as y1.';
  return `Found no task scripts in ${counted(others, 'Python file')}. ${meaning}`;
}
