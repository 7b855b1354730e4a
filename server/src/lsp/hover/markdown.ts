// A script's text goes into a hover only through these two, so that it stays text.

/** Marks anywhere; what starts a list, a heading or a rule; and what would make a bare address a link. */
const MEANINGFUL = /[\\`*_[\]<>&~|$@]|^[#+=-]|(?<=^\d+)[.)]|:(?=\/\/)|(?<=www)\./gi;

export function escaped(text: string): string {
  return oneLine(text).replaceAll(MEANINGFUL, '\\$&');
}

export function code(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = '`'.repeat(longestRun + 1);
  const padding = longestRun > 0 ? ' ' : '';
  return `${fence}${padding}${oneLine(text)}${padding}${fence}`;
}

function oneLine(text: string): string {
  return text.replaceAll(/\s+/g, ' ').trim();
}
