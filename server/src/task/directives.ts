import type { Declaration, SideName } from '../analysis/result';
import { type Comment, commentsOf, type ParsedScript, statementOf } from '../syntax/parse';
import { lineAt, startOfNextLine } from '../text/lines';
import { contains, type Span } from '../text/span';
import { type ParsedDuration, parseDuration } from '../time/duration';
import type { Block } from './block';
import type { SettingProblem } from './table';

/** The `# windowlint: …` comments of a script. */
export interface Directives {
  readonly suppressions: readonly Suppression[];
  readonly declarations: readonly Declared[];
  readonly problems: readonly DirectiveProblem[];
}

/** `# windowlint: ignore[rule, rule] reason` */
export interface Suppression {
  readonly span: Span;
  /** It silences the findings that start in here. */
  readonly scope: Span;
  readonly rules: readonly NamedRule[];
}

/** `# windowlint: history=2h future=0 reason` */
export interface Declared extends Declaration {
  readonly reason: string;
}

export interface NamedRule extends Span {
  readonly name: string;
}

export interface DirectiveProblem extends SettingProblem {
  readonly scope: Span;
}

/** What a quick fix writes where the author must supply a duration. */
export const BLANK = '?';

/** The reason that marks a declaration as measured by a replay. Scripts store it, so it must not change. */
export const MEASURED = 'measured, not proven';

/** How such a reason names each side of the worst spell: `at worst 7h back and 5h ahead`. Scripts store these too. */
export const AT_WORST = { lead: 'at worst', history: 'back', future: 'ahead' } as const;

/** How it names the rows that were measured: `rows: merge-union`. Scripts store this too. */
export const MEASURED_ON = 'rows:';

/** A directive runs to the next `#`, so that it can share a comment with others. */
const DIRECTIVE = /(#[ \t]*windowlint[ \t]*:[ \t]*)([^#]*)/gi;
/** A line of the block up to its own comment. A `#` in quotes is text. */
const TOML_CODE = /^(?:[^"'#]+|"(?:[^"\\]|\\.)*"|'[^']*')*/;
const IGNORE = /^(ignore[ \t]*\[)([^\]]*)\]/i;
const SIDE = /\b(history|future)[ \t]*=/gi;
const ROWS = new RegExp(`; *${MEASURED_ON}([^;]+)`, 'i');
const NOT_UNDERSTOOD =
  'This directive is not understood. Write "ignore[rule] reason" or "history=2h future=0" after "windowlint:".';
const MAX_DURATION_WORDS = 10;

export function readDirectives(script: ParsedScript, block: Block | undefined): Directives {
  const suppressions: Suppression[] = [];
  const declarations: Declared[] = [];
  const problems: DirectiveProblem[] = [];
  if (!/windowlint[ \t]*:/i.test(script.text)) return { suppressions, declarations, problems };

  let scope: Span | undefined;
  for (const comment of commentsOf(script)) {
    const isInBlock = block !== undefined && contains(block.span, comment);
    const tomlLength = isInBlock ? (TOML_CODE.exec(comment.text)?.[0].length ?? 0) : 0;
    // Comments within one long statement share the search for its ends.
    if (scope !== undefined && (isInBlock || !contains(scope, comment))) scope = undefined;
    for (const { index, 1: lead = '', 2: rest = '' } of `#${comment.text}`.matchAll(DIRECTIVE)) {
      if (index > 0 && index <= tomlLength) continue;
      const body = rest.trimEnd();
      const bodyStart = comment.start + index + lead.length;
      const span = { start: comment.start + index, end: bodyStart + body.length };
      scope ??= scopeOf(script, block, comment, span);

      const rules = readRuleNames(body, bodyStart);
      const sides = rules.length > 0 ? undefined : readSides(body);
      if (sides === undefined) suppressions.push({ span, scope, rules });
      else if (typeof sides === 'string') problems.push({ span, scope, message: sides });
      else
        declarations.push({
          span,
          statement: scope,
          ...sides,
          isMeasured: sides.reason.toLowerCase().includes(MEASURED),
          measuredOn: ROWS.exec(sides.reason)?.[1]?.trim(),
          atWorst: readAtWorst(sides.reason),
        });
    }
  }
  return { suppressions, declarations, problems };
}

/** The parser sees only a placeholder for a statement that does not parse. */
export function statementAt(script: ParsedScript, offset: number): Span | undefined {
  const statement = statementOf(script, offset);
  return script.errors.find((error) => error.statement.start === statement?.start)?.statement ?? statement;
}

/** A finding on a declaration belongs to the statement that it speaks of. */
export function subjectOf({ declarations }: Directives, span: Span): Span {
  return declarations.find((it) => it.span.start === span.start)?.statement ?? span;
}

/** The name in an `ignore[…]` that silences `rule` there. */
export function silencerOf(directives: Directives, rule: string, span: Span): NamedRule | undefined {
  if (directives.suppressions.length === 0) return undefined;
  const { start } = subjectOf(directives, span);
  for (const { scope, rules } of directives.suppressions) {
    const named = scope.start <= start && start < scope.end && rules.find(({ name }) => name === rule);
    if (named) return named;
  }
  return undefined;
}

/** A statement; or in the settings block, the directive's line, or the next one if it has the line to itself. */
function scopeOf(script: ParsedScript, block: Block | undefined, comment: Comment, directive: Span): Span {
  if (block === undefined || !contains(block.span, comment)) return statementAt(script, comment.start) ?? comment;
  const standsAlone = /^[# \t]*$/.test(script.text.slice(comment.start, directive.start));
  if (!standsAlone) return comment;
  const next = lineAt(script.text, startOfNextLine(script.text, comment));
  // A block that is not closed runs on into the comments above the first statement.
  return block.isClosed ? next : (statementAt(script, comment.start) ?? next);
}

function readRuleNames(body: string, bodyStart: number): NamedRule[] {
  const [, lead = '', list = ''] = IGNORE.exec(body) ?? [];
  return [...list.matchAll(/[^\s,]+/g)].map(({ index, 0: name }) => {
    const start = bodyStart + lead.length + index;
    return { name: name.toLowerCase(), start, end: start + name.length };
  });
}

function readAtWorst(reason: string): Declared['atWorst'] {
  const words =
    reason
      .toLowerCase()
      .split(AT_WORST.lead)[1]
      ?.split(/[\s,;]+/) ?? [];
  const before = (word: string): number | undefined => parseDuration(words[words.indexOf(word) - 1] ?? '').duration;
  return { history: before(AT_WORST.history), future: before(AT_WORST.future) };
}

/** Gives the problem if they cannot be read. */
function readSides(body: string): Pick<Declared, SideName | 'reason'> | string {
  const [before, ...parts] = body.split(SIDE);
  if (before !== '' || parts.length === 0) return NOT_UNDERSTOOD;

  const sides: { history?: number; future?: number; reason: string } = { reason: '' };
  for (let index = 0; index < parts.length; index += 2) {
    const side = parts[index]?.toLowerCase() === 'history' ? 'history' : 'future';
    if (sides[side] !== undefined) return `The ${side} is declared twice.`;
    const read = readLeadingDuration(parts[index + 1] ?? '');
    if (typeof read === 'string') return `${side}: ${read}`;
    if (/^\w+ ?=/.test(read.rest)) return NOT_UNDERSTOOD;
    sides[side] = read.duration;
    sides.reason = `${sides.reason} ${read.rest}`.trim();
  }
  return sides;
}

/** A reason may follow it. A number straight after it is more likely the rest of a mistyped duration. */
function readLeadingDuration(text: string): { duration: number; rest: string } | string {
  const words = text.trim().split(/\s+/);
  if (words[0] === BLANK) return `Replace the ${BLANK} with a duration, such as 2h, or with 0.`;
  const parse = (count: number): ParsedDuration =>
    parseDuration(
      words
        .slice(0, count)
        .join(' ')
        .replaceAll(/^["']|["']?[,;:]?$/g, ''),
    );

  for (let count = Math.min(words.length, MAX_DURATION_WORDS); count > 0; count--) {
    const { duration } = parse(count);
    if (duration === undefined) continue;
    const rest = words.slice(count).join(' ');
    return /^(?:and )?\d/.test(rest) ? (parse(count + 2).problem ?? NOT_UNDERSTOOD) : { duration, rest };
  }
  return parse(/^\d+$/.test(words[0] ?? '') ? 2 : 1).problem ?? NOT_UNDERSTOOD;
}
