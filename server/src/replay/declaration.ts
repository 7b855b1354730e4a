// Turns a measured reach into a declaration on the calls that the analysis could not read.
import { isFiniteNeed, type Needs } from '../analysis/result';
import { checkScript } from '../check/check-script';
import { declarationEdit } from '../task/edit-directives';
import { applyEdits, type Span, type TextEdit } from '../text/span';
import { formatDuration } from '../time/duration';
import { DAY, HOUR, MINUTE, SECOND } from '../time/units';
import type { Measurement, Reach } from './result';
import type { ReplayTask } from './task';

type Sides = Required<Reach>;

const REASON = 'measured, not proven';
const ROUND_UNITS = [DAY, HOUR, 15 * MINUTE, 5 * MINUTE, MINUTE, SECOND];

/**
 * What was measured is the whole script's reach, while a declaration speaks of one statement. So each candidate is
 * checked, and the first under which the script's reach covers the measured one is offered.
 */
export function declareReach(task: ReplayTask, measured: Sides): Measurement['declaration'] {
  const spans = undeclared(task.analysis.needs);
  const ofTheRest = spans.length > 0 ? reachWith(task, editsFor(task, spans, { history: 0, future: 0 })) : undefined;
  if (ofTheRest === undefined) return undefined;

  const candidate = (size: (side: keyof Sides) => number): Sides => ({
    history: roundUp(Math.max(0, size('history'))),
    future: roundUp(Math.max(0, size('future'))),
  });
  const candidates = [
    candidate((side) => measured[side] - ofTheRest[side]),
    candidate((side) => measured[side]),
    // A later shift moves the call's window from one side to the other.
    candidate((side) =>
      measured[side] > 0 ? measured[side] + ofTheRest[side === 'history' ? 'future' : 'history'] : 0,
    ),
  ];
  for (const sides of candidates) {
    const edits = editsFor(task, spans, sides);
    const reach = reachWith(task, edits);
    if (reach && reach.history >= measured.history && reach.future >= measured.future) {
      const words = `history=${formatDuration(sides.history)} future=${formatDuration(sides.future)}`;
      return { title: `Declare ${words} (${REASON})`, edits };
    }
  }
  return undefined;
}

function undeclared({ history, future }: Needs): Span[] {
  return [history, future]
    .flatMap((need) => (isFiniteNeed(need) ? [] : need.obstacles))
    .filter(({ cause }) => cause === 'unknown-window' || cause === 'data-dependent-window')
    .map(({ span }) => span);
}

/** One for each statement. */
function editsFor(task: ReplayTask, spans: readonly Span[], sides: Sides): TextEdit[] {
  const edits = spans.flatMap((span) => declarationEdit(task, span, sides, REASON) ?? []);
  return [...new Map(edits.map((edit) => [edit.start, edit])).values()];
}

/** Exact on the grid, to compare with what was measured. */
function reachWith({ text, defaults }: ReplayTask, edits: readonly TextEdit[]): Sides | undefined {
  const checked = checkScript(applyEdits(text, edits), defaults);
  if (checked.kind !== 'task') return undefined;
  const { history, future } = checked.analysis.needs;
  return isFiniteNeed(history) && isFiniteNeed(future) ? { history: history.least, future: future.least } : undefined;
}

/** As a person would state it, within a tenth: 55min is 1h. */
function roundUp(duration: number): number {
  const rounded = ROUND_UNITS.map((unit) => Math.ceil(duration / unit) * unit);
  return rounded.find((it) => it <= 1.1 * duration) ?? duration;
}
