import type { Rows } from '../domain/rows';
import type { Call, Site } from '../machine/call';
import type { Context } from '../machine/context';
import type { Table, Value } from '../machine/values';

export type FunctionModel = (call: Call) => Value | Rows;
export type MethodModel = (call: Call, rows: Rows, table: Table) => Value | Rows;
export type AttributeModel = (context: Context, table: Table, site: Site) => Value | Rows;

/** All that is known of one call. `binder.ts` applies it. */
export interface Model<Run> {
  /** As `Signature` describes. */
  readonly parameters: string;
  /** Where a DataFrame's method takes them in another order. */
  readonly ofFrames?: string;
  /** Whether the result shares memory with the table that the method is called on, or with the first argument. */
  readonly memory: 'fresh' | 'view' | 'view-on-pandas-2';
  readonly run: Run;
}

export function fresh<Run>(parameters: string, run: Run): Model<Run> {
  return { parameters, memory: 'fresh', run };
}

export function view<Run>(parameters: string, run: Run): Model<Run> {
  return { parameters, memory: 'view', run };
}

export function viewOnPandas2<Run>(parameters: string, run: Run): Model<Run> {
  return { parameters, memory: 'view-on-pandas-2', run };
}

/** The models of one kind of operation. Each key lists the names that share a model, with spaces between. */
export interface Family {
  readonly title: string;
  /** For the manual. */
  readonly summary: string;
  /** Of a Series, DataFrame or index. An array's method is numpy's function of that name, if there is one. */
  readonly methods?: Readonly<Record<string, Model<MethodModel>>>;
  readonly attributes?: Readonly<Record<string, AttributeModel>>;
  /** A key starts with the module: `numpy: mean std`. */
  readonly functions?: Readonly<Record<string, Model<FunctionModel>>>;
  /** The names that the family's own objects answer to, by their pandas class. */
  readonly members?: Readonly<Record<string, Iterable<string>>>;
}
