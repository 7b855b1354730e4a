// The script as a whole: its inputs, its outputs, and the statements that did not parse.
import { isBinding, isVariable, nodesIn } from '../../syntax/names';
import type { ParsedScript } from '../../syntax/parse';
import { namesBoundBy, wordsIn } from '../../syntax/recovery';
import { spanOf, type ParseNode } from '../../syntax/tree';
import { isInputName, isOutputName } from '../../task/settings';
import type { Span } from '../../text/span';
import { words } from '../domain/names';
import { unknown } from '../domain/obstacles';
import { constant } from '../domain/plain';
import { READING } from '../domain/range';
import { OWN_ROW } from '../domain/reach';
import { withColumns } from '../domain/rows';
import { gapless } from '../domain/signal';
import type { Context } from '../machine/context';
import { LimitReached } from '../machine/limits';
import type { Script } from '../machine/running';
import { Scope } from '../machine/scope';
import type { Table, Value } from '../machine/values';
import { SETTING, unknownResult } from '../operations/trouble/unknown';
import type { NameUse, Place } from '../result';
import { GOES_ON, type Outcome } from './control/branches';
import { isForReports, isModelled, isNumeric, libraryValue, mayExport } from './evaluate/libraries';

/** Stream may well have imported these for the script. */
const USUAL_ALIASES = new Map([
  ['pd', 'pandas'],
  ['np', 'numpy'],
  ['math', 'math'],
]);
const OTHER_BUILTINS = words('object bytes complex filter delattr chr ord hex bin issubclass NotImplemented');

/** The builtins for which numpy, scipy or pylab have a function of their own. */
const REDEFINED = words('abs all any bool divmod max min pow round sum');

export class RunningScript implements Script {
  readonly scope: Scope;
  readonly inputs = new Map<string, NameUse>();

  readonly outputs = new Map<string, Span>();

  private readonly tables = new Map<string, Table>();

  constructor(
    private readonly context: Context,
    readonly parsed: ParsedScript,
  ) {
    this.scope = new Scope(context.store, 'module', undefined, {
      missing: (name, span) => this.missing(name, span),
      isInput: (name) => isInputName(name, context.settings),
      input: (name) => this.input(name),
      onBind: (name, span) => {
        if (isOutputName(name, context.settings)) this.outputs.set(name, span);
      },
    });
  }

  guessInputsAndOutputs(): void {
    const { settings } = this.context;
    const { text, module, errors } = this.parsed;
    const variables = [...nodesIn(module)].filter(isVariable).toReversed();
    const bound = new Set([
      ...variables.filter(isBinding).map(({ d }) => d.value),
      ...errors.flatMap(({ statement }) => namesBoundBy(text.slice(statement.start, statement.end))),
    ]);
    const uses = [
      ...variables.map((node) => ({ name: node.d.value, span: spanOf(node) })),
      ...errors.flatMap(({ statement }) => wordsIn(text, statement)),
    ];
    for (const { name, span } of uses) {
      if (isInputName(name, settings) && !bound.has(name)) this.missing(name, span);
      if (isOutputName(name, settings) && bound.has(name) && !this.outputs.has(name)) this.outputs.set(name, span);
    }
  }

  private missing(name: string, span: Span): Value {
    const { context } = this;
    const input = this.input(name);
    if (input && !this.inputs.has(name)) this.inputs.set(name, { name, span });
    if (input) return input;
    if (name === '__file__' && context.resolver.scriptPath) return constant(context.resolver.scriptPath);
    const isOwn = this.scope.starred.every((module) => !isModelled(`${module}.${name}`));
    const alias = isOwn ? USUAL_ALIASES.get(name) : undefined;
    return alias ? libraryValue(context, alias) : unboundName(context, this.scope, name, span);
  }

  private input(name: string): Table | undefined {
    if (!this.tables.has(name) && isInputName(name, this.context.settings)) this.tables.set(name, this.newInput());
    return this.tables.get(name);
  }

  /** Assumed about Stream: an input is a DataFrame with a naive UTC index, and one column with a value on every row. */
  private newInput(): Table {
    const shape = { kind: 'rows', form: 'frame', labels: 'time', timeline: this.context.input, columns: [] } as const;
    const rows = withColumns(shape, [
      { name: { isInput: true }, signal: gapless(OWN_ROW, { range: READING, heldAs: 'floats' }) },
    ]);
    // It was there before any branch that first reads it.
    return { kind: 'table', cell: this.context.store.cell(rows, 0) };
  }
}

/** The value of a name that a module has not bound. */
export function unboundName(context: Context, scope: Scope, name: string, span: Place): Value {
  const modules = [...scope.starred.toReversed(), 'builtins'];
  const at = modules.findIndex((module) => isModelled(`${module}.${name}`));
  const path = at < 0 ? undefined : `${modules[at]}.${name}`;
  const mayHide = (module: string): boolean =>
    path !== `builtins.${name}`
      ? mayExport(module, name)
      : REDEFINED.has(name) && (isNumeric(module) || isForReports(module));
  const later = modules.slice(0, Math.max(0, at)).find(mayHide);
  if (later !== undefined) {
    const reason = `The import of all names from ${later} may replace ${name}.`;
    return unknownResult(context, { ...unknown(span, reason, 'Import the names that you need.'), isSetting: true }, []);
  }
  const isBuiltin = OTHER_BUILTINS.has(name) || /(?:Error|Exception|Warning|Exit)$/.test(name);
  if (path !== undefined || isBuiltin) return libraryValue(context, path ?? `builtins.${name}`);
  if (name === 'globals') throw new LimitReached('The script hands globals on, and so may set any variable.');
  if (name.startsWith('__')) return SETTING;
  context.raising.noteStop({ span });
  const obstacle =
    scope === context.script.scope
      ? unknown(
          span,
          `${name} is not defined in the script.`,
          'Define it, or list it under inputs in the settings block.',
        )
      : unknown(
          span,
          `${name} is not defined in the module that uses it.`,
          'Define it there, or pass it as an argument.',
        );
  return unknownResult(context, obstacle, []);
}

/** For a statement that did not parse: whatever it looks set to bind is unknown, and depends on all that it mentions. */
export function standIn(context: Context, scope: Scope, node: ParseNode): Outcome | undefined {
  const { text, errors } = context.places.fileOf(node);
  const error = errors.find(({ statement }) => statement.start === node.start);
  if (error === undefined) return undefined;
  const mentioned = wordsIn(text, error.statement);
  const bound = new Set(namesBoundBy(text.slice(error.statement.start, error.statement.end)));
  const isRead = (name: string): boolean => !bound.has(name) || mentioned.filter((use) => use.name === name).length > 1;
  const values = mentioned.flatMap(
    ({ name, span }) =>
      scope.lookUp(name) ?? (scope.globals?.isInput(name) && isRead(name) ? scope.globals.missing(name, span) : []),
  );
  const obstacle = {
    kind: 'unknown',
    cause: 'syntax-error',
    span: error.span,
    reason: 'This statement does not parse.',
    advice: 'Finish or correct it.',
  } as const;
  const value = unknownResult(context, obstacle, values);
  for (const { name, span } of mentioned.toReversed())
    if (bound.has(name) && scope.lookUp(name)?.kind !== 'library') scope.bind(name, value, span);
  const returns = scope.kind === 'function' && mentioned.some(({ name }) => name === 'return');
  return returns ? { goesOn: false, returned: value } : GOES_ON;
}
