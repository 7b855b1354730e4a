// What the data can make the body of a `try` raise, and whether one row then decides for the others.
import { dependsOnRows, NO_REACH, unionOf, type Reach } from '../domain/reach';
import type { Signal } from '../domain/signal';
import type { Site } from './call';
import type { Context } from './context';
import { partsOf } from './dependence';
import type { Changes } from './store';
import type { Content } from './values';

export interface Failure {
  /** Absent for the script's own `raise`, and for code that is not followed. */
  readonly error?: 'ValueError' | 'IndexError' | 'KeyError' | 'ZeroDivisionError' | 'NameError';
  readonly site: Site;
  /** What decides it. */
  readonly reach: Reach;
  /** Any row of the run can cause it. */
  readonly isWide: boolean;
  /** It may well be impossible, so it only makes a number conditional, unless a handler names its very error. */
  readonly isDoubtful?: boolean;
  readonly isForLackOfRows?: boolean;
  /** What the body had written by then. */
  readonly state?: Changes | undefined;
}

/** The test of a branch that could not be decided. */
interface Fork {
  readonly reach: Reach;
  /** For a test of whether a filter left any rows: whether this is the arm for when it did. */
  readonly whenEnoughRows?: boolean | undefined;
  readonly mask?: Signal | undefined;
  /** The test is undecided only because it is not understood. */
  readonly isUnknown?: boolean | undefined;
}

interface Trial {
  readonly failures: Failure[];

  readonly repeats: number;
  readonly tests: number;
  readonly since: number;
}

export class Raising {
  private trial: Trial | undefined;
  private repeats = 0;
  /** The undecided conditions of the branches that are running. */
  private readonly tests: Fork[] = [];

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

  /** Runs the body of a `try`, and adds to the list what may raise in it. */
  watching<T>(failures: Failure[], action: () => T, since = this.context.store.tick()): T {
    const { trial, repeats, tests } = this;
    this.trial = { failures, repeats, tests: tests.length, since };
    try {
      return action();
    } finally {
      this.trial = trial;
    }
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
    const { whenEnoughRows } = test;
    this.tests.push({ ...test, whenEnoughRows: whenEnoughRows === undefined ? undefined : whenEnoughRows === holds });
    try {
      return action();
    } finally {
      this.tests.pop();
    }
  }

  /** Runs an action, and revises what it turns out may raise. */
  revising<T>(revise: (failure: Failure) => Failure, action: () => T): T {
    const failures = this.trial?.failures ?? [];
    const before = failures.length;
    const result = action();
    failures.push(...failures.splice(before).map(revise));
    return result;
  }

  /** A test of the data may well guard what is in its arms, and one for rows does guard against their lack. */
  note(failure: Failure): void {
    const isForRows = ({ whenEnoughRows, mask }: Fork): boolean => whenEnoughRows !== undefined && mask === undefined;
    if (failure.isForLackOfRows && this.tests.some(({ whenEnoughRows }) => whenEnoughRows)) return;
    const isGuarded = this.tests.some((test) => !isForRows(test) && dependsOnRows(test.reach));
    const reach = unionOf([
      failure.reach,
      ...this.testsInTrial().flatMap((test) => (isForRows(test) ? [] : test.reach)),
    ]);
    this.pass(
      isGuarded ? { site: failure.site, reach, isWide: failure.isWide, isDoubtful: true } : { ...failure, reach },
    );
  }

  /** The script raises, wherever the tests around it let it come this far. */
  noteRaise(site: Site): void {
    const tests = this.testsInTrial();
    const isWide = tests.some(({ whenEnoughRows }) => whenEnoughRows !== undefined);
    const isDoubtful = tests.some(({ whenEnoughRows }) => whenEnoughRows === false);
    this.pass({ site, reach: unionOf(tests.map(({ reach }) => reach)), isWide, isDoubtful });
  }

  /** Hands a failure to the innermost `try`. */
  pass(failure: Failure): void {
    const { trial, context } = this;
    if (trial === undefined || context.hasOneRow) return;
    if (trial.repeats !== this.repeats) {
      trial.failures.push({ ...failure, state: undefined, isWide: failure.reach !== NO_REACH });
      return;
    }
    const state = context.store.writtenSince(trial.since);
    // What the body has made is not in the journal, and a handler sees that too as it is now.
    const written = [...state.values()] as Content[];
    const made = failure.isDoubtful
      ? []
      : partsOf(...written.flatMap((one) => (one && one.kind !== 'rows' ? one : [])));
    for (const part of made) if ('cell' in part && part.cell) state.set(part.cell, part.cell.value);
    context.spend(state.size);
    trial.failures.push({ ...failure, state });
  }

  private testsInTrial(): Fork[] {
    return this.trial ? this.tests.slice(this.trial.tests) : [];
  }
}
