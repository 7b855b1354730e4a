// Two spellings of one script must get one answer. The Python files here make the pairs, and keep only those whose
// outputs are the same on real pandas.
import { expect } from 'vitest';
import { isFiniteNeed, type Need } from '../../server/src/analysis/result';
import { checkScript } from '../../server/src/check/check-script';
import { formatDuration } from '../../server/src/time/duration';

export interface Pair {
  readonly law: string;
  readonly subject: string;
  readonly scripts: readonly [string, string];
}

/** The wording is left out, since it quotes the script. */
interface Answer {
  /** Two for each output, in the order of their names. */
  readonly needs: readonly Need[];
  readonly conditions: readonly string[];
}

export function expectSameAnswers(pairs: readonly Pair[], block = ''): void {
  expectOfEach(pairs, block, (first, second) => spell(first) === spell(second));
}

export function expectNoSmallerAnswers(pairs: readonly Pair[]): void {
  const size = (need: Need) => (isFiniteNeed(need) ? need.least : Infinity);
  expectOfEach(pairs, '', (first, second) => {
    const keepsConditions = first.conditions.every((kind) => second.conditions.includes(kind));
    const keepsReach = first.needs.every((need, at) => size(second.needs[at]) >= size(need));
    return keepsReach && (keepsConditions || !second.needs.every(isFiniteNeed));
  });
}

function expectOfEach(pairs: readonly Pair[], block: string, holds: (first: Answer, second: Answer) => boolean): void {
  const answers = new Map<string, Answer>();
  const answerTo = (script: string) => answers.get(script) ?? answers.set(script, answer(block + script)).get(script)!;
  const failures = pairs.filter(({ scripts: [first, second] }) => !holds(answerTo(first), answerTo(second)));
  const oneOfEachSubject = new Map(failures.toReversed().map(({ subject, scripts }) => [subject, scripts]));
  const report = [...oneOfEachSubject].toReversed().map(([subject, [first, second]]) => {
    const change = [...linesOnlyIn(first, second, '-'), ...linesOnlyIn(second, first, '+')].join('');
    return `${subject}\n${change}  was ${spell(answerTo(first))}\n  now ${spell(answerTo(second))}\n`;
  });
  expect(report.join('\n'), `${failures.length} of ${pairs.length} pairs fail`).toBe('');
}

function answer(script: string): Answer {
  const result = checkScript(script);
  if (result.kind !== 'task') throw new Error(`Not checked: ${JSON.stringify(result)}\n${script}`);
  const { outputs, conditions } = result.analysis;
  return {
    needs: outputs.toSorted((a, b) => a.name.localeCompare(b.name)).flatMap(({ history, future }) => [history, future]),
    conditions: [...new Set(conditions.map(({ kind }) => kind))].toSorted(),
  };
}

function spell({ needs, conditions }: Answer): string {
  const sides = needs.map((need) =>
    isFiniteNeed(need) ? `${need.kind} ${formatDuration(need.duration)} (${formatDuration(need.least)})` : need.kind,
  );
  return [...sides, ...conditions.map((kind) => `unless ${kind}`)].join('; ');
}

function linesOnlyIn(script: string, other: string, mark: string): string[] {
  const others = new Set(other.split('\n'));
  return [...new Set(script.split('\n'))].filter((line) => !others.has(line)).map((line) => `  ${mark} ${line}\n`);
}
