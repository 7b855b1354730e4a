// Rows that share a stamp. pandas' usual sort leaves them in an order that depends on all the other rows.
import { meetingStep } from '../../time/grid';
import { dataDependent } from '../domain/obstacles';
import { NO_REACH, union } from '../domain/reach';
import { wholeSignal, type Rows } from '../domain/rows';
import { CONSTANT, testOf, type Signal } from '../domain/signal';
import type { Timeline } from '../domain/timeline';
import { rewrite, setKeyword } from '../explain/rewrites';
import { KEYWORD, type Call } from '../machine/call';
import type { Context } from '../machine/context';
import { signalOf } from '../machine/dependence';
import { numberOf, TRUE } from '../machine/values';
import type { Rewrite } from '../result';
import { areExclusive } from './exclusive-masks';

export const UNTIED = { mayRepeat: false, orderOfTies: undefined };

/** More pieces than this are not compared mask by mask, which takes time for each pair. */
const MAX_MASKED_PIECES = 12;

export const EVERYWHERE = signalOf(TRUE);

/** The fields of the timeline that these make when they are put end to end. */
export function tiesAmong(
  context: Context,
  pieces: readonly Rows[],
  key: string,
): Pick<Timeline, 'mayRepeat' | 'isPatchwork' | 'orderOfTies' | 'kept'> {
  const areAllApart = (maskOf: (piece: Rows) => Signal): boolean =>
    pieces.every(
      (piece, at) =>
        !piece.timeline.mayRepeat &&
        pieces
          .slice(at + 1)
          .every(
            (other) =>
              neverMeet(piece.timeline, other.timeline) ||
              (pieces.length <= MAX_MASKED_PIECES && areExclusive(context, maskOf(piece), maskOf(other))),
          ),
    );
  const mayRepeat = !areAllApart(whereRowsOf);
  return {
    mayRepeat,
    isPatchwork: mayRepeat && areAllApart(whereValuesOf),
    orderOfTies: pieces.find(({ timeline }) => timeline.orderOfTies)?.timeline.orderOfTies,
    kept: { whileKey: key, where: pieces.map(whereRowsOf).reduce((a, b) => testOf('|', [a, b])) },
  };
}

/** Pieces cut at dates are taken not to overlap. */
function neverMeet(a: Timeline, b: Timeline): boolean {
  if (a.isDated && b.isDated) return true;
  return a.grid !== undefined && b.grid !== undefined && meetingStep(a.grid, b.grid) === Infinity;
}

export function whereRowsOf({ timeline: { key, kept } }: Rows): Signal {
  return kept?.whileKey === key ? kept.where : EVERYWHERE;
}

export function both(a: Signal, b: Signal): Signal {
  return a === EVERYWHERE ? b : testOf('&', [a, b]);
}

export function hasValue(signal: Signal): Signal {
  const { kept, reach } = signal;
  const test = testOf('notna', [signal]);
  return kept?.whileReach === reach ? both(test, kept.where) : test;
}

function whereValuesOf(piece: Rows): Signal {
  return both(whereRowsOf(piece), hasValue(wholeSignal(piece)));
}

/** Stamps that have been stripped of their zone go through an hour of the autumn night twice. */
function repeatsAnHour({ zone, key, minGap, clockChange }: Timeline): boolean {
  return zone === undefined && key.startsWith('moved(') && clockChange > 0 && minGap <= clockChange;
}

/** The rows after a sort. `isSkipped` says that pandas may find them in order already, and leave them alone. */
export function afterSort(call: Call, rows: Rows, isSkipped: boolean): Rows {
  const { timeline } = rows;
  const hasTies =
    (timeline.mayRepeat === true && !isSkipped) || (timeline.mayRepeat !== false && repeatsAnHour(timeline));
  if (!hasTies) return rows;
  const kind = call.text(KEYWORD, 'kind');
  if (kind === 'stable' || kind === 'mergesort') return rows;

  const reason = `${call.name}() may put rows that share a stamp in any order, which differs from run to run.`;
  const rewrites = (): Rewrite[] =>
    rewrite("Keep rows that share a stamp in order with kind='stable'", setKeyword(call, 'kind', "'stable'"));
  const obstacle = dataDependent(call.site.span, reason, "Give it `kind='stable'`.", { rewrites });
  return { ...rows, timeline: { ...timeline, orderOfTies: call.context.obstruct(NO_REACH, obstacle) } };
}

/** The signal, for an operation to which the order of the rows matters. */
export function inOrderOfTies({ orderOfTies }: Timeline, signal: Signal): Signal {
  return orderOfTies ? { ...signal, reach: union(signal.reach, orderOfTies), linear: undefined } : signal;
}

/** Of an output's rows that share a stamp, their order decides which is written. */
export function asWritten(timeline: Timeline, signal: Signal): Signal {
  return timeline.isPatchwork && signal.gaps.kind !== 'none' ? signal : inOrderOfTies(timeline, signal);
}

/** The mask of `index.duplicated()`. With `keep=False` it marks every such row, in whatever order they come. */
export function repeatedStamps(timeline: Timeline, keepsOne: boolean, serial: number): Signal {
  const mask: Signal = { ...CONSTANT, meaning: { kind: 'test', name: `duplicated ${serial}`, operands: [] } };
  return keepsOne ? inOrderOfTies(timeline, mask) : mask;
}

/** Whether the mask is `~index.duplicated()`. */
export function dropsRepeats({ meaning }: Signal): boolean {
  const [tested, wanted] = meaning?.kind === 'test' && meaning.name === '==' ? meaning.operands : [];
  return (
    tested?.meaning?.kind === 'test' &&
    tested.meaning.name.startsWith('duplicated') &&
    wanted?.meaning?.kind === 'uniform' &&
    numberOf(wanted.meaning.value) === 0
  );
}
