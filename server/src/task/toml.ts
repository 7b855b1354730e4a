// TOML as a flat list of keys with their places, whichever of its spellings of a table was used.
import { type AST, ParseError, parseTOML } from 'toml-eslint-parser';
import type { Span } from '../text/span';
import { brokenPartAt } from './toml-recovery';
import { isTable, type TomlValue } from './value-types';

export type Path = readonly string[];

export interface TomlDocument {
  /** In the order of the text. The members of an inline table follow it. */
  readonly pairs: readonly Pair[];
  readonly headers: readonly Header[];
  /** The lines that do not parse. The rest is read without them, where that can be done. */
  readonly errors: readonly TomlError[];
}

export interface Pair {
  readonly path: Path;
  /** The place of each part of the path that this pair spells itself. The earlier parts belong to its table. */
  readonly keySpans: readonly Span[];
  readonly span: Span;
  readonly valueSpan: Span;
  readonly value: TomlValue;
  readonly isInline: boolean;
}

export interface Header {
  readonly path: Path;
  readonly keySpans: readonly Span[];
  /** The key between the brackets. */
  readonly span: Span;
}

export interface TomlError {
  readonly span: Span;
  readonly message: string;
  /** The text that was passed over because of it. */
  readonly skipped: string;
}

const OPTIONS = { tomlVersion: '1.1' } as const;
const MAX_RECOVERIES = 8;
const MAX_LENGTH = 200_000;

/** A block seldom changes from one edit to the next, and the scripts of a folder have few between them. */
const recent = new Map<string, TomlDocument>();
const MAX_RECENT = 64;
const MAX_RECENT_LENGTH = 2000;

/** Every span counts from `base`. */
export function readToml(toml: string, base = 0): TomlDocument {
  if (toml.length > MAX_RECENT_LENGTH) return parse(toml, base);
  if (recent.size > MAX_RECENT) recent.clear();
  const key = `${base} ${toml}`;
  const document = recent.get(key) ?? parse(toml, base);
  recent.set(key, document);
  return document;
}

function parse(toml: string, base: number): TomlDocument {
  const errors: TomlError[] = [];
  const lost = (message?: string): TomlDocument => {
    const why =
      message === undefined ? errors.slice(0, 1) : [{ span: { start: base, end: base }, message, skipped: toml }];
    return { pairs: [], headers: [], errors: why };
  };
  if (toml.length > MAX_LENGTH) return lost(`It is longer than the limit of ${MAX_LENGTH} characters`);

  let source = toml.replace(/^\uFEFF/, ' ');
  while (errors.length < MAX_RECOVERIES) {
    try {
      return { errors, ...flatten(parseTOML(source, OPTIONS), base) };
    } catch (error) {
      if (error instanceof RangeError) return lost('It is nested too deeply');
      if (!(error instanceof ParseError)) throw error;
      const { line, end } = brokenPartAt(source, error.index, isValid);
      const skipped = source.slice(line.start, end);
      errors.push({ span: { start: base + line.start, end: base + line.end }, message: error.message, skipped });
      source = source.slice(0, line.start) + skipped.replaceAll(/[^\r\n]/g, ' ') + source.slice(end);
    }
  }
  return lost();
}

export function isWithin(path: Path, table: Path): boolean {
  return table.every((key, index) => path[index] === key);
}

export function isSamePath(a: Path, b: Path): boolean {
  return a.length === b.length && isWithin(a, b);
}

export function formatKey(path: Path): string {
  return path.map((key) => (/^[\w-]+$/.test(key) ? key : formatValue(key))).join('.');
}

export function formatValue(value: TomlValue): string {
  if (isTable(value)) {
    const members = [...value].map(([key, member]) => `${formatKey([key])} = ${formatValue(member)}`);
    return members.length === 0 ? '{}' : `{ ${members.join(', ')} }`;
  }
  if (typeof value === 'object') return `[${value.map(formatValue).join(', ')}]`;
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  // JSON leaves these raw, but TOML forbids the first and editors break lines at the others.
  return JSON.stringify(value).replaceAll(/[\x7F\u2028\u2029]/g, escape);
}

function isValid(toml: string): boolean {
  try {
    parseTOML(toml, OPTIONS);
    return true;
  } catch {
    return false;
  }
}

function flatten(program: AST.TOMLProgram, base: number): Pick<TomlDocument, 'pairs' | 'headers'> {
  const pairs: Pair[] = [];
  const headers: Header[] = [];
  const spanOf = ({ range }: AST.TOMLNode): Span => ({ start: base + range[0], end: base + range[1] });
  const addPair = (node: AST.TOMLKeyValue, table: Path): void => {
    const path = [...table, ...pathOf(node.key)];
    pairs.push({
      path,
      keySpans: node.key.keys.map(spanOf),
      span: spanOf(node),
      valueSpan: spanOf(node.value),
      value: valueOf(node.value),
      isInline: node.parent.type === 'TOMLInlineTable',
    });
    if (node.value.type === 'TOMLInlineTable') for (const member of node.value.body) addPair(member, path);
  };
  for (const node of program.body[0].body) {
    if (node.type === 'TOMLKeyValue') {
      addPair(node, []);
    } else {
      const path = node.resolvedKey.map(String);
      headers.push({ path, keySpans: node.key.keys.map(spanOf), span: spanOf(node.key) });
      for (const pair of node.body) addPair(pair, path);
    }
  }
  return { pairs, headers };
}

function pathOf({ keys }: AST.TOMLKey): string[] {
  return keys.map((key) => (key.type === 'TOMLBare' ? key.name : key.value));
}

function valueOf(node: AST.TOMLContentNode): TomlValue {
  if (node.type === 'TOMLArray') return node.elements.map(valueOf);
  if (node.type === 'TOMLValue') return 'datetime' in node ? node.datetime : node.value;
  return new Map(node.body.map(({ key, value }) => [pathOf(key).join('.'), valueOf(value)]));
}
