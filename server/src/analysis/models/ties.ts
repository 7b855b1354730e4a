// Rows that share a stamp. pandas' usual sort leaves them in an order that depends on all the other rows.
import { meetingStep } from '../../time/grid';
import { KEYWORD, type Call } from '../call';
import { dataDependent } from '../domain/obstacles';
import { NO_REACH, union } from '../domain/reach';
import { wholeSignal, type Rows } from '../domain/rows';
import { CONSTANT, type Signal } from '../domain/signal';
import { covers, type Timeline } from '../domain/timeline';
import { numberOf } from '../domain/values';
import type { Rewrite } from '../result';
import { setKeyword } from './rewrites';

export const UNTIED = { mayRepeat: false, orderOfTies: undefined };

/** Whether a stamp may come twice once these are put end to end. Pieces cut at dates are taken not to overlap. */
export function mayShareStamps(pieces: readonly Timeline[]): boolean {
  const areApart = (a: Timeline, b: Timeline): boolean =>
    (a.isDated === true && b.isDated === true) ||
    (a.grid !== undefined && b.grid !== undefined && meetingStep(a.grid, b.grid) === Infinity);
  return pieces.some((piece, at) => piece.mayRepeat || pieces.slice(at + 1).some((other) => !areApart(piece, other)));
}

/** Whether no piece is known to have a value wherever another has a row, or two values at one stamp of its own. */
export function arePatches(pieces: readonly Rows[]): boolean {
  if (pieces.some(({ timeline }) => timeline.mayRepeat && !timeline.isPatchwork)) return false;
  return !pieces.some(
    (piece, at) =>
      !/^(?:data|bounded)$/.test(wholeSignal(piece).gaps.kind) &&
      pieces.some((other, otherAt) => otherAt !== at && covers(piece.timeline, other.timeline)),
  );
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
    setKeyword(call.site, "Keep rows that share a stamp in order with kind='stable'", 'kind', "'stable'");
  const obstacle = dataDependent(call.site.span, reason, "Give it kind='stable'.", { rewrites });
  return { ...rows, timeline: { ...timeline, orderOfTies: call.context.obstruct(NO_REACH, obstacle) } };
}

/** The signal, for an operation to which the order of the rows matters. */
export function inOrderOfTies({ orderOfTies }: Timeline, signal: Signal): Signal {
  return orderOfTies ? { ...signal, reach: union(signal.reach, orderOfTies), linear: undefined } : signal;
}

/** Of an output's rows that share a stamp, their order decides which is written. */
export function asWritten(timeline: Timeline, signal: Signal): Signal {
  return timeline.isPatchwork ? signal : inOrderOfTies(timeline, signal);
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
