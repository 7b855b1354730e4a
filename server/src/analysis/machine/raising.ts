// What the data can make the script raise, and whether one row then decides for the others.
import { coversRows, ensuresRows, type RowsAsked, type RowsNeeded } from '../domain/counts';
import { dataDependent, unknown } from '../domain/obstacles';
import { FALSE, TRUE } from '../domain/plain';
import { dependsOnRows, NO_REACH, obstaclesOf, OWN_ROW, stepsOf, unionOf, type Reach } from '../domain/reach';
import type { RowSet } from '../domain/row-set';
import type { Signal } from '../domain/signal';
import { negatedIn, partsIn, truthWhen, valuesToTry } from '../domain/term';
import type { Timeline } from '../domain/timeline';
import type { Step } from '../result';
import type { Site } from './call';
import type { Context } from './context';
import { partsOf } from './dependence';
import type { LengthGuard } from './running';
import type { Cell } from './store';
import { undecidedCell, type Content, type Value } from './values';

/** Any other error may be one of these under another name, as pandas' own often are. */
export const ERRORS = [
  'ValueError',
  'IndexError',
  'KeyError',
  'ZeroDivisionError',
  'OverflowError',
  'NameError',
  'TypeError',
] as const;

export interface Failure {
  /** Absent for the script's own `raise`, and for code that is not followed. */
  readonly error?: (typeof ERRORS)[number] | undefined;
  readonly site: Site;
  /** What decides it. */
  readonly reach: Reach;
  /** Any row of the run can cause it. */
  readonly isWide: boolean;
  /** It may well be impossible, so it only makes a number conditional, unless a handler names its very error. */
  readonly isDoubtful?: boolean;
  /** A short or quiet run raises, though one over all the data would not. */
  readonly lack?: Lack | undefined;
}

/** What a step needs in order not to raise. */
export interface Lack {
  /** So many of these rows. */
  readonly rows?: RowsNeeded | undefined;
  /** For a lack of anything else: whether a test is sure to go the other way then. */
  readonly isRuledOut?: ((test: Signal, holds: boolean) => boolean) | undefined;
  /** What it takes for every run to have it. Without this, the data decides. */
  readonly guard?: LengthGuard | undefined;
  /** It raises only in a run that has none of these. */
  readonly noneOf?: RowSet | undefined;
  /** What goes wrong and what to do, as whole sentences. */
  readonly reason?: string;
  readonly advice?: string;
}

/** The test of a branch that could not be decided. */
interface Fork extends RowsAsked {
  readonly reach: Reach;
  readonly test?: Signal | undefined;
  /** The test is undecided only because it is not understood. */
  readonly isUnknown?: boolean | undefined;
  /** Only a loop's rows at an edge take this arm. */
  readonly isForEdge?: boolean;
}

interface Arm extends Fork {
  readonly holds: boolean;
}

/** What the body of a `try` may raise, and each value that a cell has held at a point where it might. */
export interface Watch {
  readonly failures: Failure[];
  readonly states: Map<Cell<unknown>, Set<unknown>>;
  readonly since: number;
}

interface Trial extends Watch {
  readonly repeats: number;
  readonly tests: number;
  readonly outer: Trial | undefined;
}

const LACKING = {
  reason:
    'This stops with an error if a reading that it needs is missing or blank, as it can be in a short run, or at the start or end of any run.',
  advice: 'Test for those rows first, or drop the blank ones.',
};
const ON_PURPOSE = {
  reason: 'This can stop one run and not another, since its test depends on which rows the run reads.',
  advice: 'Print a warning instead, or blank the rows that fail the test, and let the run go on.',
};
const IN_SOME_RUNS = {
  reason: 'This stops with an error in some runs, depending on which rows the run reads.',
  advice: 'Give it what it needs in every case of the test before it.',
};
const IF_NEVER = 'If it never happens, add the comment `# windowlint: history=0` here.';

export class Raising {
  private trial: Trial | undefined;
  private repeats = 0;
  private handlers = 0;
  /** True from a look-up that is sure to raise until a handler takes over. A branch takes it back, as it does any write. */
  private readonly failed: Cell<Value> = { value: FALSE, born: 0 };
  /** The undecided conditions of the branches that are running. */
  private readonly tests: Arm[] = [];
  private readonly examined = new Set<Step>();

  /** How many times the script's own code has been seen to raise or to exit. */
  raised = 0;

  /** What no `try` catches, and only some runs raise. */
  readonly uncaught: Failure[] = [];

  /** Whether the script has told numpy to raise where it would give NaN, which it may do in the body of the `try`. */
  isStrict = false;

  constructor(private readonly context: Context) {}

  get isWatched(): boolean {
    return this.trial !== undefined;
  }

  /** Whether what is running may never run at all, behind a test that is not understood. */
  get isInDoubt(): boolean {
    return this.tests.some(({ isUnknown }) => isUnknown);
  }

  get isUnderTestOfData(): boolean {
    return this.tests.some(isOfData);
  }

  /** How a test has come out, if a branch around the running code has made it. */
  verdictOn(asked: Signal): boolean | undefined {
    const holds = (test: Signal | undefined, verdict: boolean): boolean | undefined =>
      test && (test === asked ? verdict : holds(negatedIn(test), !verdict));
    return this.tests.map((arm) => holds(arm.test, arm.holds)).find((verdict) => verdict !== undefined);
  }

  isUnder(isSuch: (test: Arm) => boolean): boolean {
    return this.tests.some(isSuch);
  }

  /** Runs the body of a `try`, and adds to the list what may raise in it. */
  watching<T>(watch: Watch, action: () => T): T {
    const { trial, repeats, tests } = this;
    this.trial = { ...watch, repeats, tests: tests.length, outer: trial };
    try {
      return action();
    } finally {
      this.trial = trial;
    }
  }

  get hasFailed(): boolean {
    return this.failed.value === TRUE;
  }

  /** Outside a `try` statement there is no other way to go, so the script is left to run on with an unknown value. */
  get hasOtherWay(): boolean {
    return this.isWatched || this.handlers > 0;
  }

  /** What is running raises, whatever the data, so the rest of its statement does not count. */
  fail(site: Site): void {
    this.noteStop(site);
    if (this.hasOtherWay) this.context.store.write(this.failed, TRUE);
  }

  /** A step raises whenever it is reached. That matters if a run over all the data might not reach it. */
  noteStop(site: Site): void {
    if (this.hasOtherWay) return this.noteRaise(site);
    this.raised++;
    const arm = this.tests.findLast(maySuitOnlySomeRuns);
    if (arm && [...stepsOf(arm.reach)].some((step) => !this.examined.has(step)))
      this.letThrough({ site, reach: NO_REACH, isWide: true, isDoubtful: true, lack: IN_SOME_RUNS });
  }

  /** The script asks which of several values it has, in a way that is not followed. It is then taken to use only one that suits. */
  examine(value: Value): void {
    const chosen = undecidedCell(value)?.value ?? value;
    if (chosen.kind === 'choice') for (const step of stepsOf(chosen.condition)) this.examined.add(step);
  }

  /** A step uses a variable or a member that has a value only if a test of this reach gave it one. */
  noteUnbound(site: Site, name: string, doubt: Reach, error?: Failure['error']): void {
    const reason = `Only some runs give \`${name}\` a value, and this line stops any other with an error.`;
    const lack = isOfManyRows(doubt) ? { reason, advice: 'Give it a value first.' } : undefined;
    this.pass({ error, site, reach: doubt, isWide: false, isDoubtful: true, lack });
  }

  recover(): void {
    if (this.failed.value !== FALSE) this.context.store.write(this.failed, FALSE);
  }

  /** Runs a `finally` block, after which an error goes on its way. */
  despiteFailure<T>(action: () => T): T {
    const { hasFailed } = this;
    if (hasFailed) this.recover();
    const result = action();
    if (!hasFailed) return result;
    this.checkpoint();
    this.context.store.write(this.failed, TRUE);
    return result;
  }

  handling<T>(action: () => T): T {
    this.recover();
    this.handlers++;
    try {
      return action();
    } finally {
      this.handlers--;
    }
  }

  /** Runs code whose failures are of no interest to a handler. */
  unwatched<T>(action: () => T): T {
    const { trial } = this;
    const before = this.uncaught.length;
    this.trial = undefined;
    try {
      return action();
    } finally {
      this.trial = trial;
      if (trial) this.uncaught.length = before;
    }
  }

  /** A handler may start from here, with the objects which the body itself has made as they are now. */
  checkpoint(): void {
    if (this.hasFailed) return;
    const { store } = this.context;
    for (let { trial } = this; trial?.repeats === this.repeats; trial = trial.outer) {
      const state = store.writtenSince(trial.since);
      const written = ([...state.values()] as Content[]).flatMap((one) => (one && one.kind !== 'rows' ? one : []));
      for (const part of partsOf(...written)) if ('cell' in part) state.set(part.cell, part.cell.value);
      this.context.spend(state.size >> 3);
      for (const [cell, value] of state) trial.states.set(cell, (trial.states.get(cell) ?? new Set()).add(value));
    }
  }

  get isInArmForEdge(): boolean {
    return this.tests.some(({ isForEdge }) => isForEdge);
  }

  /** Runs code that is repeated for each row, window or group. */
  repeating<T>(action: () => T): T {
    this.repeats++;
    try {
      return action();
    } finally {
      this.repeats--;
    }
  }

  under<T>(test: Fork, holds: boolean, action: () => T): T {
    this.tests.push({ ...test, holds });
    try {
      return action();
    } finally {
      this.tests.pop();
    }
  }

  /** Runs an action, and revises what it turns out may raise. */
  revising<T>(revise: (failure: Failure) => Failure, action: () => T): T {
    const failures = this.trial?.failures ?? this.uncaught;
    const before = failures.length;
    const result = action();
    failures.push(...failures.splice(before).map(revise));
    return result;
  }

  /** Once every run has what the guard asks for, the step raises in none, so no handler need hear of it. */
  require(guard: LengthGuard, lack?: Lack): void {
    this.uncaught.push({ site: guard.step, reach: NO_REACH, isWide: true, lack: { ...lack, guard } });
  }

  /** Runs the arm that a test of the length leaves to runs with these rows. */
  givenRows<T>(given: readonly RowsNeeded[], action: () => T): T {
    const isMet = ({ lack }: Failure): boolean => given.some((rows) => lack?.rows && coversRows(rows, lack.rows));
    return this.revising((failure) => (isMet(failure) ? { ...failure, lack: undefined } : failure), action);
  }

  note(failure: Failure): void {
    const { lack } = failure;
    const rulesOut = ({ test, holds }: Arm): boolean =>
      lack?.rows
        ? ensuresRows(test, holds, lack.rows.of, lack.rows.least)
        : test !== undefined && lack?.isRuledOut?.(test, holds) === true;
    if (this.tests.some(rulesOut)) return;
    const isOfValues = (arm: Arm): boolean => isOfData(arm) && (arm.rows === undefined || arm.mask !== undefined);
    const reach = unionOf([failure.reach, ...this.testsInTrial().flatMap((arm) => (isOfValues(arm) ? arm.reach : []))]);
    const { site, isWide } = failure;
    this.pass(this.tests.some(isOfValues) ? { site, reach, isWide, lack, isDoubtful: true } : { ...failure, reach });
  }

  /** The script raises, wherever the tests around it let it come this far. */
  noteRaise(site: Site): void {
    this.raised++;
    const tests = this.testsInTrial();
    this.context.loop?.raises(site, unionOf(tests.map((test) => test.reach)));
    const withoutRows = tests.find(({ whenEnoughRows, holds }) => whenEnoughRows === !holds);
    this.pass({
      site,
      reach: unionOf(tests.map((test) => test.reach)),
      isWide: tests.some(({ rows }) => rows !== undefined),
      isDoubtful: withoutRows !== undefined,
      lack: tests.some((arm) => maySuitOnlySomeRuns(arm) || this.seesEdge(arm))
        ? { ...ON_PURPOSE, noneOf: withoutRows?.rows }
        : undefined,
    });
  }

  /** Hands a failure to the innermost `try`. */
  pass(failure: Failure): void {
    const { trial, context } = this;
    if (context.hasOneRow) return;
    if (trial === undefined) return this.letThrough(failure);
    const isRepeated = trial.repeats !== this.repeats;
    trial.failures.push(
      isRepeated ? { ...failure, isWide: failure.reach !== NO_REACH || context.loop?.atEdge !== undefined } : failure,
    );
    if (!failure.isDoubtful) this.checkpoint();
  }

  /** A run that raises writes nothing. That matters only if one run over all the data would have got past. */
  letThrough(failure: Failure): void {
    const { lack, site, isDoubtful } = failure;
    if (lack === undefined) return;
    // A step that only may raise does not put the script beyond help.
    const own =
      lack.guard && obstaclesOf(lack.guard.reach).every(({ kind }) => kind !== 'unbounded') ? lack.guard : undefined;
    this.uncaught.push({
      ...failure,
      lack: { ...lack, guard: own ?? this.noGuard(site, lack, isDoubtful || lack.guard !== undefined) },
    });
  }

  private noGuard(
    { span }: Site,
    { reason = LACKING.reason, advice = LACKING.advice }: Lack,
    isDoubtful?: boolean,
  ): LengthGuard {
    const whole = `${reason} That run then writes nothing, so its values go missing.`;
    const obstacle = (isDoubtful ? unknown : dataDependent)(span, whole, `${advice} ${IF_NEVER}`);
    const step = { span, label: '', effect: '' };
    return { step, reach: this.context.extend(OWN_ROW, { history: obstacle, future: 0 }, step), isLastResort: true };
  }

  /** It tests a run's first row or, row by row, a window that is cut short there. A loop over rows knows which it skips. */
  private seesEdge({ reach }: Arm): boolean {
    const { loop, isRepeating } = this.context;
    const isOfFirstRow = obstaclesOf(reach).some(({ cause }) => cause === 'unbounded-history');
    return !loop && (isOfFirstRow || (isRepeating && reach.history.span + reach.future.span > 0));
  }

  private testsInTrial(): Arm[] {
    return this.tests.slice(this.trial?.tests ?? 0);
  }
}

function isOfData({ reach, test }: Fork): boolean {
  return dependsOnRows(reach) || test?.meaning?.kind === 'clock';
}

/** It is made of all the rows of a run or of a bin, so it is another value where a run reads only some of them. */
export function isOfManyRows(reach: Reach): boolean {
  const isOfBin = reach.future.edge !== undefined || reach.history.edge !== undefined;
  return isOfBin || isOfWholeRun(reach);
}

export function isOfWholeRun(reach: Reach): boolean {
  return obstaclesOf(reach).some(({ cause }) => cause === 'whole-frame-statistic');
}

function maySuitOnlySomeRuns({ reach, test, holds }: Arm): boolean {
  return isOfManyRows(reach) && !(test && goesOnHolding(test, holds));
}

/** More rows cannot turn the test from `holds`, so a run over all the data takes that arm if any run does. */
function goesOnHolding(test: Signal, holds: boolean): boolean {
  const { op, operands = [] } = test.term ?? {};
  const negated = negatedIn(test);
  if (negated) return goesOnHolding(negated, !holds);
  if (op === '&' || op === '|') return operands.every((operand) => goesOnHolding(operand, holds));
  const values = valuesToTry([test]).toSorted((a, b) => a - b);
  const holdsFromSomeValueOn = (part: Signal, inTurn: readonly number[]): boolean => {
    const truths = inTurn.map((value) => truthWhen(test, part, value));
    return truths.every((truth, at) => truth === holds || (truth === !holds && truths[at - 1] !== holds));
  };
  const grows = ({ term }: Signal): boolean =>
    term?.op === 'max' ||
    (term?.among !== undefined && !term.among.bins && term.operands.every((mask) => isFalseAtEdges(mask, term.among)));
  return [...partsIn(test)].some((part) =>
    part.term?.op === 'min'
      ? holdsFromSomeValueOn(part, values.toReversed())
      : grows(part) &&
        holdsFromSomeValueOn(
          part,
          values.filter((value) => value >= 0 || part.term?.op === 'max'),
        ),
  );
}

/** No row passes the mask merely for being at the edge of what a run reads, as one does `diff().fillna(99) > 10`. */
function isFalseAtEdges(mask: Signal, among: Timeline | undefined): boolean {
  const origin = among?.id.origin;
  const afterDropna = origin?.kind === 'subset' && origin.where?.meaning?.kind === 'uniform' && origin.where;
  if (afterDropna && afterDropna.reach.lineage === mask.reach.lineage) return true;
  const isBlankThere = (part: Signal): boolean =>
    part.gaps.atEdge === 'every run' && truthWhen(mask, part, NaN) === false;
  return mask.reach.lineage === undefined || [...partsIn(mask)].some(isBlankThere);
}
