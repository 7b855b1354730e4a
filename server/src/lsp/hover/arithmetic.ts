import { inWords } from '../../advice/formula';
import {
  type FiniteNeed,
  isFiniteNeed,
  SIDES,
  type Needs,
  type OpenNeed,
  type Place,
  type SideName,
  type Term,
} from '../../analysis/result';
import { keyOfPlace } from '../../analysis/sources';
import { askForSpacing, helpfulFor } from '../../rules/shared/spacing';
import { isDescribed } from '../../rules/shared/step-names';
import { DEFAULT_TOLERANCE } from '../../task/settings';
import { counted } from '../../text/count';
import { formatDuration } from '../../time/duration';
import type { TaskDocument } from '../open-scripts';
import { lineInWords } from '../positions';
import { reaches } from '../reach-words';
import { adviceText, code, escaped } from './markdown';

const NAMES: Readonly<Record<SideName, string>> = { history: 'History', future: 'Future' };

const NO_NUMBER: Readonly<Record<OpenNeed['kind'], string>> = {
  unbounded: 'has no limit',
  'data-dependent': 'depends on the data',
  unknown: 'is not known',
};

const MAX_TERMS = 8;

/** Where each side's reach comes from, line by line. */
export function arithmetic(script: TaskDocument, needs: Needs): string[] {
  const { history, future } = needs;
  if (
    !isFiniteNeed(history) &&
    !isFiniteNeed(future) &&
    history.obstacles[0]?.reason === future.obstacles[0]?.reason &&
    !history.formula
  ) {
    return [obstacleInWords(script, 'The window', history)];
  }
  return SIDES.filter((side) => reaches(needs[side])).map((side) => {
    const need = needs[side];
    return isFiniteNeed(need) ? sum(script, NAMES[side], need) : obstacleInWords(script, NAMES[side], need);
  });
}

/** `History 24h = 23h from line 14 + 1h from line 11` */
function sum({ document, task }: TaskDocument, name: string, { kind, duration, terms }: FiniteNeed): string {
  const merged = mergeRepeats(terms);
  const listed = merged.slice(0, MAX_TERMS);
  const parts = listed.map(({ step, duration: own }, at) => {
    const [line, release] = [lineInWords(document, step.span), releaseOf(step.span)];
    const sharesLine = task.analysis
      .windows()
      .some((use) => use.step.label !== step.label && lineInWords(document, use.step.span) === line);
    const isSaid = listed.slice(0, at).some((earlier) => releaseOf(earlier.step.span) === release);
    return {
      duration: own,
      source: `${sharesLine && !isDescribed(step) ? `${code(step.label)} on ` : ''}${escaped(line + (isSaid ? '' : release))}`,
    };
  });
  const rest = merged.slice(MAX_TERMS);
  const restDuration = rest.reduce((total, term) => total + term.duration, 0);
  if (rest.length > 0) parts.push({ duration: restDuration, source: counted(rest.length, 'other step') });

  const [first, ...others] = parts;
  const total = `${name} **${formatDuration(duration)}**`;
  if (first === undefined) return total;
  const added = others.map(
    (it) => ` ${it.duration < 0 ? '−' : '+'} ${formatDuration(Math.abs(it.duration))} from ${it.source}`,
  );
  const working =
    others.length === 0
      ? `from ${first.source}`
      : `= ${formatDuration(first.duration)} from ${first.source}${added.join('')}`;
  if (kind === 'exact') return `${total} ${working}`;
  const percent = Number(((task.settings.tolerance ?? DEFAULT_TOLERANCE) * 100).toPrecision(3));
  return `${total} ${working}. All older readings together count for at most ${percent}% of the value.`;
}

/** To append, for code in an installed package. */
function releaseOf({ inside }: Place): string {
  return inside?.source.release ? ` (${inside.source.release})` : '';
}

/** A step in a loop counts once, with its total. */
function mergeRepeats(terms: readonly Term[]): Term[] {
  const byCall = new Map<string, Term>();
  for (const { step, duration } of terms) {
    const call = `${keyOfPlace(step.span)} ${step.label}`;
    byCall.set(call, { step, duration: duration + (byCall.get(call)?.duration ?? 0) });
  }
  return [...byCall.values()].filter(({ duration }) => duration !== 0);
}

function obstacleInWords(
  { document, task }: TaskDocument,
  name: string,
  { kind, formula, obstacles: [obstacle] }: OpenNeed,
): string {
  const amount = inWords(formula);
  const isLacking = obstacle !== undefined && task.outlook.lacking.has(obstacle);
  const verdict = `${name} **${amount ?? (isLacking ? 'is not known yet' : NO_NUMBER[kind])}**`;
  if (obstacle === undefined) return verdict;
  const { span, reason, advice } = obstacle;
  const cure = isLacking ? askForSpacing(task, helpfulFor(task, obstacle)) : advice;
  return `${verdict}, because of ${escaped(lineInWords(document, span) + releaseOf(span))}: ${adviceText(`${reason} ${cure}`)}`;
}
