import { join } from 'node:path';
import { createColors } from 'picocolors';
import type { Colors } from 'picocolors/types';
import { BASES } from '../../../advice/basis';
import { anchorOf } from '../../../text/anchor';
import { counted } from '../../../text/count';
import { type Diagnostic, findingsOf, type Outcome, relatedPlace, unknownModeOf } from '../../checking/file-outcome';
import { describeBaseline, describeFixes, describeNoTasks, printable } from '../terminal';
import { type WidthOf, widthsFor } from '../width';

/** The bundle is in dist/, and every package of it ships the page. */
const RECIPES_PAGE = join(__dirname, '..', 'docs', 'recipes.md');

const COLOURS = { error: 'red', warning: 'yellow', hint: 'cyan' } as const;

export async function formatText(
  outcome: Outcome,
  { colour, quiet }: { readonly colour: boolean; readonly quiet?: boolean },
): Promise<string> {
  const colours = createColors(colour);
  const diagnostics = findingsOf(outcome).filter(({ isKnown }) => !isKnown);
  const widthOf = await widthsFor(diagnostics.flatMap(({ excerpt }) => excerpt));
  const findings = diagnostics.map((it) => describe(it.path, it, colours, widthOf));
  if (quiet) return findings.join('\n');
  return [...findings, `${summary(outcome, diagnostics)}\n${describeFixes(outcome)}`].join('\n');
}

function describe(path: string, diagnostic: Diagnostic, colours: Colors, widthOf: WidthOf): string {
  const { rule, severity, message, start, related, recipes = [] } = diagnostic;
  const paint = colours[COLOURS[severity]];
  const place = colours.bold(`${printable(path)}:${start.line}:${start.column}:`);
  const headline = `${place} ${paint(`${severity}[${rule}]`)} ${printable(message)}\n`;
  if (severity === 'hint') return headline;

  const [before = '', marked = '', after = ''] = diagnostic.excerpt.map((it) => printable(it.replaceAll('\t', '    ')));
  const margin = ' '.repeat(String(start.line).length + 2);
  const carets = paint('^'.repeat(Math.max(1, widthOf(marked))));
  return [
    headline,
    `${colours.dim(`  ${start.line} |`)} ${before}${marked}${after}\n`,
    `${margin} ${colours.dim('|')} ${' '.repeat(widthOf(before))}${carets}\n`,
    ...related.map((it) => `${margin} ${colours.dim('=')} ${printable(`${relatedPlace(it)}: ${it.message}`)}\n`),
    ...recipes.map((it) => `${margin} ${colours.dim('=')} recipe: ${printable(RECIPES_PAGE)}#${anchorOf(it)}\n`),
  ].join('');
}

/** What "no findings", or a mere hint, would otherwise leave unsaid. */
function caveats({ tasks }: Outcome): string[] {
  const conditional = tasks.filter(({ status }) => status === 'conditional').length;
  const modeless = tasks.filter(unknownModeOf).length;
  const spoilt = tasks.filter(
    ({ status, diagnostics }) => status === 'wrong-values' && diagnostics.some(({ rule }) => rule === 'upstream-fault'),
  ).length;
  const bases = BASES.flatMap((basis) => {
    const { length } = tasks.filter((task) => task.basis === basis);
    return basis !== 'analysed' && length > 0 ? `${length} ${basis}` : [];
  });
  return [
    ...(spoilt > 0 ? [`${spoilt} ${spoilt === 1 ? 'reads' : 'read'} from a task that may be wrong.`] : []),
    ...(conditional > 0 ? [`${conditional} ${conditional === 1 ? 'is' : 'are'} right only under a condition.`] : []),
    ...(modeless > 0
      ? [`Record the mode of ${counted(modeless, 'task')}: Interval, Keys or Snapshot mode can need more.`]
      : []),
    ...(bases.length > 0 ? [`Taken on trust from comments: ${bases.join(', ')}.`] : []),
  ];
}

function summary(outcome: Outcome, diagnostics: readonly Diagnostic[]): string {
  const { tasks, failures } = outcome;
  if (tasks.length === 0) return describeNoTasks(outcome);
  const counts = Object.keys(COLOURS).flatMap((severity) => {
    const { length } = diagnostics.filter((it) => it.severity === severity);
    return length > 0 ? counted(length, severity) : [];
  });
  const fixable = tasks.filter((task) => task.fixable).length;
  const failed = new Set(failures.map(({ path }) => path)).size;
  return [
    `Checked ${counted(tasks.length, 'task script')}: ${counts.length > 0 ? counts.join(', ') : `no ${outcome.baseline?.known ? 'new ' : ''}findings`}.`,
    ...describeBaseline(outcome),
    ...caveats(outcome),
    ...(fixable > 0 && failed === 0 ? [`--fix would record the offsets in ${counted(fixable, 'script')}.`] : []),
    ...(failed > 0 ? [`${counted(failed, 'file')} could not be checked or fixed.`] : []),
  ].join(' ');
}
