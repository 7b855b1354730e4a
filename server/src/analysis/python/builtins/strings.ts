// Every way of building a string, since window arguments are often built.
import { DEFAULT_COLUMN } from '../../../task/settings';
import { thinnedGaps } from '../../domain/gaps';
import { byName } from '../../domain/names';
import { unknown } from '../../domain/obstacles';
import { constant, numberOf, textOf } from '../../domain/plain';
import { Signal } from '../../domain/signal';
import { roundHalfToEven } from '../../library/shared/row-functions';
import type { Call, Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { partsOf, signalOf, tablesIn } from '../../machine/dependence';
import { spell } from '../../machine/describe';
import { MAX_ITEMS_READ } from '../../machine/limits';
import { entriesOf, itemsOf, opaque, tuple, valueFor, type Value } from '../../machine/values';
import { unknownResult } from '../../operations/trouble/unknown';
import { overOptions } from '../control/branches';
import { knownItems } from '../control/loops';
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

  const [only, another] = pieces.filter((piece) => piece !== '');
  if (typeof only === 'object' && !another && only.spec === '' && isInputColumn(only.value)) return only.value;
  const texts = pieces.map((piece) => (typeof piece === 'string' ? piece : format(piece.value, piece.spec)));
  if (texts.includes(undefined))
    return unknownText(
      context,
      site,
      pieces.flatMap((piece) => (typeof piece === 'string' ? [] : piece.value)),
    );
  context.allow(texts.reduce((length, text) => length + (text?.length ?? 0), 0) >> 2);
  return constant(texts.join(''));
}

export function unknownText(context: Context, site: Site, values: readonly Value[]): Value {
  const source =
    tablesIn(values).length > 0 ||
    [...partsOf(...values)].some(
      (part) => part.kind === 'class' || (part.kind === 'instance' && part.of.style === 'plain'),
    )
      ? unknownResult(
          context,
          unknown(site.span, 'A table or an object is written out as text here, which windowlint cannot follow.'),
          values,
        )
      : tuple(values);
  // `float()` turns the text of a NaN back into one.
  const { reach, gaps } = signalOf(source);
  return { ...opaque(Signal.of({ reach, gaps: thinnedGaps(gaps) })), dimensions: 0 };
}

/** Its name is a text that the script may test, and that is not known. */
function isInputColumn(value: Value): boolean {
  return value.kind === 'opaque' && typeof value.column === 'object' && value.column.isInput === true;
}

const SPEC = /^(0?)(\d{0,2})(?:\.(\d{1,2}))?([dfgis]?)$/;

function format(value: Value, spec: string): string | undefined {
  const [, zero, width = '', digits, type] = SPEC.exec(spec) ?? [];
  // Any name will do for an input's column, so long as it is the same each time.
  if (value.kind === 'opaque' && typeof value.column === 'object' && spec === '')
    return String(value.column.known ?? DEFAULT_COLUMN);
  if (isPath(value) && spec === '') return textOfPath(value);
  if (value.kind !== 'constant' || value.isMember || type === undefined) return undefined;
  const number = numberOf(value);
  let text: string | undefined;
  if (type === 's' || type === '')
    text =
      digits === undefined
        ? spell(value) + (value.type === 'float' && Number.isSafeInteger(number) ? '.0' : '')
        : undefined;
  else if (number === undefined) text = undefined;
  else if (type === 'f') text = roundHalfToEven(number, Number(digits ?? 6)).toFixed(Number(digits ?? 6));
  else text = String(type === 'g' ? Number(number.toPrecision(Number(digits ?? 6) || 1)) : Math.trunc(number));
  return number === undefined ? text?.padEnd(Number(width)) : text?.padStart(Number(width), zero || ' ');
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
  return pieces ? joinPieces(context, site, pieces) : unknownText(context, site, [operand]);
}

function formatWithBraces(call: Call, template: string): Value {
  const { args, keywords } = call.rest();
  let next = 0;
  const pieces = fillTemplate(template, /\{\{|\}\}|\{([^{}:]*)(?::([^{}]*))?\}/g, ([whole, name, spec = '']) => {
    if (name === undefined) return whole.slice(1);
    const value = name === '' ? args[next++] : (keywords.get(name) ?? args[Number(name)]);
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
  'lower casefold': (text) => text.toLowerCase(),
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
