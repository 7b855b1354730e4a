// Every way of building a string, since window arguments are often built.
import { thinnedGaps } from '../../domain/gaps';
import { byName } from '../../domain/names';
import { unknown } from '../../domain/obstacles';
import { constant, numberOf, textOf, type Constant } from '../../domain/plain';
import { hasLooseType, Signal } from '../../domain/signal';
import { roundHalfToEven } from '../../library/shared/row-functions';
import { Call, type Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { partsOf, rowsOf, signalOf } from '../../machine/dependence';
import { spell } from '../../machine/describe';
import { MAX_ITEMS_READ } from '../../machine/limits';
import { entriesOf, itemsOf, opaque, tuple, valueFor, type Value } from '../../machine/values';
import { needsObject, noteFunction, noteUseOfLabel } from '../../operations/trouble/failures';
import { raisesOnFewer } from '../../operations/trouble/length-guards';
import { unknownResult } from '../../operations/trouble/unknown';
import { overOptions } from '../control/branches';
import { knownItems } from '../control/loops';
import { inherited, lineageOf } from '../evaluate/classes';
import { writtenOut } from '../evaluate/unknown-code';
import { isPath, textOfPath } from '../files/path-text';

/** Literal text, or a value with its format specification. */
export type Piece = string | { readonly value: Value; readonly spec: string };

export function joinPieces(context: Context, site: Site, pieces: readonly Piece[]): Value {
  const at = pieces.findIndex((piece) => typeof piece !== 'string' && piece.value.kind === 'choice');
  const chosen = pieces[at];
  if (typeof chosen === 'object')
    return overOptions(context, site, chosen.value, (value) =>
      joinPieces(context, site, pieces.with(at, { ...chosen, value })),
    );

  for (const piece of pieces)
    if (typeof piece !== 'string' && piece.spec !== '') noteFormat(context, site, piece.value, piece.spec);
  const texts = pieces.map((piece) => (typeof piece === 'string' ? piece : format(piece.value, piece.spec)));
  if (texts.includes(undefined)) {
    const fields = pieces.filter((piece) => typeof piece !== 'string');
    // A format for numbers writes 5 and 5.0 alike.
    const bare = fields.filter(({ spec }) => !/[defgi%]$/i.test(spec));
    return unknownText(
      context,
      site,
      fields.map(({ value }) => value),
      bare.map(({ value }) => value),
    );
  }
  context.allow(texts.reduce((length, text) => length + (text?.length ?? 0), 0) >> 2);
  return constant(texts.join(''));
}

export function unknownText(context: Context, site: Site, values: readonly Value[], bare = values): Value {
  writtenOut(context, site, values);
  const hasOwnText = (part: Value): boolean =>
    part.kind === 'instance' &&
    (part.of.style === 'plain' || ['__str__', '__repr__'].some((name) => inherited(lineageOf(part.of), name)));
  const isOpen = [...partsOf(...values)].some(
    (part) => part.kind === 'table' || part.kind === 'class' || hasOwnText(part),
  );
  const reason = 'A table or an object is written out as text here, which windowlint cannot follow.';
  const loose = unknown(
    site.span,
    'This value is written as 5 in some runs and as 5.0 in others.',
    'Fix the type first, with `astype(float)`.',
  );
  const obstacle = isOpen ? unknown(site.span, reason) : bare.map(signalOf).some(hasLooseType) ? loose : undefined;
  const source = obstacle ? unknownResult(context, obstacle, values) : tuple(values);
  // `float()` turns the text of a NaN back into one.
  const { reach, gaps } = signalOf(source);
  return { ...opaque(Signal.of({ reach, gaps: thinnedGaps(gaps) })), dimensions: 0 };
}

/** None and NaT take no format, and `%d` takes no NaN. */
function noteFormat(context: Context, site: Site, value: Value, spec: string): void {
  if (/^[^%]*[sr]$/.test(spec)) return;
  if (spec !== 'unreadable') needsObject(context, site, value);
  if (value.kind !== 'opaque') return;
  noteUseOfLabel(context, site, value);
  if (/^[^%]*[di]$/.test(spec)) noteFunction(new Call(context, 'int', site, [value], new Map()), 'builtins.int');
}

const SPEC = /^(0?)(\d{0,2})(?:\.(\d{1,2}))?([dfgis]?)$/;

function format(value: Value, spec: string): string | undefined {
  const [, zero, width = '', digits, type] = SPEC.exec(spec) ?? [];
  const known = value.kind === 'opaque' && typeof value.column === 'object' ? value.column.known : undefined;
  if (known !== undefined && spec === '') return String(known);
  if (isPath(value) && spec === '') return textOfPath(value);
  if (value.kind !== 'constant' || type === undefined) return undefined;
  if (value.text !== undefined) return value.text && spec === '' ? value.text : undefined;
  if (typeof value.value !== 'number') return spec === '' || spec === 's' ? spell(value) : undefined;
  const number = value.value;
  const text = spelledAs(value, number, type, digits === undefined ? undefined : Number(digits));
  // The two languages differ on when they use an exponent, and on where a sign goes in padding.
  const isUsual =
    number === 0 || (Math.abs(number) >= 1e-4 && Math.abs(number) < (type === 'g' ? 10 ** Number(digits ?? 6) : 1e15));
  return isUsual && (number >= 0 || zero === '') ? text?.padStart(Number(width), zero || ' ') : undefined;
}

function spelledAs(value: Constant, number: number, type: string, digits: number | undefined): string | undefined {
  if (type === 'f') return toDecimals(number, digits ?? 6);
  if (type === 'g') return String(Number(number.toPrecision((digits ?? 6) || 1)));
  if (digits !== undefined) return undefined;
  if (type === 'd' || type === 'i') return String(Math.trunc(number));
  return spell(value) + (value.type === 'float' && Number.isInteger(number) ? '.0' : '');
}

/** Python rounds the exact binary value, so 0.45 goes up, and only a true tie such as 0.25 goes to the even digit. */
export function toDecimals(number: number, places: number): string {
  const isTie = Number.isInteger(number * 2 ** (places + 1));
  return (isTie ? roundHalfToEven(number, places) : number).toFixed(places);
}

function fillTemplate(
  template: string,
  field: RegExp,
  pieceOf: (match: RegExpExecArray) => Piece | undefined,
): Piece[] | undefined {
  const pieces: Piece[] = [];
  let copied = 0;
  for (const match of template.matchAll(field)) {
    const piece = pieceOf(match);
    if (piece === undefined) return undefined;
    pieces.push(template.slice(copied, match.index), piece);
    copied = match.index + match[0].length;
  }
  return [...pieces, template.slice(copied)];
}

export function formatWithPercent(context: Context, site: Site, template: string, operand: Value): Value {
  const values = (operand.kind === 'tuple' ? operand.items : [operand]).values();
  const pieces = fillTemplate(template, /%(?:\((\w+)\))?([-+ #\d.]*.)/g, ([, name, spec = '']) => {
    if (spec === '%') return '%';
    const value = name === undefined ? values.next().value : valueFor(entriesOf(operand) ?? [], constant(name));
    return value && { value, spec };
  });
  const rows = rowsOf(operand);
  if (!pieces && rows)
    raisesOnFewer(context, site.span, rows.timeline, template.split('%').length - 1, 'The text', 'maybe');
  else if (!pieces && (operand.kind === 'tuple' || entriesOf(operand))) context.raising.noteStop(site);
  return pieces ? joinPieces(context, site, pieces) : unknownText(context, site, [operand]);
}

function formatWithBraces(call: Call, template: string): Value {
  const { args, keywords } = call.rest();
  let next = 0;
  const pieces = fillTemplate(template, /\{\{|\}\}|\{([^{}:]*)(?::([^{}]*))?\}/g, ([whole, name, spec = '']) => {
    if (name === undefined) return whole.slice(1);
    const value = name === '' ? args[next++] : (keywords.get(name) ?? args[Number(name)]);
    if (value === undefined && /^\w*$/.test(name)) call.context.raising.noteStop(call.site);
    return value && { value, spec };
  });
  return pieces
    ? joinPieces(call.context, call.site, pieces)
    : unknownText(call.context, call.site, [...args, ...keywords.values()]);
}

function strip(text: string, characters: string | undefined, name: string): string {
  const isStripped = (character: string | undefined): boolean =>
    character !== undefined && (characters?.includes(character) ?? /\s/.test(character));
  let [start, end] = [0, text.length];
  while (name !== 'rstrip' && isStripped(text[start])) start++;
  while (name !== 'lstrip' && end > start && isStripped(text[end - 1])) end--;
  return text.slice(start, end);
}

const ON_TEXT = byName<
  (text: string, args: readonly string[], name: string) => string | boolean | string[] | undefined
>({
  upper: (text) => text.toUpperCase(),
  lower: (text) => text.toLowerCase(),
  'strip lstrip rstrip': (text, [characters], name) => strip(text, characters, name),
  replace: (text, [from, to]) => (from && to !== undefined ? text.replaceAll(from, () => to) : undefined),
  removesuffix: (text, [end = '']) => (end && text.endsWith(end) ? text.slice(0, -end.length) : text),
  removeprefix: (text, [start = '']) => (text.startsWith(start) ? text.slice(start.length) : text),
  startswith: (text, [start = '']) => text.startsWith(start),
  endswith: (text, [end = '']) => text.endsWith(end),
  isdigit: (text) => /^\d+$/.test(text),
  split: (text, [separator]) => (separator ? text.split(separator) : text.split(/\s+/).filter(Boolean)),
  splitlines: (text) => (text === '' ? [] : text.replace(/(?:\r\n?|\n)$/, '').split(/\r\n?|\n/)),
});

export function callTextMethod(call: Call, text: string): Value {
  const { context, site, name } = call;
  if (name === 'format') return formatWithBraces(call, text);
  const values = call.restValues();
  const items = name === 'join' && values[0] ? knownItems(values[0]) : undefined;
  if (items)
    return joinPieces(
      context,
      site,
      items.flatMap((value, at) => [at > 0 ? text : '', { value, spec: '' }]),
    );

  const [separator, times] = [textOf(values[0]), numberOf(values[1])];
  const at = separator ? text.indexOf(separator) : -1;
  if (separator && (name === 'partition' || (name === 'split' && times === 1))) {
    const [head, tail] = (at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at + separator.length)]).map(constant);
    if (name === 'split') return context.list(at < 0 ? [head!] : [head!, tail!]);
    return tuple([head!, constant(at < 0 ? '' : separator), tail!]);
  }

  const args = values.map(textOf).filter((arg) => arg !== undefined);
  context.allow((text.length * Math.max(1, args[1]?.length ?? 0)) >> 4);
  const result = args.length === values.length ? ON_TEXT.get(name)?.(text, args, name) : undefined;
  if (result === undefined || (Array.isArray(result) && result.length > MAX_ITEMS_READ))
    return unknownText(
      context,
      site,
      values.flatMap((value) => itemsOf(value) ?? value),
    );
  return Array.isArray(result) ? context.list(result.map(constant)) : constant(result);
}
