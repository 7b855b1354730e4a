import { localNamesOf } from '../../syntax/names';
import type { Span } from '../../text/span';
import { NONE } from '../domain/plain';
import type { Reach } from '../domain/reach';
import { partsOf } from './dependence';
import type { Cell, Store } from './store';
import { ifBound, withBuffer, type UserFunction, type Value } from './values';

/** What the module's scope does beyond holding variables. */
export interface Globals {
  /** The value of a name that the script has not bound. */
  readonly missing: (name: string, span: Span) => Value;
  readonly isInput: (name: string) => boolean;
  /** An input's table, without counting that as a use of it. */
  readonly input: (name: string) => Value | undefined;
  readonly onBind: (name: string, span: Span) => void;
}

/** The variables of a module, call or comprehension, or the members of a class or instance. */
export class Scope {
  /** The function that is running. */
  call: { readonly callee: UserFunction; readonly onYield?: (item: Value) => void } | undefined;

  private readonly cells = new Map<string, Cell<Value | undefined>>();
  private redirects: Map<string, Scope> | undefined;
  readonly born: number;

  constructor(
    private readonly store: Store,
    readonly kind: 'module' | 'function' | 'comprehension' | 'members',
    readonly parent?: Scope,
    readonly globals: Globals | undefined = parent?.globals,
  ) {
    this.born = store.tick();
  }

  get module(): Scope {
    return this.parent?.module ?? this;
  }

  /** The modules that were imported with `*`. They are kept in a variable of that name, so that a branch can be undone. */
  get starred(): string[] {
    return [...partsOf(this.own('*') ?? NONE)].flatMap((part) => (part.kind === 'library' ? part.path : []));
  }

  /** Functions do not see the names of the class that they are written in. */
  get closure(): Scope {
    return this.kind === 'members' && this.parent ? this.parent.closure : this;
  }

  own(name: string): Value | undefined {
    return ifBound(this.cells.get(name)?.value);
  }

  /** What decides whether the name has been assigned here, if that is in doubt. */
  doubtOf(name: string): Reach | undefined {
    const held = this.cells.get(name)?.value;
    return held?.kind === 'choice' && held.mayBeUnbound ? held.condition : undefined;
  }

  /** The scope in which a name is found. */
  homeOf(name: string): Scope | undefined {
    return this.own(name) ? this : (this.redirects?.get(name) ?? this.parent)?.homeOf(name);
  }

  lookUp(name: string): Value | undefined {
    return this.homeOf(name)?.own(name);
  }

  valuesOf(names: readonly string[]): Value[] {
    return names.flatMap((name) => this.lookUp(name) ?? this.globals?.input(name) ?? []);
  }

  bind(name: string, value: Value | undefined, span?: Span): void {
    const target = this.redirects?.get(name);
    if (target) return target.bind(name, value, span);
    const cell = this.cells.get(name) ?? {
      value: undefined,
      born: this.born,
      isVariable: true,
      hides: this.kind === 'members' || (this.kind === 'module' && this.globals?.isInput(name) === true),
    };
    this.cells.set(name, cell);
    this.store.write(cell, value && withBuffer(this.store, value));
    if (span && this.kind === 'module') this.globals?.onBind(name, span);
  }

  /** `global` or `nonlocal`. */
  redirect(name: string, isGlobal: boolean): void {
    let target = isGlobal ? this.module : this.parent;
    while (!isGlobal && target?.parent && !target.binds(name)) target = target.parent;
    if (target && target !== this) (this.redirects ??= new Map()).set(name, target);
  }

  binds(name: string): boolean {
    const node = this.call?.callee.node;
    return this.own(name) !== undefined || (node !== undefined && localNamesOf(node).has(name));
  }

  names(): string[] {
    return [...this.cells.keys()].filter((name) => this.own(name) !== undefined);
  }

  values(): (Value | undefined)[] {
    return [...this.cells.values()].map(({ value }) => ifBound(value));
  }
}
