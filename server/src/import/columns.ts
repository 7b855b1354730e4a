// Which column of a settings sheet holds what.
import type { Row } from '../align/cells/grid';
import { type Field, SCHEMA } from '../task/schema';
import { parseDuration } from '../time/duration';

export interface Column {
  /** Counted from 0. */
  readonly index: number;
  readonly name: string;
}

export interface SettingColumn extends Column {
  readonly field: Field;
  /** From a name such as `Start offset (min)`, for the cells that hold a bare number. */
  readonly unit?: string;
}

export interface Header {
  readonly row: Row;
  readonly script: Column;
  readonly settings: readonly SettingColumn[];
  readonly unused: readonly Column[];
}

/** A column may also have the setting's key or label as its name. */
const OTHER_NAMES = {
  mode: ['alignment', 'alignment mode', 'time alignment', 'time alignment mode'],
  interval: [],
  keys: ['key', 'key channel'],
  functions: [],
  startOffset: [],
  holdBack: ['output hold back offset', 'hold back offset'],
  realtimeOffset: [],
  calculation: ['calc', 'calc type', 'calculation type'],
  destination: ['output', 'output type'],
  schedule: ['runs', 'run schedule'],
  pageSize: [],
  maxGap: [],
  maxLateness: [],
  inputs: [],
  outputs: [],
  channels: ['input tag', 'input tags', 'reads'],
  writes: ['output tag', 'output tags'],
  assets: ['asset count', 'number of assets', 'no of assets'],
} satisfies Partial<Record<Field, string[]>>;

const FIELDS = new Map(
  (Object.entries(OTHER_NAMES) as [Field, string[]][]).flatMap(([field, names]) =>
    [SCHEMA[field].key, SCHEMA[field].label, ...names].map((name) => [bare(name), field] as const),
  ),
);

/** The surest first. */
const SCRIPT_NAMES = [
  /^(?:python)?script(?:name|file|path)?$/,
  /^(?:python)?(?:file(?:name)?|path)$/,
  /^(?:task|name|taskname)$/,
];

/** The row that names a script column and the most settings, so a title or notes may stand above it. */
export function findHeader(rows: readonly Row[]): Header | undefined {
  let best: Header | undefined;
  for (const row of rows) {
    const header = asHeader(row);
    if (header && header.settings.length > (best?.settings.length ?? 0)) best = header;
  }
  return best;
}

/** `column G (Start Offset)` */
export function describeColumn({ index, name }: Column): string {
  const letters = (at: number): string =>
    at < 0 ? '' : letters(Math.floor(at / 26) - 1) + String.fromCharCode(65 + (at % 26));
  return `column ${letters(index)} (${name})`;
}

function asHeader(row: Row): Header | undefined {
  const columns = row.cells.map((name, index) => ({ index, name: name.replaceAll(/\s+/g, ' ') }));
  const script = SCRIPT_NAMES.flatMap((names) => columns.filter(({ name }) => names.test(bare(name))))[0];
  if (!script) return undefined;
  const settings = columns.flatMap((column) => asSetting(column) ?? []);
  const isUsed = ({ index }: Column): boolean => [script, ...settings].some((it) => it.index === index);
  return { row, script, settings, unused: columns.filter((column) => column.name !== '' && !isUsed(column)) };
}

function asSetting(column: Column): SettingColumn | undefined {
  const [, name = column.name, unit] = /^(.*?) ?[([] ?(?:in )?([a-z]+) ?[)\]]$/i.exec(column.name) ?? [];
  // Other words in brackets, such as "(old)", may make it another thing.
  if (unit !== undefined && parseDuration(`1 ${unit}`).problem !== undefined) return undefined;
  const field = FIELDS.get(bare(name));
  return field && { ...column, field, unit };
}

function bare(name: string): string {
  return name.toLowerCase().replaceAll(/[^\p{L}\d]/gu, '');
}
