// What the data can make the body of a `try` raise, and whether one row then decides for the others.
import { dependsOnRows, NO_REACH, unionOf, type Reach } from '../domain/reach';
import type { Signal } from '../domain/signal';
import type { Site } from './call';
import type { Context } from './context';

export interface Failure {
  /** Absent for the script's own `raise`, which any handler is taken to catch. */
  readonly error?: 'ValueError' | 'IndexError' | 'ZeroDivisionError';
  readonly site: Site;
  /** What decides it. */
  readonly reach: Reach;
  /** Any row of the run can cause it. */
  readonly isWide: boolean;
  /** It may well be impossible, so only a handler that names its error shows that it is expected. */
  readonly isDoubtful?: boolean;
  readonly isForLackOfRows?: boolean;
}

/** The test of a branch that could not be decided. */
interface Fork {
  readonly site: Site;
  readonly reach: Reach;
  readonly whenEnoughRows?: boolean | undefined;
  readonly mask?: Signal | undefined;
}

interface Trial {
  readonly failures: Failure[];

  readonly repeats: number;
  readonly tests: number;
}

export class Raising {
  private trial: Trial | undefined;
  private repeats = 0;
  /** The undecided conditions of the branches that are running. */
  private readonly tests: Fork[] = [];

  constructor(private readonly context: Context) {}

  get isWatched(): boolean {
    return this.trial !== undefined;
  }

  /** Runs the body of a `try`, and adds to the list what may raise in it. */
  watching<T>(failures: Failure[], action: () => T): T {
    const { trial, repeats, tests } = this;
    this.trial = { failures, repeats, tests: tests.length };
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

  under<T>(condition: Fork, action: () => T): T {
    this.tests.push(condition);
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

  /** A test of the data is taken to guard what is in its arms, though one for rows guards only against their lack. */
  note(failure: Failure): void {
    const guards = ({ reach, whenEnoughRows, mask }: Fork): boolean =>
      whenEnoughRows !== undefined && mask === undefined ? failure.isForLackOfRows === true : dependsOnRows(reach);
    if (!this.tests.some(guards)) this.pass(failure);
  }

  /** One arm of a branch raises. A run that is short of rows is left to the guards on length. */
  noteBranch({ site, reach, whenEnoughRows }: Fork, raisesIfTrue: boolean): void {
    if (this.trial === undefined || reach === NO_REACH || whenEnoughRows === !raisesIfTrue) return;
    const outer = this.tests.slice(this.trial.tests).filter((test) => test.whenEnoughRows === undefined);
    const decided = unionOf([reach, ...outer.map((test) => test.reach)]);
    this.pass({ site, reach: decided, isWide: whenEnoughRows !== undefined });
  }

  /** Hands a failure to the innermost `try`. */
  pass(failure: Failure): void {
    const { trial, context } = this;
    if (trial === undefined || context.hasOneRow) return;
    const isRepeated = trial.repeats !== this.repeats;
    trial.failures.push(isRepeated ? { ...failure, isWide: true } : failure);
  }
}
