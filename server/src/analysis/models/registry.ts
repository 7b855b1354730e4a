import { accessors } from './accessors';
import { arithmetic } from './arithmetic';
import { arrays } from './arrays';
import { columns } from './columns';
import { conditions } from './conditions';
import { constructors } from './constructors';
import { cumulative } from './cumulative';
import { durations } from './durations';
import { exponentialWindows } from './ewm';
import { byName, type Family } from './family';
import { fills } from './fills';
import { filters } from './filters';
import { functions } from './functions';
import { grouping } from './groupby';
import { joins } from './joins';
import { labels } from './labels';
import { melting } from './melt';
import { pointwise } from './pointwise';
import { positions } from './positions';
import { reindexing } from './reindexing';
import { resampling } from './resample';
import { zones } from './restamping';
import { rollingWindows } from './rolling';
import { rowByRow } from './row-access';
import { selection } from './selection';
import { shifts } from './shifts';
import { stamps } from './stamps';
import { statistics } from './statistics';

/** In the order that the manual lists them. */
export const FAMILIES: readonly Family[] = [
  resampling,
  rollingWindows,
  exponentialWindows,
  shifts,
  grouping,
  fills,
  cumulative,
  statistics,
  filters,
  selection,
  positions,
  accessors,
  joins,
  melting,
  reindexing,
  labels,
  stamps,
  zones,
  durations,
  arithmetic,
  pointwise,
  conditions,
  functions,
  rowByRow,
  columns,
  constructors,
  arrays,
];

export const METHODS = new Map(FAMILIES.flatMap((family) => [...byName(family.methods ?? {})]));
export const ATTRIBUTES = new Map(FAMILIES.flatMap((family) => [...byName(family.attributes ?? {})]));
export const FUNCTIONS = new Map(FAMILIES.flatMap((family) => [...byName(family.functions ?? {})]));
