import type { Place } from '../analysis/result';
import { silencerOf } from '../task/directives';
import { lineAt } from '../text/lines';
import type { Span } from '../text/span';
import { RULES } from './all-rules';
import {
  type Finding,
  type Findings,
  type Fix,
  type Related,
  type Report,
  type Rule,
  SEVERITY_ORDER,
  type Silenced,
  type Task,
} from './rule';
import { ignoreFix } from './shared/fixes';
import { offsetFix } from './shared/offset-changes';

const RULE_NAMES = RULES.map(({ name }) => name);

const MAX_LISTED = 20;
const MAX_QUOTED = 100;

export function runRules(task: Task): Findings {
  const findings: Finding[] = [];
  const silenced: Silenced[] = [];
  const usedSuppressions = new Set<Span>();
  const earlier = { usedSuppressions, ruleNames: RULE_NAMES };
  for (const rule of RULES) {
    const shown: Finding[] = [];
    for (const report of rule.check(task, earlier)) {
      const fixes = (): Fix[] => fixesOf(task, rule, report);
      const finding = {
        rule: rule.name,
        ...report,
        message: report.message + namesOf(report.recipes),
        related: [...importedCode(report.span), ...(report.related ?? [])],
        fixes,
      };
      const silencer = rule.cannotBeSuppressed ? undefined : silencerOf(task.directives, rule.name, report.span);
      if (silencer === undefined) shown.push(finding);
      else {
        usedSuppressions.add(silencer);
        silenced.push({ ...finding, silencer });
      }
    }
    for (const finding of rule.showsOne ? shown.slice(0, 1) : shown) findings.push(finding);
  }
  const merged = oneForEachCause(findings);
  merged.sort((a, b) => a.span.start - b.span.start || SEVERITY_ORDER[a.severity] - SEVERITY_ORDER[b.severity]);
  return { findings: merged, silenced };
}

function oneForEachCause(findings: readonly Finding[]): Finding[] {
  const byCause = new Map<string | Finding, Finding[]>();
  for (const finding of findings) {
    const key = finding.cause ?? finding;
    if (!byCause.get(key)?.push(finding)) byCause.set(key, [finding]);
  }
  return [...byCause.values()].map((group) => {
    if (group.length === 1) return group[0]!;
    const [first, ...others] = group.toSorted(
      (a, b) => (b.weight ?? 0) - (a.weight ?? 0) || a.span.start - b.span.start,
    );
    const listed = others.slice(0, MAX_LISTED).map(({ span, brief, message }) => ({ span, message: brief ?? message }));
    return { ...first!, related: [...first!.related, ...listed] };
  });
}

/** A finding in another file sits on the script's call, so it also points to the code itself. */
function importedCode(span: Place): Related[] {
  if (span.inside === undefined) return [];
  const { text } = span.inside.source.parsed;
  const { start, end } = lineAt(text, span.inside.span.start);
  const line = text.slice(start, end).trim();
  return [
    { span, message: `It comes from here: ${line.length > MAX_QUOTED ? `${line.slice(0, MAX_QUOTED)}…` : line}` },
  ];
}

function namesOf(recipes: Report['recipes'] = []): string {
  const names = recipes.map((name) => `"${name}"`);
  const last = names.pop();
  if (last === undefined) return '';
  return names.length === 0 ? ` See the recipe ${last}.` : ` See the recipes ${names.join(', ')} and ${last}.`;
}

function fixesOf(task: Task, rule: Rule, { offsets, fixes, span }: Report): Fix[] {
  const offered = [offsets && offsetFix(task, offsets), ...(fixes?.() ?? [])];
  const canIgnore = !rule.cannotBeSuppressed && !offered.some((fix) => fix?.kind === 'suppression');
  return [...offered, canIgnore ? ignoreFix(task, rule.name, span) : undefined].filter((fix) => fix !== undefined);
}
