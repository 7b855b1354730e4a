// Turns the reasons why an output has no number into reports.
import { isReachInDoubt } from '../../advice/advise';
import { doubtAbout } from '../../advice/doubts';
import { isFiniteNeed, SIDES, type Obstacle, type SideName } from '../../analysis/result';
import { BLANK } from '../../task/directives';
import { declarationEdit } from '../../task/edit-directives';
import { type Position, positionsIn } from '../../text/lines';
import { contains } from '../../text/span';
import type { Fix, Report, Task } from '../rule';
import { settingFixes } from './fixes';
import { obstacleRewrites } from './rewrites';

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
      const need = needs[side];
      for (const obstacle of isFiniteNeed(need) ? [] : need.obstacles.filter(isWanted)) {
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
  if (found.length === 0) return [];
  const positionOf = positionsIn(task.text);
  return found.map(({ obstacle, sides }) => ({
    severity: 'warning',
    message: `${obstacle.reason} ${missingSide(task, obstacle, sides) ?? obstacle.advice}${unusedInterval(task, obstacle)}${doubt(task, obstacle, positionOf)}`,
    span: obstacle.span,
    fixes: () => [
      ...settingFixes(task, obstacle.settings),
      ...obstacleRewrites(task, obstacle),
      ...declarationFixes(task, obstacle, sides),
    ],
  }));
}

function missingSide({ directives }: Task, { kind, span }: Obstacle, sides: ReadonlySet<SideName>): string | undefined {
  const declaration = directives.declarations.find(({ statement }) => contains(statement, span));
  const missing = declaration && kind !== 'unbounded' && [...sides].find((side) => declaration[side] === undefined);
  return missing ? `The declaration leaves out the ${missing}: add ${missing}=0 if it needs none.` : undefined;
}

function unusedInterval({ settings: { mode, interval } }: Task, { settings = [] }: Obstacle): string {
  const isUnused = settings.includes('interval') && interval !== undefined && mode !== 'interval';
  return isUnused ? ' The recorded interval counts only with mode = "interval".' : '';
}

function doubt({ analysis }: Task, { span }: Obstacle, positionOf: (offset: number) => Position): string {
  const unknown = doubtAbout(analysis, span);
  if (unknown === undefined) return '';
  return ` This may be a false alarm, as windowlint cannot follow all of line ${positionOf(unknown.span.start).line}.`;
}

function comesFromBadSettings({ unreadable }: Task, { kind, settings = [] }: Obstacle): boolean {
  if (kind === 'unknown' && (unreadable.has('inputs') || unreadable.has('outputs'))) return true;
  return settings.length > 0 && (isReachInDoubt(unreadable) || unreadable.has('maxGap'));
}

function declarationFixes(task: Task, { kind, span }: Obstacle, sides: ReadonlySet<SideName>): (Fix | undefined)[] {
  const isBeingDeclared = task.directives.problems.some(
    ({ scope }) => scope.start <= span.start && span.start < scope.end,
  );
  if (kind === 'unbounded' || isBeingDeclared || task.analysis.outputs.length === 0) return [];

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
    declare('Declare how far this reaches', BLANK),
    kind === 'unknown' && sides.size === 2 ? declare('Declare that this uses each row alone', 0) : undefined,
  ];
}
