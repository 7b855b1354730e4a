// Turns a measured reach into a declaration on the calls that the analysis could not read.
import {
  isFiniteNeed,
  namesOf,
  type Need,
  type Needs,
  type Obstacle,
  type SideName,
  SIDES,
  obstaclesOfNeed,
} from '../../analysis/result';
import { checkEdited } from '../../check/check-script';
import type { Task } from '../../rules/rule';
import { AT_WORST, MEASURED, MEASURED_ON } from '../../task/directives';
import { declarationEdit } from '../../task/edit-directives';
import { rowsInWords } from '../../task/measured-rows';
import { applyEdits, type Span, type TextEdit } from '../../text/span';
import { formatDuration } from '../../time/duration';
import type { Reach } from '../result';
import { roundUp } from './spread';

type Sides = Required<Reach>;

const NOTHING: Sides = { history: 0, future: 0 };

/** What only running the script can give a number to. A count of rows gets its number from the gaps. */
export function obstaclesToMeasure(task: Task): Record<SideName, Obstacle[]> {
  const { history, future } = unmeasuredNeeds(task);
  const of = (need: Need): Obstacle[] => declarable(need).filter(({ settings }) => !settings?.includes('max-gap'));
  return { history: of(history), future: of(future) };
}

/** The task's needs without the figures of an earlier measurement, which a new one replaces. */
function unmeasuredNeeds(task: Task): Needs {
  const { text, directives, analysis } = task;
  const blanks = directives.declarations
    .filter(({ isMeasured }) => isMeasured)
    .map(({ span }) => ({ ...span, text: '#'.padEnd(span.end - span.start) }));
  return (
    (blanks.length > 0 ? checkEdited(task, applyEdits(text, blanks))?.analysis.needs : undefined) ?? analysis.needs
  );
}

/** The edits that declare `covered`, and note what the worst spell needed if that is more. */
export function declareReach(task: Task, covered: Sides, worst: Sides, hasSpells: boolean): TextEdit[] {
  const spans = spansToDeclare(task);
  const [sides, atWorst] = [covered, worst].map((measured) => sidesToDeclare(task, spans, measured, hasSpells));
  if (!sides || !atWorst) return [];
  const more = SIDES.filter((side) => atWorst[side] > sides[side]).map(
    (side) => `${formatDuration(atWorst[side])} ${AT_WORST[side]}`,
  );
  const reason = [
    MEASURED,
    ...(more.length > 0 ? [`${AT_WORST.lead} ${more.join(' and ')}`] : []),
    `${MEASURED_ON} ${rowsInWords(task.settings, namesOf(task.analysis.inputs))}`,
  ];
  return editsFor(task, spans, sides, reason.join('; '));
}

/** The rest of the script accounts for all that was measured. */
export function addsNothing(task: Task, measured: Sides): boolean {
  const sides = sidesToDeclare(task, spansToDeclare(task), measured, true);
  return sides?.history === 0 && sides.future === 0;
}

/**
 * What was measured is the whole script's reach, while a declaration speaks of one statement. So each candidate is
 * checked, and the first under which the script's reach covers the measured one is offered.
 */
function sidesToDeclare(task: Task, spans: readonly Span[], measured: Sides, hasSpells: boolean): Sides | undefined {
  if (spans.length === 0) return undefined;
  const [rest, withMeasured] = [NOTHING, measured].map((sides) => reachWith(task, editsFor(task, spans, sides)));
  if (!rest || !withMeasured) return undefined;

  // A spell's figure has been rounded already.
  const rounded = (size: number, side: keyof Sides): number =>
    hasSpells && size === measured[side] ? size : roundUp(Math.max(0, size));
  const candidate = (size: (side: keyof Sides) => number): Sides => ({
    history: rounded(size('history'), 'history'),
    future: rounded(size('future'), 'future'),
  });
  // A window in a chain with the call can be taken off. One beside it cannot: it only hides the call's own.
  // A spell is declared whole unless that window is most of it, so that the comment has the figure that was shown.
  const isKeptWhole = (side: keyof Sides): boolean => hasSpells && rest[side] < measured[side] / 2;
  const chained = (side: keyof Sides): number =>
    withMeasured[side] >= measured[side] + rest[side] && !isKeptWhole(side) ? rest[side] : 0;
  // A later shift moves the call's window from one side to the other.
  const shifted = (side: keyof Sides): number => rest[side === 'history' ? 'future' : 'history'];
  const candidates = [
    candidate((side) => measured[side] - chained(side)),
    candidate((side) => measured[side] - chained(side) + shifted(side)),
    candidate((side) => measured[side] + shifted(side)),
  ];
  return candidates.find((sides) => {
    const reach = reachWith(task, editsFor(task, spans, sides));
    return reach && reach.history >= measured.history && reach.future >= measured.future;
  });
}

/** Declaring one call can bring another to light, such as a count of rows whose spacing the first leaves open. */
function spansToDeclare(task: Task): Span[] {
  const spans = undeclared(unmeasuredNeeds(task));
  for (let known = 0; ;) {
    const edits = editsFor(task, spans, NOTHING);
    const needs = edits.length > known ? needsWith(task, edits) : undefined;
    if (!needs) return spans;
    known = edits.length;
    spans.push(...undeclared(needs).map(({ start }) => beforeEdits(start, edits)));
  }
}

/** Where an offset of the edited text was. */
function beforeEdits(offset: number, edits: readonly TextEdit[]): Span {
  let start = offset;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    if (edit.start < start) start -= edit.text.length - (edit.end - edit.start);
  }
  return { start, end: start };
}

function undeclared({ history, future }: Needs): Span[] {
  return [history, future].flatMap(declarable).map(({ span }) => span);
}

function declarable(need: Need): Obstacle[] {
  return obstaclesOfNeed(need).filter(({ cause }) => cause === 'unknown-window' || cause === 'data-dependent-window');
}

/** One for each statement. */
function editsFor(task: Task, spans: readonly Span[], sides: Sides, reason = MEASURED): TextEdit[] {
  const edits = spans.flatMap((span) => declarationEdit(task, span, sides, reason) ?? []);
  return [...new Map(edits.map((edit) => [edit.start, edit])).values()];
}

function needsWith(task: Task, edits: readonly TextEdit[]): Needs | undefined {
  return checkEdited(task, applyEdits(task.text, edits))?.analysis.needs;
}

/** Exact on the grid, to compare with what was measured. */
function reachWith(task: Task, edits: readonly TextEdit[]): Sides | undefined {
  const needs = needsWith(task, edits);
  if (!needs || !isFiniteNeed(needs.history) || !isFiniteNeed(needs.future)) return undefined;
  return { history: needs.history.least, future: needs.future.least };
}
