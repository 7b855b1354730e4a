// A run's first rows are not those of a longer run. Nothing is written for them, but a decaying filter starts from them.
import { eitherGaps, NO_GAPS, withEdge } from '../../domain/gaps';
import { rangeOf } from '../../domain/range';
import { dependsOnRows, NO_REACH, withRisks, type Reach } from '../../domain/reach';
import { CONSTANT, mayBeBlank, type Signal, type Smoothing } from '../../domain/signal';
import { isMask, partsIn, type Formula } from '../../domain/term';
import type { Timeline } from '../../domain/timeline';
import type { Call } from '../../machine/call';
import { rowsOf, signalOf } from '../../machine/dependence';
import type { Value } from '../../machine/values';
import { raisesOnRows } from '../trouble/length-guards';

/** A made-up 0 beside a totaliser's reading can be this many times its change from row to row. */
export const ANY_JUMP = 1e9;
/** For an edge that is not known to hold one. */
export const POSSIBLE_JUMP = ANY_JUMP / 10;
/** A made-up 0 beside such a change is taken to be no more than this many times the change's own swing. */
export const JUMP_IN_CHANGES = 100;

export const WITH_JUMP: Reach = { ...NO_REACH, jump: ANY_JUMP };
export const WITH_BLANK_EDGE: Reach = { ...NO_REACH, jumpIfFilled: POSSIBLE_JUMP };
export const WITH_PADDING: Reach = { ...NO_REACH, jump: POSSIBLE_JUMP };

/** The signal once this value fills the rows at an edge. Nothing is written there, but a blank can spoil the rows after it. */
export function filledAtEdge(signal: Signal, fill: Signal): Signal {
  const blank = dependsOnRows(fill.reach) ? 'some runs' : 'every run';
  const gaps = eitherGaps(signal.gaps, withEdge(NO_GAPS, mayBeBlank(fill) ? blank : fill.gaps.atEdge));
  return signal.needing(withRisks(NO_REACH, fill.reach.risks), { gaps });
}

/** For a step that raises on any blank. One that every run has would also stop a run over all the data. */
export function raisesOnEdgeBlanks({ context, site, name }: Call, ...values: readonly Value[]): void {
  // In a loop the same mark stands for a slice that may be empty.
  const blank = values.find((value) => signalOf(value).gaps.atEdge === 'some runs' && (rowsOf(value) ?? !context.loop));
  const timeline = rowsOf(blank)?.timeline ?? context.input;
  if (blank === undefined || timeline.isUnsure) return;
  const reason = `${name}() can stop with an error on a blank, and the first or last rows of some runs are blank here.`;
  const lack = { reason, advice: 'Drop the blank rows before this step, or fill them with a number.' };
  raisesOnRows(context, site, timeline, CONSTANT, { error: 'ValueError', lack });
}

/** The term of what a window gives. */
export function ofWindow(): Formula {
  return { op: 'window', operands: [] };
}

/** The mark of a weighted mean that shares its memory with no later one. */
export function unchained({ id, descending }: Timeline): Smoothing {
  return { among: id, descending, kept: [], rows: 0, blank: 0 };
}

/** Nothing can have filled the blanks that a window has left at the edge. */
function isAsItWas({ reach, smoothing, term }: Signal, depth = 6): boolean {
  if (reach.jumpIfFilled <= JUMP_IN_CHANGES || smoothing || term?.op === 'window' || term?.op === 'lag') return true;
  const keepsBlanks = /^(?:same|abs|[-+*/]|\*\*)$/.test(term?.op ?? '');
  return keepsBlanks && depth > 0 && term!.operands.every((operand) => isAsItWas(operand, depth - 1));
}

/** How many times its usual swing a value at the edge of a run can be off. */
export function jumpOf(signal: Signal): number {
  const { reach, gaps, term } = signal;
  if (reach.jump === 1 && reach.jumpIfFilled === 1) return 1;
  const [converted] = term?.op === 'cast' ? term.operands : [];
  if (isMask(converted ?? signal)) return 1;
  const choices = [...partsIn(signal)].flatMap((part) => (part.term?.op === 'choice' ? [part.term.operands] : []));
  // A change that has been put beside other values may have been filled with those.
  const isChange = (part: Signal): boolean => !dependsOnRows(part.reach) || Boolean(rangeOf(part).isChange);
  const isMixed =
    reach.jumpIfFilled === JUMP_IN_CHANGES && ![signal, ...choices.flatMap(([, ...arms]) => arms)].every(isChange);
  if (isMixed) return Math.max(reach.jump, POSSIBLE_JUMP);
  return gaps.atEdge && choices.length === 0 && isAsItWas(signal)
    ? reach.jump
    : Math.max(reach.jump, reach.jumpIfFilled);
}
