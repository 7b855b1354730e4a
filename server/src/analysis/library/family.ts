import type { Rows } from '../domain/rows';
import type { Call, Site } from '../machine/call';
import type { Context } from '../machine/context';
import type { Table, Value } from '../machine/values';

export type FunctionModel = (call: Call) => Value | Rows;
export type MethodModel = (call: Call, rows: Rows, table: Table) => Value | Rows;
export type AttributeModel = (context: Context, table: Table, site: Site) => Value | Rows;

/** The models of one kind of operation. Each key lists the names that share a model, with spaces between. */
export interface Family {
  readonly title: string;
  /** For the manual. */
  readonly summary: string;
  /** Of a Series, DataFrame, index or array. */
  readonly methods?: Readonly<Record<string, MethodModel>>;
  readonly attributes?: Readonly<Record<string, AttributeModel>>;
  /** A key starts with the module: `numpy: mean std`. */
  readonly functions?: Readonly<Record<string, FunctionModel>>;
  /** The names that the family's own objects answer to, by their pandas class. */
  readonly members?: Readonly<Record<string, Iterable<string>>>;
}

export function asValue(context: Context, result: Value | Rows): Value {
  return result.kind === 'rows' ? context.table(result) : result;
}
