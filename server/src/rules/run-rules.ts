import { silencerOf } from '../task/directives';
import type { Span } from '../text/span';
import { RULES } from './all-rules';
import {
  type Finding,
  type Findings,
  type Fix,
  type Report,
  type Rule,
  SEVERITY_ORDER,
  type Silenced,
  type Task,
} from './rule';
import { ignoreFix } from './shared/fixes';
import { offsetFix } from './shared/offset-changes';

const RULE_NAMES = RULES.map(({ name }) => name);

export function runRules(task: Task): Findings {
  const findings: Finding[] = [];
  const silenced: Silenced[] = [];
  const usedSuppressions = new Set<Span>();
  for (const rule of RULES) {
    const shown: Finding[] = [];
    for (const report of rule.check(task, { usedSuppressions, ruleNames: RULE_NAMES })) {
      const fixes = (): Fix[] => fixesOf(task, rule, report);
      const finding = { ...report, rule: rule.name, related: report.related ?? [], fixes };
      const silencer = rule.cannotBeSuppressed ? undefined : silencerOf(task.directives, rule.name, report.span);
      if (silencer === undefined) shown.push(finding);
      else {
        usedSuppressions.add(silencer);
        silenced.push({ ...finding, silencer });
      }
    }
    for (const finding of rule.showsOne ? shown.slice(0, 1) : shown) findings.push(finding);
  }
  findings.sort((a, b) => a.span.start - b.span.start || SEVERITY_ORDER[a.severity] - SEVERITY_ORDER[b.severity]);
  return { findings, silenced };
}

function fixesOf(task: Task, rule: Rule, { offsets, fixes, span }: Report): Fix[] {
  const offered = [offsets && offsetFix(task, offsets), ...(fixes?.() ?? [])];
  const canIgnore = !rule.cannotBeSuppressed && !offered.some((fix) => fix?.kind === 'suppression');
  return [...offered, canIgnore ? ignoreFix(task, rule.name, span) : undefined].filter((fix) => fix !== undefined);
}
