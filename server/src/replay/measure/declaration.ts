// Turns a measured reach into a declaration on the calls that the analysis could not read.
import { isFiniteNeed, type Needs } from '../../analysis/result';
import { checkScript } from '../../check/check-script';
import { MEASURED } from '../../task/directives';
import { declarationEdit } from '../../task/edit-directives';
import { applyEdits, type Span, type TextEdit } from '../../text/span';
import { formatDuration } from '../../time/duration';
import { DAY, HOUR, MINUTE, SECOND } from '../../time/units';
import type { Measurement, Reach } from '../result';
import type { ReplayTask } from '../task/prepare-task';

type Sides = Required<Reach>;

const NOTHING: Sides = { history: 0, future: 0 };
const ROUND_UNITS = [DAY, HOUR, 15 * MINUTE, 5 * MINUTE, MINUTE, SECOND];

/**
 * What was measured is the whole script's reach, while a declaration speaks of one statement. So each candidate is
 * checked, and the first under which the script's reach covers the measured one is offered.
 */
export function declareReach(task: ReplayTask, measured: Sides): Measurement['declaration'] {
  const spans = spansToDeclare(task);
  if (spans.length === 0) return undefined;
  const [rest, withMeasured] = [NOTHING, measured].map((sides) => reachWith(task, editsFor(task, spans, sides)));
  if (!rest || !withMeasured) return undefined;

  const candidate = (size: (side: keyof Sides) => number): Sides => ({
    history: roundUp(Math.max(0, size('history'))),
    future: roundUp(Math.max(0, size('future'))),
  });
  // A window in a chain with the call can be taken off. One beside it cannot: it only hides the call's own.
  const chained = (side: keyof Sides): number => (withMeasured[side] >= measured[side] + rest[side] ? rest[side] : 0);
  // A later shift moves the call's window from one side to the other.
  const shifted = (side: keyof Sides): number => rest[side === 'history' ? 'future' : 'history'];
  const candidates = [
    candidate((side) => measured[side] - chained(side)),
    candidate((side) => measured[side] - chained(side) + shifted(side)),
    candidate((side) => measured[side] + shifted(side)),
  ];
  for (const sides of candidates) {
    const edits = editsFor(task, spans, sides);
    const reach = reachWith(task, edits);
    if (reach && reach.history >= measured.history && reach.future >= measured.future) {
      const words = `history=${formatDuration(sides.history)} future=${formatDuration(sides.future)}`;
      return { title: `Declare ${words} (${MEASURED})`, edits };
    }
  }
  return undefined;
}

/** Declaring one call can bring another to light, such as a count of rows whose spacing the first leaves open. */
function spansToDeclare(task: ReplayTask): Span[] {
  const spans = undeclared(task.analysis.needs);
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
  return [history, future]
    .flatMap((need) => (isFiniteNeed(need) ? [] : need.obstacles))
    .filter(({ cause }) => cause === 'unknown-window' || cause === 'data-dependent-window')
    .map(({ span }) => span);
}

/** One for each statement. */
function editsFor(task: ReplayTask, spans: readonly Span[], sides: Sides): TextEdit[] {
  const edits = spans.flatMap((span) => declarationEdit(task, span, sides, MEASURED) ?? []);
  return [...new Map(edits.map((edit) => [edit.start, edit])).values()];
}

function needsWith({ text, defaults }: ReplayTask, edits: readonly TextEdit[]): Needs | undefined {
  const checked = checkScript(applyEdits(text, edits), defaults);
  return checked.kind === 'task' ? checked.analysis.needs : undefined;
}

/** Exact on the grid, to compare with what was measured. */
function reachWith(task: ReplayTask, edits: readonly TextEdit[]): Sides | undefined {
  const needs = needsWith(task, edits);
  if (!needs || !isFiniteNeed(needs.history) || !isFiniteNeed(needs.future)) return undefined;
  return { history: needs.history.least, future: needs.future.least };
}

/** As a person would state it, within a tenth: 55min is 1h. */
function roundUp(duration: number): number {
  const rounded = ROUND_UNITS.map((unit) => Math.ceil(duration / unit) * unit);
  return rounded.find((it) => it <= 1.1 * duration) ?? duration;
}
