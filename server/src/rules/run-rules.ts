import { silencerOf } from '../task/directives';
import type { Span } from '../text/span';
import { RULES } from './all-rules';
import type { Finding, Fix, Report, Rule, Task } from './rule';
import { ignoreFix } from './shared/fixes';
import { offsetFix } from './shared/offset-changes';

const RULE_NAMES = RULES.map(({ name }) => name);
const SEVERITY_ORDER = { error: 0, warning: 1, hint: 2 };

/** The findings that no comment silences, in the order of the text. */
export function runRules(task: Task): Finding[] {
  const findings: Finding[] = [];
  const usedSuppressions = new Set<Span>();
  for (const rule of RULES) {
    const reports = rule.check(task, { usedSuppressions, ruleNames: RULE_NAMES }).filter((report) => {
      const suppression = rule.cannotBeSuppressed ? undefined : silencerOf(task.directives, rule.name, report.span);
      if (suppression !== undefined) usedSuppressions.add(suppression);
      return suppression === undefined;
    });
    for (const report of rule.showsOne ? reports.slice(0, 1) : reports) {
      const { severity, message, span, related = [], inDefaults, offsets } = report;
      const fixes = (): Fix[] => fixesOf(task, rule, report);
      findings.push({ rule: rule.name, severity, message, span, related, inDefaults, offsets, fixes });
    }
  }
  return findings.sort(
    (a, b) => a.span.start - b.span.start || SEVERITY_ORDER[a.severity] - SEVERITY_ORDER[b.severity],
  );
}

function fixesOf(task: Task, rule: Rule, { offsets, fixes, span }: Report): Fix[] {
  const offered = [offsets && offsetFix(task, offsets), ...(fixes?.() ?? [])];
  const canIgnore = !rule.cannotBeSuppressed && !offered.some((fix) => fix?.kind === 'suppression');
  return [...offered, canIgnore ? ignoreFix(task, rule.name, span) : undefined].filter((fix) => fix !== undefined);
}
