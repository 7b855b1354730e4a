// JSON and TOML as Python reads them.
import { type AST, ParseError, parseTOML } from 'toml-eslint-parser';
import { constant, FALSE, NONE, TRUE, type Constant } from '../../domain/plain';

/** A date or a time is `undefined`. */
export type Data = Constant | undefined | Data[] | Map<string, Data>;

export type Format = 'JSON' | 'TOML';

/** The same few files are read at every edit, and by every task of a folder. */
const recent = new Map<string, { readonly data: Data } | undefined>();
const MAX_RECENT = 16;

/** Nothing if the text is not valid. */
export function parseAs(format: Format, text: string): { readonly data: Data } | undefined {
  const key = format + text;
  if (!recent.has(key)) {
    if (recent.size >= MAX_RECENT) recent.clear();
    recent.set(key, parse(format, text));
  }
  return recent.get(key);
}

function parse(format: Format, text: string): { readonly data: Data } | undefined {
  try {
    return { data: format === 'JSON' ? parseJson(text) : parseToml(text) };
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof ParseError || error instanceof RangeError) return undefined;
    throw error;
  }
}

const JSON_LEAF = /"(?:[^"\\]|\\.)*"?|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|NaN|-?Infinity/g;

/** JavaScript would sort keys that are numbers, and take 2.0 for 2. So each leaf goes in as a string with a tag. */
function parseJson(text: string): Data {
  const convert = (parsed: unknown): Data => {
    if (Array.isArray(parsed)) return parsed.map(convert);
    if (typeof parsed === 'object' && parsed !== null) {
      if (Object.keys(parsed).some((key) => key.startsWith('#'))) throw new SyntaxError('A key is a number.');
      return new Map(Object.entries(parsed).map(([key, value]) => [key.slice(1), convert(value)]));
    }
    if (typeof parsed !== 'string') return parsed === null ? NONE : parsed ? TRUE : FALSE;
    if (parsed.startsWith('_')) return constant(parsed.slice(1));
    return { ...constant(Number(parsed.slice(1))), type: /^#-?\d+$/.test(parsed) ? 'int' : 'float' };
  };
  const tagged = text.replaceAll(JSON_LEAF, (leaf) => (leaf.startsWith('"') ? `"_${leaf.slice(1)}` : `"#${leaf}"`));
  return convert(JSON.parse(tagged));
}

type Key = string | number;

function parseToml(text: string): Data {
  const root = new Map<string, Data>();
  for (const node of parseTOML(text, { tomlVersion: '1.1' }).body[0].body) {
    if (node.type === 'TOMLKeyValue') addPairs(root, [node]);
    else addPairs(tableAt(root, node.resolvedKey), node.body);
  }
  return root;
}

function addPairs(table: Map<string, Data>, pairs: readonly AST.TOMLKeyValue[]): Map<string, Data> {
  for (const { key, value } of pairs) {
    const path = key.keys.map((part) => (part.type === 'TOMLBare' ? part.name : part.value));
    tableAt(table, path.slice(0, -1)).set(path.at(-1)!, dataOf(value));
  }
  return table;
}

/** A number in the path is a position in an array of tables. The parser has checked that no key is used in two ways. */
function tableAt(root: Map<string, Data>, path: readonly Key[]): Map<string, Data> {
  return path.reduce<Data>((owner, key, at) => {
    const made = typeof path[at + 1] === 'number' ? [] : new Map<string, Data>();
    if (Array.isArray(owner)) return (owner[key as number] ??= made);
    const table = owner as Map<Key, Data>;
    return table.get(key) ?? table.set(key, made).get(key);
  }, root) as Map<string, Data>;
}

function dataOf(node: AST.TOMLContentNode): Data {
  if (node.type === 'TOMLArray') return node.elements.map(dataOf);
  if (node.type === 'TOMLInlineTable') return addPairs(new Map(), node.body);
  if (node.kind === 'integer' || node.kind === 'float')
    return { ...constant(node.value), type: node.kind === 'integer' ? 'int' : 'float' };
  return 'datetime' in node ? undefined : constant(node.value);
}
