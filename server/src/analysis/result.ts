import type { Span, TextEdit } from '../text/span';
import type { Source } from './sources';

export const SIDES = ['history', 'future'] as const;
export type SideName = (typeof SIDES)[number];

/** All that is known about a script's windows. Every feature reads this, and none reads the tree. */
export interface Analysis {
  /** The inputs that the script reads and has not defined itself, each at its first use. */
  readonly inputs: readonly NameUse[];
  /** The script takes every name from a module that is not known, and an input's may be among them. */
  readonly mayImportInputs: boolean;
  readonly outputs: readonly Output[];
  /** The worst over all outputs. It is `unknown` when there is no output. */
  readonly needs: Needs;
  /** The kinds of trouble in which an output's number does not hold, in the order of the text. */
  readonly conditions: readonly Condition[];
  /** The script treats its inputs as plain numbers, so it can only be a per-row task. */
  readonly perRow: boolean;
  /** It was given up part-way, at a limit. */
  readonly isCutShort: boolean;
  /** In the order they ran. A call in a function or a loop is listed once for each different window it makes. */
  readonly windows: () => readonly WindowUse[];
  readonly frequencyProblems: readonly FrequencyProblem[];
  /** The declarations that stood in for something. The rest are unused. */
  readonly usedDeclarations: ReadonlySet<Declaration>;
  readonly shortDeclarations: readonly ShortDeclaration[];
}

/** A span of the script. For code in another file it is the script's call or import, and `inside` is that code. */
export interface Place extends Span {
  readonly inside?: { readonly source: Source; readonly span: Span };
}

export interface NameUse {
  readonly name: string;
  readonly span: Span;
}

/** `span` is the name in the last assignment. */
export interface Output extends NameUse, Needs {
  readonly conditions: readonly Condition[];
}

export interface Needs {
  readonly history: Need;
  readonly future: Need;
}

export type Need = FiniteNeed | OpenNeed;

export interface FiniteNeed {
  readonly kind: 'exact' | 'approximate';
  /** As a person would state it: 1h for `resample('1h')`. Recommend this. */
  readonly duration: number;
  /** Exact on the grid: 55min for the same call on 5min rows. Only an offset below this writes wrong values. */
  readonly least: number;
  /** The longest chain of steps, in the order they ran. They sum to `duration`; some may be negative. */
  readonly terms: readonly Term[];
}

export interface Term {
  readonly step: Step;
  readonly duration: number;
}

export interface OpenNeed {
  readonly kind: Obstacle['kind'];
  /** It is the longest of these. Absent unless every obstacle has an `amount`. */
  readonly formula?: readonly Amount[] | undefined;
  /** At least one. The first is of the need's own kind. */
  readonly obstacles: readonly Obstacle[];
}

/** A length of time that is partly up to the data: `span`, and so many of each unit. */
export interface Amount {
  readonly span: number;
  /** A unit is `ROW`, or a length in plain words: `the longest gap`. */
  readonly counts: Readonly<Record<string, number>>;
}

/** The time from one of Stream's rows to the next. */
export const ROW = 'row';

/** The longest time from one reading to the next. */
export const GAP = 'the longest gap';

/** The headings of docs/recipes.md. */
export const RECIPES = [
  'Local day',
  'Shift mean',
  'Time-weighted mean',
  'Counter with rollover',
  'Run hours and starts',
  'Month to date',
  'Year from April',
  'Long baseline',
  'Alarm with hysteresis',
  'Time in a state',
  'Flat line',
  'Smoothed ratio',
  'Totals that never reset',
] as const;

export type Recipe = (typeof RECIPES)[number];

/** A piece of code that gives a value some reach. */
export interface Step {
  /** The call from its method's name to its closing bracket, which is what a squiggle should cover. */
  readonly span: Place;
  /**
   * The call with its arguments resolved: `resample('1h')`. It holds the user's text, so escape it. For other code it is a
   * description that starts with "The", as in `The slice`.
   */
  readonly label: string;
  /** Plain text that follows the label to make a sentence, with no full stop: `stamps each hour at its start`. */
  readonly effect: string;
  /** Plain text with clock times: `the mean of 09:00–10:00 is stamped 09:00`. */
  readonly example?: () => string;
  /** Edits that change stamps or values so that this step needs no future. */
  readonly rewrites?: () => readonly Rewrite[];
}

export interface WindowUse {
  readonly step: Step;
  /** The reach of this step alone. */
  readonly own: Needs;
  /** The reach of the chain up to and including this step. */
  readonly running: Needs;
  readonly reachesOutput: boolean;
}

/** Why a side has no number. */
export interface Obstacle {
  readonly kind: 'data-dependent' | 'unbounded' | 'unknown';
  /** `syntax-error` marks a value that comes from a statement that does not parse. */
  readonly cause:
    | 'unbounded-history'
    | 'whole-frame-statistic'
    | 'drifting-bins'
    | 'data-dependent-window'
    | 'unknown-window'
    | 'invalid-frequency'
    | 'syntax-error';
  readonly span: Place;
  /** A whole plain-text sentence: `cumsum() adds up every row since reading began.` */
  readonly reason: string;
  /** A whole sentence that says what to do. It is plain text, but for code in backticks. */
  readonly advice: string;
  /** The value may have been left by an earlier run. */
  readonly isOfEarlierRun?: boolean;
  /** The value is drawn at random. */
  readonly isDrawn?: boolean;
  /** What it adds to the side, where that can be said. */
  readonly amount?: Amount | undefined;
  /** Those that compute the same kind of thing in a way that offsets can make right. */
  readonly recipes?: readonly Recipe[] | undefined;
  /** What is unknown is the same in every run, so a branch on it only picks an arm. */
  readonly isSetting?: boolean;
  /** The step reaches this far at the best, whatever is declared. */
  readonly least?: number;
  /** Recording any one of these settings would give a number. The first is the likelier to apply. */
  readonly settings?: readonly ('interval' | 'max-gap')[];
  readonly rewrites?: () => readonly Rewrite[];
}

/** A kind of trouble in the plant's data, in which a number is too small. */
export interface Condition {
  readonly kind: 'outage' | 'zero' | 'negative' | 'stuck' | 'burst' | 'interpolated' | 'other';
  readonly span: Place;
  /** Plain text that follows "right unless", with no full stop: `an hour has no reading`. */
  readonly unless: string;
  /** A whole plain-text sentence that says what goes wrong then. */
  readonly reason: string;
  /** A whole sentence that says how to rule it out. */
  readonly advice: string;
  /** All that it decides is whether a value that means nothing is written, such as the sum of no readings. */
  readonly isHarmless?: boolean;
  /** Recording any one of these settings would end it. */
  readonly settings?: Obstacle['settings'];
  readonly recipes?: Obstacle['recipes'];
  readonly rewrites?: () => readonly Rewrite[];
}

/** An edit to one call. Its title says what it does to stamps or values, and those with one title are made together. */
export interface Rewrite {
  readonly title: string;
  readonly edits: readonly TextEdit[];
}

export interface FrequencyProblem {
  readonly rule: 'invalid-frequency' | 'version-dependent-window' | 'clock-change-error';
  readonly span: Place;
  readonly message: string;
  readonly recipes?: Obstacle['recipes'];
  readonly rewrites: () => readonly Rewrite[];
}

/** `# windowlint: history=2h future=0`: the author's word on what is unknown or data-dependent in one statement. */
export interface Declaration {
  /** The comment or, for a declaration in the settings, the call. */
  readonly span: Place;
  /** For a declaration in the settings: the function's dotted name. */
  readonly name?: string;
  /** Its figures come from a replay, as its reason says. */
  readonly isMeasured?: boolean;
  /** The rows that it was measured on, where its reason says. */
  readonly measuredOn?: string;
  /** What the export's worst spell needed, where the author chose to declare less. */
  readonly atWorst?: Pick<Declaration, SideName>;
  /** What it speaks of, as `statementOf` gives it. */
  readonly statement: Place;
  readonly history?: number;
  readonly future?: number;
}

/** The code that it speaks of can be read, and reaches further. */
export interface ShortDeclaration {
  readonly declaration: Declaration;
  readonly side: SideName;
  readonly duration: number;
  /** The longest step of that code. */
  readonly step: Step;
}

export function namesOf(uses: readonly NameUse[]): string[] {
  return uses.map(({ name }) => name);
}

export function isFiniteNeed(need: Need): need is FiniteNeed {
  return need.kind === 'exact' || need.kind === 'approximate';
}

export function obstaclesOfNeed(need: Need): readonly Obstacle[] {
  return isFiniteNeed(need) ? [] : need.obstacles;
}

/** Of both sides of each. */
export function obstaclesIn(all: readonly Needs[]): Obstacle[] {
  return all.flatMap((needs) => SIDES.flatMap((side) => obstaclesOfNeed(needs[side])));
}
