// Config files. What a file holds is known if it can be read, and is otherwise some setting that every run has alike.
import { basename } from 'node:path';
import { formatCount } from '../../../text/count';
import { byName } from '../../domain/names';
import { constant, FALSE, NONE, numberOf, textOf } from '../../domain/plain';
import { fresh, type FunctionModel, type Model } from '../../library/family';
import type { Call } from '../../machine/call';
import type { Context } from '../../machine/context';
import { MAX_ITEMS_READ, MAX_SIZE } from '../../machine/limits';
import { method, type Native, type Value } from '../../machine/values';
import { SETTING } from '../../operations/trouble/unknown';
import { parseAs, type Data, type Format } from './formats';
import { someSetting } from './outside';
import { absolute, textOfPath } from './path-text';
import { leftByEarlierRun, noteWrite } from './state';

export const OPEN_OPTIONS = 'mode ~buffering encoding ~errors newline';

const UTF_8 = /^utf[-_]?8(?:[-_]sig)?$/i;
const AGREES_WITH_ASCII = /^(?:ascii|latin|iso|cp125|windows|mbcs|ansi)/i;

interface Contents {
  readonly name: string;
  readonly text: string;
}

export function openFile(call: Call, path: string | undefined): Value {
  const mode = call.has('mode') ? textOf(call.value('mode')) : 'r';
  if (mode === undefined || /[wax+]/.test(mode)) {
    const state = mode === undefined || /[x+]/.test(mode) ? leftByEarlierRun(call, path) : undefined;
    noteWrite(call.context, path);
    return state ?? someSetting(call);
  }
  const isBinary = mode.includes('b');
  return withContents(call, path, isBinary, (contents) => fileValue(call.context, contents, isBinary));
}

export function readWhole(call: Call, path: string | undefined, isBinary: boolean): Value {
  return withContents(call, path, isBinary, (contents) => (isBinary ? SETTING : textValue(call.context, contents)));
}

function withContents(
  call: Call,
  path: string | undefined,
  isBinary: boolean,
  use: (contents: Contents) => Value,
): Value {
  const { context } = call;
  const state = leftByEarlierRun(call, path);
  if (state) return state;
  const encoding = call.has('encoding') ? textOf(call.value('encoding')) : 'utf-8';
  if (path === undefined || encoding === undefined || (context.files.hasMoved && !absolute(context, path)))
    return someSetting(call);

  const name = basename(path);
  const found = context.resolver.readFile(path);
  const unread = (why: string, advice: string): Value => {
    noteUnread(context, name, why, advice);
    return someSetting(call);
  };
  if (found.kind !== 'text') {
    context.files.unread.set(name, found);
    return someSetting(call);
  }
  const isPlain = !/[^\t-~]/.test(found.text);
  if (/[\0\uFFFD]/.test(found.text) || !(UTF_8.test(encoding) || (isPlain && AGREES_WITH_ASCII.test(encoding))))
    return unread('is not read as UTF-8', "Save it as UTF-8, and open it with `encoding='utf-8'`.");
  if (found.text.startsWith('\uFEFF') && !isBinary && !/sig$/i.test(encoding))
    return unread('starts with a byte-order mark, which Python takes for text', "Open it with `encoding='utf-8-sig'`.");

  // It stands until a model takes the text.
  noteUnread(context, name, 'is read in a way that windowlint cannot follow', 'Use JSON, TOML or plain text.');
  const text = found.text.replace(/^\uFEFF/, '');
  return use({ name, text: call.value('newline') ? text : text.replaceAll(/\r\n?/g, '\n') });
}

function noteUnread({ files }: Context, name: string, why: string, advice: string): void {
  files.unread.set(name, { kind: 'unread', reason: `The file ${name} ${why}.`, advice });
}

function tooMany(context: Context, name: string, limit: number): Value {
  const why = `has more than the limit of ${formatCount(limit)} lines or values in one list`;
  noteUnread(context, name, why, 'Put the value in a smaller file.');
  return SETTING;
}

function textValue({ files }: Context, { name, text }: Contents): Value {
  files.unread.delete(name);
  files.names.set(text, name);
  return constant(text);
}

/** It is an iterator, so whatever takes it uses it up. Its own methods keep count, and hand it back. */
function fileValue(context: Context, { name, text }: Contents, isBinary: boolean): Native {
  const { store } = context;
  const [position, isTaken] = [store.cell<Value>(constant(0)), store.cell<Value>(FALSE)];
  const rest = (): string | undefined => {
    const at = numberOf(position.value);
    return at === undefined ? undefined : text.slice(at);
  };
  const linesLeft = (): Value[] | undefined => {
    const lines = isBinary ? undefined : rest()?.split(/(?<=\n)/, MAX_ITEMS_READ + 1);
    if (lines === undefined) return undefined;
    if (lines.length <= MAX_ITEMS_READ) return lines.flatMap((line) => (line ? constant(line) : []));
    tooMany(context, name, MAX_ITEMS_READ);
    return undefined;
  };
  const reading = (member: string, read: (left: string) => [Value, length: number]): Value =>
    method(member, undefined, (call) => {
      const left = call.args.length + call.keywords.size === 0 ? rest() : undefined;
      const [value, length] = left === undefined ? [someSetting(call), NaN] : read(left);
      store.write(position, left === undefined ? SETTING : constant(text.length - left.length + length));
      store.write(isTaken, FALSE);
      return value;
    });
  const part = (own: string): [Value, number] => [textValue(context, { name, text: own }), own.length];
  const attribute = (member: string): Value => {
    if (member === ALL_TEXT || (member === 'read' && !isBinary)) return reading(member, part);
    if (member === 'readline' && !isBinary) return reading(member, (left) => part(/^[^\n]*\n?/.exec(left)![0]));
    if (member !== 'readlines') return member === 'close' ? method(member, undefined, () => NONE) : SETTING;
    return reading(member, (left) => {
      const lines = linesLeft();
      return [lines ? context.list(lines) : SETTING, left.length];
    });
  };
  const iteration = { isTaken, reads: () => [], asMade: [] };
  return { kind: 'native', name: 'open', attribute, items: linesLeft, iteration };
}

/** `read`, for a parser, which takes bytes as it takes text. No script can spell it. */
const ALL_TEXT = 'all text';

function parsing(format: Format, takesFile: boolean): Model<FunctionModel> {
  return fresh('s|fp|f **', (call) => {
    const { context, site } = call;
    const given = call.required('s');
    if (call.rest().keywords.size > 0) return someSetting(call);
    const read = takesFile && given.kind === 'native' && given.name === 'open' && given.attribute?.(ALL_TEXT, site);
    const text = textOf(takesFile ? (read ? context.interpreter.call(read, [], { span: site.span }) : NONE) : given);
    if (text === undefined) return given.kind === 'opaque' ? given : someSetting(call);

    const parsed = parseAs(format, text);
    const name = context.files.names.get(text);
    if (parsed) return valueOf(context, name, parsed.data);
    if (name === undefined) call.refuse(`The text given to ${call.name}() is not ${format}.`, 'Correct it.');
    noteUnread(context, name!, `is not valid ${format}`, 'Correct it.');
    return someSetting(call);
  });
}

function valueOf(context: Context, file: string | undefined, data: Data): Value {
  if (data instanceof Map) {
    if (file !== undefined && data.size > MAX_SIZE) return tooMany(context, file, MAX_SIZE);
    return context.dict([...data].map(([key, item]) => [constant(key), valueOf(context, file, item)]));
  }
  if (!Array.isArray(data)) return data ?? SETTING;
  if (file !== undefined && data.length > MAX_ITEMS_READ) return tooMany(context, file, MAX_ITEMS_READ);
  return context.list(data.map((item) => valueOf(context, file, item)));
}

const open = fresh(`file ${OPEN_OPTIONS}`, (call: Call) => openFile(call, textOfPath(call.given('file'))));

export const OPEN_FILES = byName<Model<FunctionModel>>({
  'builtins: open': open,
  'io: open': open,
  'yaml: load safe_load full_load': fresh('*args **', someSetting),
  'json: load': parsing('JSON', true),
  'json: loads': parsing('JSON', false),
  ...Object.fromEntries(
    ['tomllib', 'tomli', 'toml'].flatMap((module) => [
      [`${module}: load`, parsing('TOML', true)],
      [`${module}: loads`, parsing('TOML', false)],
    ]),
  ),
});
