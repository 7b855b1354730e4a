import { ArgCategory, type CallNode, type ParseNode } from '../../syntax/tree';
import { dataDependent, DECLARE, unknown } from '../domain/obstacles';
import { isNone, NONE, numberOf, textOf } from '../domain/plain';
import { dependsOnRows, obstaclesOf } from '../domain/reach';
import type { Obstacle, Place, Step } from '../result';
import type { Context } from './context';
import { partsOf, signalOf } from './dependence';
import { describe } from './describe';
import { positionsOn, signatureOf, type Parameter, type Signature } from './signature';
import { isPlain, type Value } from './values';

/** Where an operation is written. */
export interface Site {
  readonly span: Place;
  /** Present where the arguments in the text are the call's own. */
  readonly node?: CallNode;
}

/** Thrown by a model that cannot read its call. The result is then unknown. */
export class NotUnderstood {
  constructor(readonly obstacle: Obstacle) {}
}

/** The arguments of one call. Any that the model does not read might change the reach, so the call is then unknown. */
export class Call {
  /** Made on first use: many calls have no argument. */
  private read: Set<Parameter | number | string> | undefined;
  private labelled: string | undefined;

  constructor(
    readonly context: Context,
    readonly name: string,
    readonly site: Site,
    readonly args: readonly Value[],
    readonly keywords: ReadonlyMap<string, Value>,
    private readonly binding?: Binding,
  ) {}

  /** Runs a model on this call's arguments, under the names that it declares. */
  bind<T>(parameters: string, model: (call: Call) => T): T {
    const signature = signatureOf(parameters);
    const named = new Map<Parameter, Value>();
    const bound = new Call(this.context, this.name, this.site, this.args, this.keywords, { signature, named });
    const give = (parameter: Parameter | undefined, key: number | string, value: Value): void => {
      this.markRead(key);
      if (parameter === undefined || named.has(parameter)) return;
      named.set(parameter, value);
      bound.markRead(key);
    };
    const positional = positionsOn(signature, this.context.versions);
    for (const [at, value] of this.args.entries()) give(positional[at], at, value);
    for (const [name, value] of this.keywords) give(signature.byName.get(name), name, value);
    const result = model(bound);
    bound.finish();
    return result;
  }

  /** `None` counts as absent. */
  value(name: string): Value | undefined {
    const value = this.given(name);
    return isNone(value) ? undefined : value;
  }

  given(name: string): Value | undefined {
    const parameter = this.binding?.signature.byName.get(name);
    const value = parameter && this.binding?.named.get(parameter);
    if (value) this.markRead(parameter);
    return value;
  }

  /** The arguments that the model is to read, to be handed on by name. */
  named(): Map<string, Value> {
    const declared = [...(this.binding?.named.keys() ?? [])].filter(({ role }) => role === 'read');
    return new Map(declared.map(({ names: [name = ''] }) => [name, this.given(name) ?? NONE]));
  }

  /** The argument, if it is declared for the binder to apply. */
  effect(name: string): Value | undefined {
    return this.binding?.signature.byName.get(name)?.role === 'effect' ? this.value(name) : undefined;
  }

  /** It does not count as reading the argument. */
  has(name: string): boolean {
    const parameter = this.binding?.signature.byName.get(name);
    const value = parameter && this.binding?.named.get(parameter);
    return value !== undefined && !isNone(value);
  }

  /** The arguments that are declared with `+`, in their order. */
  operands(): Value[] {
    const declared = this.binding?.signature.parameters.filter(({ role }) => role === 'operand') ?? [];
    return declared.flatMap(({ names: [name = ''] }) => this.value(name) ?? []);
  }

  required(name: string): Value {
    return this.value(name) ?? this.refuse(`${this.name}() is given no ${name} argument.`);
  }

  number(name: string): number | undefined {
    const value = this.value(name);
    const number = numberOf(value);
    return value && (number !== undefined && Number.isFinite(number) ? number : this.unreadable(name));
  }

  integer(name: string): number | undefined {
    const number = this.number(name);
    if (number === undefined || Number.isSafeInteger(number)) return number;
    return this.refuse(`The ${name} of ${this.name}() is ${number}, where a whole number is needed.`);
  }

  text(name: string): string | undefined {
    const value = this.value(name);
    return value && (textOf(value) ?? this.unreadable(name));
  }

  flag(name: string): boolean | undefined {
    const number = this.number(name);
    return number === undefined ? undefined : number !== 0;
  }

  choice<const T extends string>(name: string, options: readonly T[]): T | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    return (
      options.find((option) => option === text) ??
      this.refuse(`windowlint cannot follow ${this.label()} with this ${name}.`)
    );
  }

  /** Whether the call works across the columns of each row. */
  acrossColumns(): boolean {
    const axis = this.value('axis');
    if (axis === undefined) return false;
    const spelled = numberOf(axis) ?? textOf(axis) ?? this.unreadable('axis');
    return spelled === 1 || spelled === 'columns';
  }

  private markRead(key: Parameter | number | string): void {
    (this.read ??= new Set()).add(key);
  }

  /** Every argument that has not been read, for a result that is to depend on all of them in full. */
  unread(): Value[] {
    const named = [...(this.binding?.named ?? [])].filter(
      ([parameter]) => !this.read?.has(parameter) && parameter.role !== 'effect',
    );
    for (const [parameter] of named) this.markRead(parameter);
    return [...named.map(([, value]) => value), ...this.restValues()].filter((value) => !isNone(value));
  }

  /** What `*args` and `**` gather, to be handed on to another call. */
  rest(): { args: Value[]; keywords: Map<string, Value> } {
    const { takesArgs = true, takesKeywords = true } = this.binding?.signature ?? {};
    const args = this.args.filter((_, position) => takesArgs && !this.read?.has(position));
    const keywords = new Map([...this.keywords].filter(([name]) => takesKeywords && !this.read?.has(name)));
    if (takesArgs) for (const position of this.args.keys()) this.markRead(position);
    for (const name of keywords.keys()) this.markRead(name);
    return { args, keywords };
  }

  restValues(): Value[] {
    const { args, keywords } = this.rest();
    return [...args, ...keywords.values()];
  }

  /** Refuses the call if the model left an argument unread. */
  finish(): void {
    const refuse = (name: string): never =>
      this.refuse(`windowlint cannot follow the ${name} argument of ${this.name}().`);
    for (const name of this.keywords.keys()) if (!this.read?.has(name)) refuse(name);
    const position = this.args.findIndex((_, at) => !this.read?.has(at));
    if (position >= 0) this.refuse(`windowlint cannot follow argument ${position + 1} of ${this.name}().`);
    for (const [parameter, value] of this.binding?.named ?? []) {
      if (this.read?.has(parameter) || isNone(value) || (parameter.role === 'inert' && isFixed(value))) continue;
      refuse(parameter.names.find((name) => this.keywords.has(name)) ?? parameter.names[0] ?? '');
    }
  }

  /** The same call with other arguments, as when a function hands its work to a method. */
  with(args: readonly Value[], keywords: ReadonlyMap<string, Value> = new Map(), name = this.name): Call {
    return new Call(this.context, name, { span: this.site.span }, args, keywords);
  }

  /** This method's call as a function's, which takes the object first. */
  handedTo(owner: Value): Call {
    const { args, keywords } = this.rest();
    const call = new Call(this.context, this.name, { span: this.site.span }, [owner, ...args], keywords);
    call.labelled = this.label();
    return call;
  }

  /** This call with nothing bound or read yet, for arguments that were stored to be read later. */
  again(): Call {
    return new Call(this.context, this.name, this.site, this.args, this.keywords);
  }

  label(): string {
    return (this.labelled ??= this.writeLabel());
  }

  private writeLabel(): string {
    const written = this.site.node?.d.args ?? [];
    const isPlainly =
      written.length === this.args.length + this.keywords.size &&
      written.every(({ d }) => d.argCategory === ArgCategory.Simple);
    const show = (value: Value, at: number): string =>
      describe(value, isPlainly ? this.textOf(written[at]?.d.valueExpr) : undefined);
    const shown = this.args.map(show);
    for (const [name, value] of this.keywords) shown.push(`${name}=${show(value, shown.length)}`);
    return `${this.name}(${shown.join(', ')})`;
  }

  private textOf(node: ParseNode | undefined): string | undefined {
    return node && this.context.places.fileOf(node).text.slice(node.start, node.start + node.length);
  }

  step(effect: string, extras?: Pick<Step, 'example' | 'rewrites'>): Step {
    return { span: this.site.span, label: this.label(), effect, example: extras?.example, rewrites: extras?.rewrites };
  }

  refuse(reason: string, advice?: string): never {
    throw new NotUnderstood(unknown(this.site.span, reason, advice));
  }

  unreadable(name: string): never {
    for (const part of partsOf(...this.args, ...this.keywords.values()))
      if (part.kind === 'library' && part.unread)
        this.refuse(`The ${name} of ${this.name}() comes from ${part.path}. ${part.unread.reason}`, part.unread.advice);
    const obstacles = [...this.args, ...this.keywords.values()].flatMap((given) =>
      given.kind === 'opaque' ? obstaclesOf(given.signal.reach) : [],
    );
    // A cure for the argument is one for the call.
    const cause = obstacles.find(
      ({ kind, isSetting: isOfSetting, advice }) => isOfSetting || (kind === 'unknown' && !advice.includes(DECLARE)),
    );
    if (cause) this.refuse(`The ${name} of ${this.name}() cannot be worked out. ${cause.reason}`, cause.advice);
    const kinds = obstacles.map(({ kind }) => kind);
    // One that the data decides has been understood well enough.
    if (kinds.includes('unbounded') && !kinds.includes('unknown')) {
      const reason = `The ${name} of ${this.name}() is worked out from the data.`;
      throw new NotUnderstood(dataDependent(this.site.span, reason, `Write it as a constant, or ${DECLARE}.`));
    }
    const files = [...this.context.files.unread.values()];
    if (files[0] && kinds.length === 0 && [...partsOf(...this.args, ...this.keywords.values())].some(isSetting)) {
      const reasons = files.map(({ reason }) => reason).join(' ');
      this.refuse(`The ${name} of ${this.name}() may come from a file. ${reasons}`, files[0].advice);
    }
    return this.refuse(
      `The ${name} of ${this.name}() cannot be worked out from the script.`,
      `Write it as a constant, or ${DECLARE}.`,
    );
  }
}

function isSetting(value: Value): boolean {
  return value.kind === 'opaque' && isFixed(value);
}

/** It is the same in every run. */
function isFixed(value: Value): boolean {
  if (isPlain(value)) return true;
  const { reach } = signalOf(value);
  return (
    !dependsOnRows(reach) &&
    obstaclesOf(reach).every((obstacle) => obstacle.isSetting) &&
    ![...partsOf(value)].some(({ kind }) => kind === 'function' || kind === 'table')
  );
}

/** The arguments that a signature has named, and those that are left over. */
interface Binding {
  readonly signature: Signature;
  readonly named: ReadonlyMap<Parameter, Value>;
}
