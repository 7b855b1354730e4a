// A script's text goes into a hover only through this file, so that it stays text.
import { splitAtCode } from '../../text/quoted-code';

/** Marks anywhere; what starts a list, a heading or a rule; and what would make a bare address a link. */
const MEANINGFUL = /[\\`*_[\]<>&~|$@]|^[#+=-]|(?<=^\d+)[.)]|:(?=\/\/)|(?<=www)\./gi;

export function escaped(text: string): string {
  return escapeMarks(oneLine(text));
}

export function code(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = '`'.repeat(longestRun + 1);
  const padding = longestRun > 0 ? ' ' : '';
  return `${fence}${padding}${oneLine(text)}${padding}${fence}`;
}

/** As `escaped`, with the code that it quotes as code. */
export function adviceText(text: string): string {
  return splitAtCode(oneLine(text))
    .map((part, at) => (at % 2 === 0 ? escapeMarks(part) : code(part)))
    .join('');
}

function oneLine(text: string): string {
  return text.replaceAll(/\s+/g, ' ').trim();
}

function escapeMarks(text: string): string {
  return text.replaceAll(MEANINGFUL, '\\$&');
}
