// Whether two masks can be true at one stamp. It is tried on each side of every limit that they compare with.
import { MINUTE, WEEK } from '../../time/units';
import { onNumbers, type Operator } from '../domain/fold';
import type { Signal, Test } from '../domain/signal';
import type { Context } from '../machine/context';
import { textOf } from '../machine/values';
import { factorOf } from './accidents';

/** Past this many cases, or this many parts of a mask, the two are taken to overlap. */
const MAX_CASES = 4096;
const MAX_PARTS = 64;

const COMPARISONS: readonly Operator[] = ['<', '<=', '>', '>=', '==', '!='];

/** A value for each unknown, by its key. */
type Case = ReadonlyMap<string, number>;
type Formula = (values: Case) => number;

const STAMP = 'stamp';

export function areExclusive(context: Context, a: Signal, b: Signal): boolean {
  const reader = new MaskReader(context);
  const [first, second] = [reader.formulaOf(a), reader.formulaOf(b)];
  const cases = reader.cases();
  context.spend((cases?.length ?? 0) >> 2);
  return cases?.every((values) => !first(values) || !second(values)) ?? false;
}

class MaskReader {
  /** For each unknown, the numbers that it is compared with. */
  private readonly limits = new Map<string, Set<number>>();
  private readonly clocks: { readonly period: number; readonly at: (stamp: number) => number }[] = [];
  private readonly words = new Map<string, number>();
  private clockChange: number | undefined;
  private parts = 0;

  constructor(private readonly context: Context) {}

  /** `limit` is what the signal is compared with. For a mask that is 0. */
  formulaOf(signal: Signal, limit = 0): Formula {
    const { meaning } = signal;
    const fixed = factorOf(signal);
    if (fixed !== undefined) return () => fixed;
    if (++this.parts > MAX_PARTS) return this.unknown([signal], limit);
    if (
      meaning?.kind === 'clock' &&
      meaning.at &&
      meaning.period <= WEEK &&
      this.keepsTime(meaning.zone?.clockChange)
    ) {
      const { period, at } = meaning;
      this.clocks.push({ period, at });
      return (values) => at(values.get(STAMP) ?? 0);
    }
    const test = meaning?.kind === 'test' ? meaning : meaning?.kind === 'clock' ? meaning.test : undefined;
    return (test && this.ofTest(test)) ?? this.unknown([test ?? signal], limit);
  }

  cases(): Case[] | undefined {
    const choices = [...this.limits].map(([key, limits]) => [key, valuesAround(limits)] as const);
    let cases: Case[] = [new Map()];
    for (const [key, options] of [...choices, [STAMP, this.distinctStamps()] as const]) {
      if (cases.length * options.length > MAX_CASES) return undefined;
      cases = cases.flatMap((values) => options.map((option) => new Map(values).set(key, option)));
    }
    return cases;
  }

  private ofTest({ name, operands: [left, right] }: Test): Formula | undefined {
    if (left === undefined) return undefined;
    if (right === undefined) {
      if (!/^(?:isna|notna|notnull)$/.test(name)) return undefined;
      const tested = this.formulaOf(left);
      return (values) => Number(Number.isNaN(tested(values)) === (name === 'isna'));
    }
    if (name === '&' || name === '|') {
      const [a, b] = [this.formulaOf(left), this.formulaOf(right)];
      return name === '&' ? (values) => a(values) && b(values) : (values) => a(values) || b(values);
    }
    const operator = COMPARISONS.find((comparison) => comparison === name);
    if (operator === undefined) return undefined;
    const word = right.meaning?.kind === 'uniform' ? textOf(right.meaning.value) : undefined;
    if (word !== undefined && (operator === '==' || operator === '!=')) {
      // Each word stands for a number of its own.
      const code = this.words.get(word) ?? this.words.size + 1;
      this.words.set(word, code);
      const tested = this.unknown([left], code);
      return (values) => onNumbers(operator, tested(values), code);
    }
    const [leftLimit, rightLimit] = [factorOf(left), factorOf(right)];
    if (leftLimit === undefined && rightLimit === undefined) {
      const isSwapped = this.keyOf(left) > this.keyOf(right);
      const difference = this.unknown(isSwapped ? [right, left] : [left, right], 0);
      return (values) => onNumbers(operator, difference(values) * (isSwapped ? -1 : 1), 0);
    }
    const [a, b] = [this.formulaOf(left, rightLimit), this.formulaOf(right, leftLimit)];
    return (values) => onNumbers(operator, a(values), b(values));
  }

  private unknown(parts: readonly object[], limit: number): Formula {
    const key = parts.map((part) => this.keyOf(part)).join();
    this.limits.set(key, (this.limits.get(key) ?? new Set<number>()).add(limit));
    return (values) => values.get(key) ?? NaN;
  }

  private keyOf(part: object): string {
    return this.context.spellings?.get(part) ?? String(this.context.serialOf(part));
  }

  /** Clocks are known only in winter, so all must change alike in summer. */
  private keepsTime(clockChange = 0): boolean {
    this.clockChange ??= clockChange;
    return this.clockChange === clockChange;
  }

  /** One stamp for each way that the clocks can read. */
  private distinctStamps(): number[] {
    const period = Math.max(0, ...this.clocks.map((clock) => clock.period));
    const byReading = new Map([['', 0]]);
    this.context.spend((this.clocks.length * period) / MINUTE / 16);
    for (let minute = 0; minute < period; minute += MINUTE) {
      for (const stamp of [minute, minute + MINUTE / 2, minute + MINUTE - 1])
        byReading.set(this.clocks.map(({ at }) => at(stamp)).join(), stamp);
    }
    return [...byReading.values()];
  }
}

function valuesAround(limits: ReadonlySet<number>): number[] {
  const sorted = [...limits].toSorted((a, b) => a - b);
  const between = sorted.slice(1).map((limit, at) => (limit + (sorted[at] ?? limit)) / 2);
  return [-Infinity, ...sorted, ...between, Infinity, NaN];
}
