// How much of a status windowlint worked out, and how much is the author's word.
import type { Declaration } from '../analysis/result';
import type { Silenced, Task } from '../rules/rule';
import { placeOf } from '../rules/shared/places';
import { lineOf } from '../syntax/parse';
import { counted } from '../text/count';
import { positionsIn } from '../text/lines';
import { restsOnMeasuredGaps } from './measured';

export const BASES = ['analysed', 'declared', 'measured', 'waived'] as const;

export type Basis = (typeof BASES)[number];

export interface Grounds {
  /** That of the first of `trusted`. */
  readonly basis: Basis;
  /** The comments that are taken on trust: waivers, then measurements, then declarations, then one upstream. */
  readonly trusted: readonly Trusted[];
}

export interface Trusted {
  readonly basis: Exclude<Basis, 'analysed'>;
  /** The comment's, counted from 1. */
  readonly line: number;
  /** A whole plain-text sentence. */
  readonly text: string;
  /** The upstream task that has the comment. `line` is then that of `channels`. */
  readonly origin?: string;
}

const MAX_NAMED = 3;

export function groundsOf(task: Task, waived: readonly Silenced[]): Grounds {
  const { text, analysis } = task;
  const inherited = task.upstream.feeds.find(({ supply }) => supply.trust)?.supply.trust;
  const used = [...analysis.usedDeclarations].toSorted((a, b) => a.span.start - b.span.start);
  const hasMeasuredGaps = restsOnMeasuredGaps(task);
  if (waived.length === 0 && used.length === 0 && !hasMeasuredGaps && !inherited)
    return { basis: 'analysed', trusted: [] };

  const positionOf = positionsIn(text);
  const on = ({ span, name }: Pick<Declaration, 'span' | 'name'>, basis: Trusted['basis'], claim: string): Trusted => {
    const { line } = positionOf(span.start);
    const { inside } = span;
    const comment = inside
      ? `The comment on line ${lineOf(inside.source.parsed, inside.span.start)} of ${inside.source.name}`
      : `The comment on line ${line}`;
    return { basis, line, text: `${name ? `The setting for ${name}()` : comment} ${claim}.` };
  };
  const all = [
    ...waived.map((finding) => on({ span: finding.silencer }, 'waived', claimOf(finding))),
    ...used.filter(({ isMeasured }) => isMeasured).map((it) => on(it, 'measured', measuredClaim(it))),
    ...(hasMeasuredGaps ? [measuredGaps(positionOf(placeOf(task, 'maxGap').start).line)] : []),
    ...used
      .filter(({ isMeasured }) => !isMeasured)
      .map((it) => on(it, 'declared', 'declares a window, which windowlint cannot check')),
  ];
  if (inherited) {
    const { line } = positionOf(placeOf(task, 'channels').start);
    const { name, basis } = inherited;
    all.push({
      basis,
      line,
      text: `Its input comes from ${name}, whose status rests on ${basis === 'measured' ? 'a measurement' : `a comment (${basis})`}.`,
      origin: name,
    });
  }
  const trusted = [...new Map(all.map((it) => [it.text, it])).values()];
  return { basis: trusted[0]?.basis ?? 'analysed', trusted };
}

/** Why a task has its status, and what that takes on trust, in whole sentences. */
export function withTrust(reason: string | undefined, { trusted }: Grounds): string {
  const named = trusted.slice(0, MAX_NAMED).map(({ text }) => text);
  const more = trusted.length > MAX_NAMED ? [`It rests on ${counted(trusted.length, 'comment')} in all.`] : [];
  return [reason ?? [], named, more].flat().join(' ');
}

/** `fine (declared)`. The usual basis goes without saying where there is little room. */
export function withBasis(label: string, basis: Basis): string {
  return basis === 'analysed' ? label : `${label} (${basis})`;
}

function measuredClaim({ measuredOn }: Declaration): string {
  const claim = 'gives a window that a replay measured, and other data may need a longer one';
  return measuredOn ? claim : `${claim}. It does not name its mode, so measure again if that has changed`;
}

function measuredGaps(line: number): Trusted {
  return { basis: 'measured', line, text: 'max-gap was measured on an export, and other data may have longer gaps.' };
}

function claimOf({ rule, condition }: Silenced): string {
  if (condition && condition.kind !== 'interpolated') return `says it never happens that ${condition.unless}`;
  const isEarly = rule === 'short-hold-back' || rule === 'held-newest-rows';
  return isEarly ? 'accepts values that are written before they are final' : `accepts the ${rule} finding`;
}
