import { ArgCategory, type CallNode, type ParseNode } from '../../syntax/tree';
import type { Span } from '../../text/span';
import { unknown } from '../domain/obstacles';
import { isNone, numberOf, textOf } from '../domain/plain';
import type { Obstacle, Step } from '../result';
import type { Context } from './context';
import { describe } from './describe';
import type { Value } from './values';

/** Where an operation is written. */
export interface Site {
  readonly span: Span;
  /** Present where the arguments in the text are the call's own, so that a rewrite can edit them. */
  readonly node?: CallNode;
}

/** Thrown by a model that cannot read its call. The result is then unknown. */
export class NotUnderstood {
  constructor(readonly obstacle: Obstacle) {}
}

/** These never change which rows a value depends on. */
const HARMLESS_KEYWORDS = new Set(
  'copy dtype engine engine_kwargs errors numeric_only observed validate verify_integrity ddof inplace'.split(' '),
);

/** The position of an argument that can only be given by name. */
export const KEYWORD = -1;

/** The arguments of one call. It notes which ones the model reads, because any other might change the reach. */
export class Call {
  /** Made on first use: many calls have no argument. */
  private read: Set<number | string> | undefined;
  private labelled: string | undefined;

  constructor(
    readonly context: Context,
    readonly name: string,
    readonly site: Site,
    readonly args: readonly Value[],
    readonly keywords: ReadonlyMap<string, Value>,
  ) {}

  /** `None` counts as absent. */
  value(position: number, name?: string): Value | undefined {
    const value = this.given(position, name);
    return isNone(value) ? undefined : value;
  }

  given(position: number, name = ''): Value | undefined {
    const byName = this.keywords.get(name);
    const value = byName ?? (position === KEYWORD ? undefined : this.args[position]);
    if (value) this.markRead(byName ? name : position);
    return value;
  }

  required(position: number, name = 'first'): Value {
    return this.value(position, name) ?? this.refuse(`${this.name}() is given no ${name} argument.`);
  }

  number(position: number, name: string): number | undefined {
    const value = this.value(position, name);
    const number = numberOf(value);
    return value && (number !== undefined && Number.isFinite(number) ? number : this.unreadable(name));
  }

  integer(position: number, name: string): number | undefined {
    const number = this.number(position, name);
    if (number === undefined || Number.isSafeInteger(number)) return number;
    return this.refuse(`The ${name} of ${this.name}() is ${number}, where a whole number is needed.`);
  }

  text(position: number, name: string): string | undefined {
    const value = this.value(position, name);
    return value && (textOf(value) ?? this.unreadable(name));
  }

  flag(position: number, name: string): boolean | undefined {
    const number = this.number(position, name);
    return number === undefined ? undefined : number !== 0;
  }

  choice<const T extends string>(position: number, name: string, options: readonly T[]): T | undefined {
    const text = this.text(position, name);
    if (text === undefined) return undefined;
    return (
      options.find((option) => option === text) ?? this.refuse(`${this.label()} is not modelled with this ${name}.`)
    );
  }

  /** Whether the call works across the columns of each row. */
  acrossColumns(position: number): boolean {
    const axis = this.value(position, 'axis');
    if (axis === undefined) return false;
    const spelled = numberOf(axis) ?? textOf(axis) ?? this.unreadable('axis');
    return spelled === 1 || spelled === 'columns';
  }

  ignore(...names: readonly string[]): void {
    for (const name of names) if (this.keywords.has(name)) this.markRead(name);
  }

  private markRead(key: number | string): void {
    (this.read ??= new Set()).add(key);
  }

  /** Takes every argument that has not been read. */
  rest(): { args: Value[]; keywords: Map<string, Value> } {
    const args = this.args.filter((_, position) => !this.read?.has(position));
    const keywords = new Map<string, Value>();
    for (const [name, value] of this.keywords)
      if (!this.read?.has(name) && name !== 'inplace') keywords.set(name, value);
    for (const position of this.args.keys()) this.markRead(position);
    for (const name of keywords.keys()) this.markRead(name);
    return { args, keywords };
  }

  restValues(): Value[] {
    const { args, keywords } = this.rest();
    return [...args, ...keywords.values()];
  }

  /** Refuses the call if the model left an argument unread. */
  finish(): void {
    for (const name of this.keywords.keys()) {
      if (this.read?.has(name) || HARMLESS_KEYWORDS.has(name)) continue;
      this.refuse(`The ${name} argument of ${this.name}() is not modelled.`);
    }
    const position = this.args.findIndex((_, at) => !this.read?.has(at));
    if (position >= 0) this.refuse(`Argument ${position + 1} of ${this.name}() is not modelled.`);
  }

  /** The same call with other arguments, as when a function hands its work to a method. */
  with(args: readonly Value[], keywords: ReadonlyMap<string, Value> = new Map(), name = this.name): Call {
    return new Call(this.context, name, { span: this.site.span }, args, keywords);
  }

  /** This call with nothing read yet, for arguments that were stored to be read later. */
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
    return node && this.context.text.slice(node.start, node.start + node.length);
  }

  step(effect: string, extras?: Pick<Step, 'example' | 'rewrites'>): Step {
    return { span: this.site.span, label: this.label(), effect, example: extras?.example, rewrites: extras?.rewrites };
  }

  refuse(reason: string, advice?: string): never {
    throw new NotUnderstood(unknown(this.site.span, reason, advice));
  }

  unreadable(name: string): never {
    return this.refuse(
      `The ${name} of ${this.name}() cannot be worked out from the script.`,
      'Write it as a constant, or declare the reach with `# windowlint: history=… future=…`.',
    );
  }
}
