// Settings written where they are not read. Passing over them would give numbers for another task than the author's.
import { lineAt } from '../text/lines';
import { hasOddSpace, RETYPE_SPACES, withPlainSpaces } from '../text/odd-spaces';
import { contains, type Span } from '../text/span';
import type { Block } from './block';
import { type Field, settingOf } from './schema';
import type { SettingProblem } from './table';

export interface Misplaced {
  readonly problem: SettingProblem;
  /** The settings that the author tried to record there. */
  readonly fields: readonly Field[];
}

const HEADER = /^[ \t]*(\[[ \t]*(?:tools?[-.:_ ]*)?window[-_ ]?lint[ \t]*\])/gim;
const RIGHT_HEADER = /^\[\s*tool\s*\.\s*windowlint\s*\]$/;
const STRAY = /^[\uFEFF \t]*#[ \t]*(?:\[tool\.windowlint\]|\/\/\/[ \t]*(?:tool\.)?windowlint)[ \t]*$/gm;
const KEY = /^[ \t#]*([\w-]+)[ \t]*=/gm;

export function misplacedInScript(text: string, blocks: readonly Block[], hasTable: boolean): Misplaced | undefined {
  for (const { toml, content } of blocks) {
    const found = misspeltHeader(toml, content.start) ?? keysAboveHeader(toml, content.start);
    if (found) return found;
  }
  return hasTable || !text.includes('windowlint') ? undefined : outsideBlocks(text, blocks);
}

function outsideBlocks(text: string, blocks: readonly Block[]): Misplaced | undefined {
  const plain = withPlainSpaces(text);
  for (const { index, 0: line } of plain.matchAll(STRAY)) {
    const span = { start: index, end: index + line.length };
    if (blocks.some((block) => contains(block.span, span))) continue;
    const message = `These settings are not read. ${cureOfStray(text, span)}`;
    const end = plain.slice(index).search(/^[ \t]*[^#\s]/m);
    return { problem: { span, message }, fields: fieldsIn(plain.slice(index, end < 0 ? undefined : index + end)) };
  }
  return undefined;
}

function cureOfStray(text: string, { start, end }: Span): string {
  const lineAbove = lineAt(text, text.slice(0, start).trimEnd().length);
  if (hasOddSpace(text.slice(lineAbove.start, end))) return RETYPE_SPACES;
  return text.slice(start, end).includes('///')
    ? 'Start them with the lines "# /// script" and "# [tool.windowlint]".'
    : 'Put them between the lines "# /// script" and "# ///".';
}

/** Spans count from `base`. */
export function misspeltHeader(toml: string, base: number): Misplaced | undefined {
  for (const { index, 0: line, 1: header = '' } of toml.matchAll(HEADER)) {
    if (RIGHT_HEADER.test(header)) continue;
    const end = index + line.length;
    const span: Span = { start: base + end - header.length, end: base + end };
    const message = 'These settings are not read. Their table must be spelt [tool.windowlint].';
    const correction = { title: 'Change to [tool.windowlint]', edit: { ...span, text: '[tool.windowlint]' } };
    const isFree = !toml.includes('[tool.windowlint]');
    const problem = { span, message, correction: isFree ? correction : undefined };
    return { problem, fields: fieldsIn(upToHeader(toml.slice(end))) };
  }
  return undefined;
}

function keysAboveHeader(toml: string, base: number): Misplaced | undefined {
  const top = upToHeader(toml);
  const first = [...top.matchAll(KEY)].find(({ 0: line, 1: key = '' }) => !line.includes('#') && settingOf(key));
  if (!first) return undefined;
  const key = first[1] ?? '';
  const start = base + first.index + first[0].indexOf(key);
  const message = `${key} is not read here. Put it under the line "# [tool.windowlint]".`;
  return { problem: { span: { start, end: start + key.length }, message }, fields: fieldsIn(top) };
}

function upToHeader(toml: string): string {
  const header = toml.search(/^[ \t]*\[/m);
  return header < 0 ? toml : toml.slice(0, header);
}

function fieldsIn(text: string): Field[] {
  return [...text.matchAll(KEY)].flatMap(([, key = '']) => settingOf(key)?.field ?? []);
}
