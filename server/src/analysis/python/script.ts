// The script as a whole: its inputs, its outputs, and the statements that did not parse.
import type { ParsedScript } from '../../syntax/parse';
import { namesBoundBy } from '../../syntax/recovery';
import type { ParseNode } from '../../syntax/tree';
import { isInputName, isOutputName } from '../../task/settings';
import type { Span } from '../../text/span';
import { unknown } from '../domain/obstacles';
import { OWN_ROW } from '../domain/reach';
import { withColumns } from '../domain/rows';
import { gapless } from '../domain/signal';
import { words } from '../library/family';
import type { Context } from '../machine/context';
import { Scope } from '../machine/scope';
import type { Table, Value } from '../machine/values';
import { SETTING, unknownResult } from '../operations/unknown';
import type { NameUse } from '../result';
import { GOES_ON, type Outcome } from './control/branches';
import { isModelled, libraryValue } from './evaluate/libraries';

/** Stream may well have imported these for the script. */
const USUAL_ALIASES = new Map([
  ['pd', 'pandas'],
  ['np', 'numpy'],
  ['math', 'math'],
]);
const OTHER_BUILTINS = words('object bytes complex filter iter next chr ord hex bin issubclass NotImplemented');

export class Script {
  readonly scope: Scope;
  readonly inputs = new Map<string, NameUse & { readonly table: Table }>();
  /** Where each output was last assigned. */
  readonly outputs = new Map<string, Span>();

  constructor(
    private readonly context: Context,
    readonly parsed: ParsedScript,
  ) {
    this.scope = new Scope(context.store, 'module', undefined, {
      missing: (name, span) => this.missing(name, span),
      isInput: (name) => isInputName(name, context.settings),
      onBind: (name, span) => {
        if (isOutputName(name, context.settings)) this.outputs.set(name, span);
      },
    });
  }

  readsInput({ start, end }: Span): boolean {
    return this.namesIn({ start, end }).some(({ name }) => isInputName(name, this.context.settings));
  }

  /** For a statement that did not parse: whatever it looks set to bind is unknown, and depends on all that it mentions. */
  standIn(scope: Scope, node: ParseNode): Outcome | undefined {
    if (this.parsed.errors.length === 0) return undefined;
    const error = this.parsed.errors.find(({ statement }) => statement.start === node.start);
    if (error === undefined) return undefined;
    const { start, end } = error.statement;
    const text = this.parsed.text.slice(start, end);
    const mentioned = this.namesIn(error.statement);
    const bound = new Set(namesBoundBy(text));
    const isRead = (name: string): boolean =>
      !bound.has(name) || mentioned.filter((use) => use.name === name).length > 1 || scope.lookUp(name) !== undefined;
    const values = mentioned.flatMap(
      ({ name, span }) =>
        scope.lookUp(name) ??
        (isInputName(name, this.context.settings) && isRead(name) ? this.missing(name, span) : []),
    );
    const obstacle = {
      kind: 'unknown',
      cause: 'syntax-error',
      span: error.span,
      reason: 'This statement does not parse.',
      advice: 'Finish or correct it.',
    } as const;
    const value = unknownResult(this.context, obstacle, values);
    for (const { name, span } of mentioned.toReversed())
      if (bound.has(name) && scope.lookUp(name)?.kind !== 'library') scope.bind(name, value, span);
    return scope.kind === 'function' && /\breturn\b/.test(text) ? { goesOn: false, returned: value } : GOES_ON;
  }

  /** When the script could not be run to its end, its text says what it would have read and written. */
  guessInputsAndOutputs(): void {
    const { settings } = this.context;
    const bound = new Set(namesBoundBy(this.parsed.text));
    for (const { name, span } of this.namesIn({ start: 0, end: this.parsed.text.length })) {
      if (isInputName(name, settings) && !bound.has(name)) this.missing(name, span);
      if (isOutputName(name, settings) && bound.has(name) && !this.outputs.has(name)) this.outputs.set(name, span);
    }
  }

  private namesIn({ start, end }: Span): NameUse[] {
    const matches = this.parsed.text.slice(start, end).matchAll(/(?<![.\w'"])[A-Za-z_]\w*/g);
    return Array.from(matches, ({ 0: name, index }) => ({
      name,
      span: { start: start + index, end: start + index + name.length },
    }));
  }

  private missing(name: string, span: Span): Value {
    const { context } = this;
    if (isInputName(name, context.settings)) {
      const input = this.inputs.get(name) ?? { name, span, table: this.newInput() };
      this.inputs.set(name, input);
      return input.table;
    }
    const path = [...this.scope.starred.toReversed(), 'builtins'].map((module) => `${module}.${name}`).find(isModelled);
    const isBuiltin = OTHER_BUILTINS.has(name) || /(?:Error|Exception|Warning|Exit)$/.test(name);
    const library = path ?? USUAL_ALIASES.get(name) ?? (isBuiltin ? `builtins.${name}` : undefined);
    if (library !== undefined) return libraryValue(context, library);
    if (name.startsWith('__')) return SETTING;
    return unknownResult(
      context,
      unknown(
        span,
        `${name} is not defined in the script.`,
        'Define it, or list it under inputs in the settings block.',
      ),
      [],
    );
  }

  /** Assumed about Stream: an input is a DataFrame with a naive UTC index, and one column with a value on every row. */
  private newInput(): Table {
    const shape = { kind: 'rows', form: 'frame', labels: 'time', timeline: this.context.input, columns: [] } as const;
    const rows = withColumns(shape, [{ name: {}, signal: gapless(OWN_ROW) }]);
    // It was there before any branch that first reads it.
    return { kind: 'table', cell: this.context.store.cell(rows, 0), sharers: [] };
  }
}
