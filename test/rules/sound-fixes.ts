import { expect } from 'vitest';
import { type CheckedTask, checkScript } from '../../server/src/check/check-script';
import type { Fix } from '../../server/src/rules/rule';
import { findBlocks } from '../../server/src/task/block';
import { readToml } from '../../server/src/task/toml';
import { applyEdits, type Span } from '../../server/src/text/span';

const MAX_ROUNDS = 25;

/**
 * Checking `text` does not fail, and every range is inside it. Every fix breaks neither Python nor TOML, and
 * taking the same fix for as long as it is offered comes to an end. Gives the texts that the fixes lead to.
 */
export function expectSoundFixes(text: string): string[] {
  const task = checked(text);
  return (task?.findings ?? []).flatMap(({ rule, span, related, fixes }) => {
    for (const range of [span, ...related.map((it) => it.span)]) expectInside(text, range);
    return fixes().map((fix) => converge(task, rule, fix));
  });
}

function converge(first: CheckedTask, rule: string, { title, ...rest }: Fix): string {
  let task = first;
  let fix: Omit<Fix, 'title'> = rest;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const context = `"${title}" for ${rule} on ${JSON.stringify(task.text)}`;
    for (const edit of fix.edits) expectInside(task.text, edit);
    const text = applyEdits(task.text, fix.edits);
    if (fix.blank) expectInside(text, fix.blank);
    const next = checked(text);
    expect(next, context).toBeDefined();
    expect(text, context).not.toBe(task.text);
    expect(next.script.errors.length, context).toBeLessThanOrEqual(task.script.errors.length);
    if (isValidToml(task.text)) expect(isValidToml(text), context).toBe(true);
    if (fix.kind === 'offsets')
      expect(
        next.findings.filter((it) => it.rule === rule && it.offsets),
        context,
      ).toEqual([]);

    task = next;
    fix = task.findings.flatMap((it) => (it.rule === rule ? it.fixes() : [])).find((it) => it.title === title);
    if (fix === undefined) return text;
  }
  throw new Error(`"${title}" for ${rule} does not converge on ${JSON.stringify(first.text)}`);
}

function checked(text: string): CheckedTask | undefined {
  const result = checkScript(text);
  if (result.kind === 'internal-error') throw new Error(`${JSON.stringify(text)}\n${result.stack}`);
  return result.kind === 'task' ? result : undefined;
}

function expectInside(text: string, { start, end }: Span) {
  if (!(Number.isInteger(start) && 0 <= start && start <= end && end <= text.length)) {
    throw new Error(`${start}..${end} is not inside ${JSON.stringify(text)}`);
  }
}

function isValidToml(text: string) {
  return findBlocks(text).every(({ isClosed, toml }) => isClosed && readToml(toml).errors.length === 0);
}
