import type { ParsedScript } from '../../syntax/parse';
import type { CallNode, ParseNode } from '../../syntax/tree';
import { DEFAULT_TOLERANCE, type TaskSettings } from '../../task/settings';
import { versionsOf, type PandasVersion } from '../../time/pandas-version';
import { unknown } from '../domain/obstacles';
import { union, type Reach, type Window } from '../domain/reach';
import type { Rows } from '../domain/rows';
import { inputTimeline, type Timeline } from '../domain/timeline';
import type { Declaration, FrequencyProblem, Obstacle, Place, SideName, Step } from '../result';
import type { Resolver } from '../sources';
import type { Site } from './call';
import { Declarations } from './declarations';
import type { Hindsight } from './hindsight';
import { LimitReached, MAX_DEPTH, MAX_MODULE_STEPS, MAX_SIZE, MAX_STEPS, STEPS_PER_CHARACTER } from './limits';
import { Modules } from './modules';
import { OpenedFiles } from './opened-files';
import { Places } from './places';
import { Raising } from './raising';
import type { LengthGuard, Loop, Script } from './running';
import type { Scope } from './scope';
import { StampUses } from './stamp-uses';
import { Store } from './store';
import { entries, tuple, type Dict, type Entry, type List, type Table, type Value } from './values';

/** What a model may ask of the interpreter. */
export interface Interpreter {
  call(callee: Value, args: readonly Value[], site: Site, keywords?: ReadonlyMap<string, Value>): Value;
  attribute(value: Value, name: string, site: Site): Value;
  /** Writes into all of an array, as `target[:] = value` does. */
  overwrite(target: Value, value: Value, site: Site): void;
  /** Evaluates the text as `DataFrame.eval` does. */
  evaluateFormula(formula: string, column: (name: string) => Value | undefined, site: Site): Value | undefined;
  /** Runs an action that pandas would repeat for each row or window, so what it writes is carried state. */
  repeatedly(site: Site, action: () => Value): Value;
}

export interface WindowRecord {
  readonly own: Window;
  running: Reach;
}

/** The state of one analysis, shared by the interpreter and the models. */
export class Context {
  readonly store = new Store();
  readonly script: Script;
  readonly places: Places;
  readonly input: Timeline;
  readonly tolerance: number;
  /** A Snapshot run gets one row, so the first and the last are that row. */
  readonly hasOneRow: boolean;
  readonly versions: readonly PandasVersion[];
  readonly problems = new Map<string, FrequencyProblem>();
  readonly stampUses = new StampUses();
  /** The title of the rewrite that would suit each run of a call, if one would. */
  readonly proposals = new Map<CallNode, Set<string | undefined>>();
  readonly files: OpenedFiles;
  readonly modules: Modules;
  readonly resolver: Resolver;
  readonly countObstacles = new Set<Obstacle>();
  readonly declarations: Declarations;

  windows = new Map<Step, WindowRecord>();
  /** The innermost loop over rows that is running. */
  loop: Loop | undefined;
  /** A function is running that pandas calls for each row, window or group. */
  isRepeating = false;
  /** The scope of the latest call expression, where `DataFrame.eval` finds its `@` names. */
  scope: Scope | undefined;
  /** What is being evaluated, for the message if a limit is reached. */
  current: Place = { start: 0, end: 0 };
  /** How many comparisons of a length have been decided by taking the branch for enough rows. */
  lengthGuards = 0;
  /** The rows that the script expects each run to have. */
  readonly guards: LengthGuard[] = [];
  /** The script's functions that unknown code is being taken to call. */
  readonly callbacks = new Set<ParseNode>();
  readonly raising: Raising = new Raising(this);

  /** Code that is not understood has been given data, which it may keep for any later call. */
  hasLeaked = false;
  /** The data has decided a level of logging, which any logger may inherit. */
  isLogLevelOfData = false;
  usesInputsAsNumbers = false;
  usesInputsAsTables = false;

  private maxSteps: number;
  private steps = 0;
  private depth = 0;

  constructor(
    parsed: ParsedScript,
    readonly settings: TaskSettings,
    declarations: readonly Declaration[],
    resolver: Resolver,
    known: Hindsight,
    readonly interpreter: Interpreter,
    scriptOf: (context: Context) => Script,
  ) {
    this.files = new OpenedFiles(known);
    this.modules = new Modules(known);
    this.resolver = this.files.through(resolver);
    this.input = inputTimeline(settings);
    this.places = new Places(parsed);
    this.hasOneRow = settings.mode === 'snapshot';
    this.maxSteps = MAX_STEPS + STEPS_PER_CHARACTER * parsed.text.length;
    this.tolerance = settings.tolerance ?? DEFAULT_TOLERANCE;
    this.versions = versionsOf(settings.pandas);
    this.declarations = new Declarations(declarations, settings, this.places);
    this.script = scriptOf(this);
  }

  siteOf(node: ParseNode): Site {
    return { span: this.places.of(node) };
  }

  spend(steps = 1): void {
    this.steps += steps;
    if (this.steps > this.maxSteps) throw new LimitReached('The script takes too many steps to follow.');
  }

  /** Call it before making a string or a list of this size. */
  allow(size: number): void {
    if (size > MAX_SIZE) throw new LimitReached(`The script builds a string or a list of over ${MAX_SIZE} items.`);
    this.spend(size >> 4);
  }

  nested<T>(action: () => T): T {
    if (this.depth >= MAX_DEPTH) throw new LimitReached(`Calls and branches nest over ${MAX_DEPTH} deep.`);
    this.depth++;
    try {
      return action();
    } finally {
      this.depth--;
    }
  }

  /** Runs the body of a loop over rows or, with none, a function that pandas calls for each row, window or group. */
  repeating<T>(loop: Loop | undefined, action: () => T): T {
    const { loop: outer, isRepeating } = this;
    this.loop = loop;
    this.isRepeating ||= loop === undefined;
    try {
      return this.raising.repeating(action);
    } finally {
      this.loop = outer;
      this.isRepeating = isRepeating;
    }
  }

  table(rows: Rows): Table {
    this.allow(rows.columns.length);
    this.spend(2 + (rows.columns.length >> 2));
    this.stampUses.noteTable(rows);
    return { kind: 'table', cell: this.store.cell(rows) };
  }

  list(items: readonly Value[]): List {
    this.allow(items.length);
    return { kind: 'list', cell: this.store.cell<Value>(tuple(items)) };
  }

  dict(pairs: readonly Entry[]): Dict {
    this.allow(pairs.length);
    return { kind: 'dict', cell: this.store.cell<Value>(entries(pairs)) };
  }

  /** Whether the author has declared the reach of the statement that is running. */
  get isDeclared(): boolean {
    return this.declarations.running !== undefined;
  }

  /** Marks an obstacle as one that comes only of using a length or a position as a number. */
  ofCount(obstacle: Obstacle): Obstacle {
    this.countObstacles.add(obstacle);
    return obstacle;
  }

  /** A call in a loop or a function is reported once. */
  report(problem: FrequencyProblem): void {
    this.problems.set(`${problem.span.start} ${problem.message}`, problem);
  }

  /** Runs a statement, with the author's word standing in for whatever in it is unknown or data-dependent. */
  statement<T>(node: ParseNode, action: () => T): T {
    const { start, length } = node;
    const newline = this.places.fileOf(node).text.indexOf('\n', start);
    this.current = this.places.of(node, { start, end: Math.min(start + length, newline < 0 ? Infinity : newline) });
    return this.declarations.underComment(node, this.current, action);
  }

  /**
   * Runs a module's top level, which Python does once and apart from the loop or branch that first imports it.
   * It has steps of its own, so that what else is imported cannot change an answer.
   */
  importing<T>({ span }: Site, length: number, action: () => T): T {
    const { loop, isRepeating, scope, hasLeaked, steps, maxSteps } = this;
    [this.loop, this.isRepeating] = [undefined, false];
    [this.steps, this.maxSteps] = [0, MAX_MODULE_STEPS + STEPS_PER_CHARACTER * length];
    try {
      const isolated = (): T => this.declarations.setAside(() => this.raising.unwatched(action));
      return this.nested(() => this.places.enteredAt(span, () => this.store.beforehand(isolated)));
    } finally {
      [this.loop, this.isRepeating, this.scope] = [loop, isRepeating, scope];
      [this.hasLeaked, this.steps, this.maxSteps] = [hasLeaked, steps, maxSteps];
    }
  }

  /** Allows an action half of the steps that are left, so that the script can go on if it takes too many. */
  sparingly<T>(action: () => T): T {
    const kept = (this.maxSteps - this.steps) >> 1;
    this.maxSteps -= kept;
    try {
      return action();
    } finally {
      this.maxSteps += kept;
    }
  }

  /** Takes back all that an action did, if it throws. */
  tentatively<T>(action: () => T): T {
    const [guards, uncaught, windows] = [this.guards.length, this.raising.uncaught.length, this.windows.size];
    try {
      return this.store.tentatively(action);
    } catch (error) {
      [this.guards.length, this.raising.uncaught.length] = [guards, uncaught];
      for (const step of [...this.windows.keys()].slice(windows)) this.windows.delete(step);
      throw error;
    }
  }

  /** Adds a window that the author should see as one: it gets a hover and a hint. */
  window(reach: Reach, window: Window, step: Step): Reach {
    const running = this.extend(reach, window, step);
    const record = this.windows.get(step);
    if (record) record.running = union(record.running, running);
    else this.windows.set(step, { own: this.declarations.asDeclared(window), running });
    return running;
  }

  /** Runs an action whose windows are only working, and not for the author to see. */
  unshown<T>(action: () => T): T {
    const shown = this.windows;
    this.windows = new Map();
    try {
      return action();
    } finally {
      this.windows = shown;
    }
  }

  extend(reach: Reach, given: Window, step: Step): Reach {
    const window = this.raising.isInDoubt
      ? { ...given, history: ifItRuns(given.history), future: ifItRuns(given.future) }
      : given;
    return this.declarations.extend(reach, window, step);
  }

  /** Puts the obstacle on both sides. */
  obstruct(reach: Reach, obstacle: Obstacle): Reach {
    const step = { span: obstacle.span, label: '', effect: '' };
    return this.extend(reach, { history: obstacle, future: obstacle }, step);
  }
}

/** A script is not beyond help on account of code that may never run. */
function ifItRuns(added: Window[SideName]): Window[SideName] {
  if (typeof added === 'number' || added.kind !== 'unbounded') return added;
  const reason = `${added.reason} Whether this line runs depends on a test that windowlint cannot work out.`;
  return unknown(added.span, reason, 'If it never runs, remove it.');
}

export function asValue(context: Context, result: Value | Rows): Value {
  return result.kind === 'rows' ? context.table(result) : result;
}
