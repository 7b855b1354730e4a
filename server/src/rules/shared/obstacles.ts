// Turns the reasons why an output has no number into reports.
import { isReachInDoubt } from '../../advice/advise';
import { doubtAbout } from '../../advice/doubts';
import {
  isFiniteNeed,
  SIDES,
  type Obstacle,
  type OpenNeed,
  type SideName,
  obstaclesOfNeed,
} from '../../analysis/result';
import { loopAround } from '../../syntax/loops';
import { BLANK, statementAt } from '../../task/directives';
import { declarationEdit } from '../../task/edit-directives';
import { positionsIn } from '../../text/lines';
import { contains } from '../../text/span';
import type { Fix, Report, Task } from '../rule';
import { neededSoFar } from './formula-words';
import { obstacleRewrites } from './rewrites';
import { askForOtherGaps, askForSpacing, helpfulFor, isGapAskedFor, measurable, spacingFixes } from './spacing';

export interface SidedObstacle {
  readonly obstacle: Obstacle;
  readonly sides: Set<SideName>;
}

/** Each once, however many outputs it reaches. */
export function obstaclesOf({ analysis }: Task, isWanted: (obstacle: Obstacle) => boolean): SidedObstacle[] {
  // The script's needs are the worst of its outputs', so no output has an obstacle if they have none.
  if (isFiniteNeed(analysis.needs.history) && isFiniteNeed(analysis.needs.future)) return [];
  const found = new Map<string, SidedObstacle>();
  for (const needs of [analysis.needs, ...analysis.outputs]) {
    for (const side of SIDES) {
      for (const obstacle of obstaclesOfNeed(needs[side]).filter(isWanted)) {
        const key = `${obstacle.span.start} ${obstacle.span.end}`;
        if (!found.has(key)) found.set(key, { obstacle, sides: new Set() });
        found.get(key)?.sides.add(side);
      }
    }
  }
  return [...found.values()];
}

export function reportObstacles(task: Task, cause: Obstacle['cause']): Report[] {
  const { singleRow } = task.advice;
  // A window in a task that sees one row has its own rule, and code that is passed plain numbers can hide none.
  if (singleRow !== undefined && !(singleRow === 'snapshot' && cause === 'unknown-window')) return [];
  const found = obstaclesOf(task, (obstacle) => obstacle.cause === cause && !comesFromBadSettings(task, obstacle));
  if (found.length === 0 || task.analysis.outputs.length === 0) return [];
  const positionOf = positionsIn(task.text);
  const curable = curableBySettings(task);
  return found.flatMap(({ obstacle, sides }): Report | [] => {
    const { span, reason, recipes } = obstacle;
    const unknown = doubtAbout(task.analysis, span);
    const report = { severity: 'warning', span, brief: reason } as const;
    const ownFixes = (): (Fix | undefined)[] => [
      ...obstacleRewrites(task, obstacle),
      ...declarationFixes(task, obstacle, sides),
    ];
    if (task.outlook.lacking.has(obstacle)) {
      if (!curable.has(obstacle)) return [];
      const helpful = helpfulFor(task, obstacle);
      const advice = missingSide(task, obstacle, sides) ?? askForSpacing(task, helpful);
      const why = helpful.includes('max-gap') ? [reason, advice] : [advice, `In any other mode: ${reason}`];
      return measurable(
        {
          ...report,
          message: sentences(neededSoFar(task, obstacle, sides), ...why, obstacle.advice),
          cause: 'spacing',
          // What only the interval cures must lead, or max-gap would be asked for in vain.
          weight: Number(!helpful.includes('max-gap')),
          status: 'needs-setting',
          fixes: () => [...spacingFixes(task, helpful), ...ownFixes()],
        },
        isGapAskedFor(task, helpful),
      );
    }
    const isHopeless = obstacle.kind === 'unbounded' && !unknown;
    const lead =
      obstacle.kind === 'data-dependent'
        ? neededSoFar(task, obstacle, sides)
        : isHopeless
          ? noOffsetHelps(sides)
          : 'No offset can be given yet.';
    const doubt =
      unknown &&
      `This may be a false alarm, as windowlint cannot follow all of line ${positionOf(unknown.span.start).line}.`;
    return measurable(
      {
        ...report,
        message: sentences(
          lead,
          reason,
          askForOtherGaps(task, obstacle),
          missingSide(task, obstacle, sides) ?? adviceFor(obstacle),
          doubt,
        ),
        cause: `${isHopeless ? cause : 'open'} ${(loopAround(task.script, span) ?? statementAt(task.script, span.start))?.start}`,
        // What is said of the rest may follow from code that was not understood, and a cure is better than a comment.
        weight: obstacle.kind !== 'unknown' ? 0 : obstacle.advice.includes('# windowlint') ? 1 : 2,
        recipes,
        fixes: ownFixes,
      },
      singleRow === undefined && (cause === 'data-dependent-window' || cause === 'unknown-window'),
    );
  });
}

/** The user of an installed package cannot edit its lines, or put a comment on them. */
function adviceFor({ kind, span, advice }: Obstacle): string {
  const release = span.inside?.source.release;
  if (release === undefined || kind === 'unbounded') return advice;
  return sentences(
    advice.includes('# windowlint') ? undefined : advice,
    `That code is in ${release}. If you cannot change it, say how far the whole call looks back and ahead, in a comment such as \`# windowlint: history=2h future=0\`.`,
  );
}

function sentences(...parts: readonly (string | undefined)[]): string {
  return parts.filter(Boolean).join(' ');
}

/** The obstacles of each output that a setting might give a number. */
function curableBySettings({ analysis: { outputs }, outlook }: Task): Set<Obstacle> {
  const isHopeless = (need: OpenNeed): boolean =>
    need.kind === 'unbounded' && need.obstacles.some((it) => it.kind === 'unbounded' && !outlook.lacking.has(it));
  const open = outputs.map((output) =>
    SIDES.map((side) => output[side]).flatMap((need) => (isFiniteNeed(need) ? [] : need)),
  );
  return new Set(
    open.filter((needs) => !needs.some(isHopeless)).flatMap((needs) => needs.flatMap(({ obstacles }) => obstacles)),
  );
}

function noOffsetHelps(sides: ReadonlySet<SideName>): string {
  const offset = sides.size > 1 ? 'offset' : sides.has('history') ? 'start offset' : 'output hold-back';
  return `No ${offset} can make this right.`;
}

function missingSide({ directives }: Task, { kind, span }: Obstacle, sides: ReadonlySet<SideName>): string | undefined {
  const declaration = directives.declarations.find(({ statement }) => contains(statement, span));
  const missing = declaration && kind !== 'unbounded' && [...sides].find((side) => declaration[side] === undefined);
  return missing ? `Your comment leaves out the ${missing}: add \`${missing}=0\` if it needs none.` : undefined;
}

function comesFromBadSettings({ unreadable }: Task, { kind, settings = [] }: Obstacle): boolean {
  if (kind === 'unknown' && (unreadable.has('inputs') || unreadable.has('outputs'))) return true;
  return settings.length > 0 && (isReachInDoubt(unreadable) || unreadable.has('maxGap'));
}

function declarationFixes(task: Task, { kind, span }: Obstacle, sides: ReadonlySet<SideName>): (Fix | undefined)[] {
  const isBeingDeclared = task.directives.problems.some(
    ({ scope }) => scope.start <= span.start && span.start < scope.end,
  );
  if (kind === 'unbounded' || isBeingDeclared) return [];

  const declare = (title: string, value: 0 | typeof BLANK): Fix | undefined => {
    const edit = declarationEdit(task, span, Object.fromEntries([...sides].map((side) => [side, value])));
    // A declaration that is already there has not helped, and another would not.
    const isCovered = task.directives.declarations.some(
      (it) => it.span.start === edit?.start && [...sides].every((side) => it[side] !== undefined),
    );
    if (edit === undefined || isCovered) return undefined;
    const at = edit.start + edit.text.indexOf(BLANK);
    const blank = value === BLANK ? { start: at, end: at + BLANK.length } : undefined;
    return { kind: 'declaration', title, edits: [edit], blank };
  };
  return [
    declare('Add a comment that says how far this looks back and ahead', BLANK),
    kind === 'unknown' && sides.size === 2 ? declare('Add a comment that says this uses each row alone', 0) : undefined,
  ];
}
