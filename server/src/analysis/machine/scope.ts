import type { Span } from '../../text/span';
import type { Cell, Store } from './store';
import type { UserFunction, Value } from './values';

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
  /** Modules that were imported with `*`. */
  readonly starred: string[] = [];

  private readonly cells = new Map<string, Cell<Value | undefined>>();
  private redirects: Map<string, Scope> | undefined;
  private readonly born: number;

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

  /** Functions do not see the names of the class that they are written in. */
  get closure(): Scope {
    return this.kind === 'members' && this.parent ? this.parent.closure : this;
  }

  own(name: string): Value | undefined {
    return this.cells.get(name)?.value;
  }

  lookUp(name: string): Value | undefined {
    return this.own(name) ?? (this.redirects?.get(name) ?? this.parent)?.lookUp(name);
  }

  valuesOf(names: readonly string[]): Value[] {
    return names.flatMap((name) => this.lookUp(name) ?? this.globals?.input(name) ?? []);
  }

  bind(name: string, value: Value | undefined, span?: Span): void {
    const target = this.redirects?.get(name);
    if (target) return target.bind(name, value, span);
    const cell = this.cells.get(name) ?? this.store.cell<Value | undefined>(undefined, this.born);
    this.cells.set(name, cell);
    this.store.write(cell, value);
    if (span && this.kind === 'module') this.globals?.onBind(name, span);
  }

  /** `global` or `nonlocal`. */
  redirect(name: string, isGlobal: boolean): void {
    let target = isGlobal ? this.module : this.parent;
    while (!isGlobal && target?.parent && target.own(name) === undefined) target = target.parent;
    if (target && target !== this) (this.redirects ??= new Map()).set(name, target);
  }

  names(): string[] {
    return [...this.cells.keys()].filter((name) => this.own(name) !== undefined);
  }

  values(): (Value | undefined)[] {
    return [...this.cells.values()].map(({ value }) => value);
  }
}
