import { expect } from 'vitest';
import { type CheckedTask, checkScript } from '../../server/src/check/check-script';
import { example } from '../../server/src/rules/shared/example';
import { readFolderDefaults } from '../../server/src/task/read-settings';
import { applyEdits } from '../../server/src/text/span';
import { formatDuration } from '../../server/src/time/duration';

export { example as script };

export const UNION = 'mode = "merge-union"';
export const IN_UNION = { 'pyproject.toml': `[tool.windowlint]\n${UNION}\n` };
export const GRID = ['mode = "interval"', 'interval = "5min"', 'functions = { x1 = "discrete", x2 = "discrete" }'];

export function folder(...settings: string[]) {
  return readFolderDefaults('/plant/pyproject.toml', ['[tool.windowlint]', ...settings].join('\n'));
}

export function check(text: string, defaults?: ReturnType<typeof folder>): CheckedTask {
  const result = checkScript(text, { defaults });
  if (result.kind !== 'task') throw new Error(`Not checked: ${JSON.stringify(result)}\n${text}`);
  return result;
}

/** Each as `severity rule`. */
export function findings(text: string, defaults?: ReturnType<typeof folder>) {
  return check(text, defaults).findings.map(({ severity, rule }) => `${severity} ${rule}`);
}

export function problems(text: string, defaults?: ReturnType<typeof folder>) {
  return findings(text, defaults).filter((finding) => !finding.startsWith('hint'));
}

/** The one finding of a rule, with the text under it. */
export function finding(text: string, rule: string, defaults?: ReturnType<typeof folder>) {
  const found = check(text, defaults).findings.filter((it) => it.rule === rule);
  expect(found, `findings of ${rule}`).toHaveLength(1);
  return { ...found[0], code: text.slice(found[0].span.start, found[0].span.end) };
}

/** Applies the fix with this title, or else the preferred one. */
export function fixed(text: string, rule: string, title?: RegExp, defaults?: ReturnType<typeof folder>) {
  const fixes = finding(text, rule, defaults).fixes();
  const fix = fixes.find((it) => (title ? title.test(it.title) : it.isPreferred));
  if (fix === undefined) throw new Error(`No such fix among: ${fixes.map((it) => it.title).join(' | ')}`);
  return applyEdits(text, fix.edits);
}

/** Start offset and hold-back. */
export function offsets(text: string, defaults?: ReturnType<typeof folder>) {
  const { startOffset, holdBack } = check(text, defaults).advice.recommended;
  return [startOffset, holdBack].map((offset) => (offset === undefined ? 'no number' : formatDuration(offset)));
}
