import { counted } from '../../../text/count';
import { isCalled, isExactName, mapSignals, matchingColumn, single, type Rows } from '../../domain/rows';
import { oneOf } from '../../domain/signal';
import type { Call } from '../../machine/call';
import { rowsOf } from '../../machine/dependence';
import { entriesOf } from '../../machine/values';
import { acrossEachRow } from '../../operations/pairing/alignment';
import { filled, fillWith, INTERPOLATE, interpolate } from '../../operations/rows/filling';
import { notingFill } from '../../operations/rows/short-gaps';
import { columnName, fixedKey } from '../../operations/tables/columns';
import { fresh, type Family, type MethodModel } from '../family';

function fillFromNeighbour(call: Call, rows: Rows, isForward: boolean): Rows {
  if (call.acrossColumns()) return acrossEachRow(call, rows);
  const limit = call.integer('limit') ?? Infinity;
  // Whether a gap is inside or outside depends on what follows it, however far away.
  const farSide = call.text('limit_area') === undefined ? 0 : Infinity;
  const through = limit === Infinity ? 'through each gap' : `for up to ${counted(limit, 'row')}`;
  const effect = `carries ${isForward ? 'the last value forward' : 'the next value back'} ${through}`;
  const fill = isForward ? { above: limit, below: farSide, effect } : { above: farSide, below: limit, effect };
  return notingFill(
    call,
    rows,
    mapSignals(rows, (signal) => filled(call, rows.timeline, signal, fill)),
  );
}

const fillna: MethodModel = (call, rows) => {
  const method = call.choice('method', ['ffill', 'pad', 'bfill', 'backfill']);
  if (method) {
    reportRemovedMethod(call, method.startsWith('b') ? 'bfill' : 'ffill');
    return fillFromNeighbour(call, rows, !method.startsWith('b'));
  }

  const value = call.required('value');
  const perColumn = entriesOf(value);
  for (const [key] of perColumn ?? []) fixedKey(call.site, key);
  const given = rowsOf(value);
  // The keys of a dict or a Series name a frame's columns, and a Series' rows.
  if (
    rows.form === 'frame' ? given?.form === 'series' && !given.timeline.isUnsure && !rows.timeline.isUnsure : perColumn
  )
    call.unreadable('value');
  const columns = rows.columns.map((column) => {
    if (given?.form === 'frame') {
      const filler = call.context.table(single(given, 'series', matchingColumn(given, column.name)));
      return { ...column, signal: fillWith(call, rows, column.signal, filler) };
    }
    const filler = perColumn ? perColumn.find(([key]) => isCalled(column, columnName(key) ?? {}))?.[1] : value;
    const mayMatch =
      perColumn &&
      filler === undefined &&
      !(isExactName(column.name) && perColumn.every(([key]) => key.kind === 'constant'));
    if (mayMatch)
      return {
        ...column,
        signal: oneOf([column.signal, ...perColumn.map(([, one]) => fillWith(call, rows, column.signal, one))]),
      };
    return filler ? { ...column, signal: fillWith(call, rows, column.signal, filler) } : column;
  });
  return { ...rows, columns };
};

function reportRemovedMethod({ context, site }: Call, replacement: string): void {
  if (!context.versions.includes(3)) return;
  const message = `fillna(method=…) is an error on pandas 3. Every version has \`${replacement}()\`.`;
  context.report({ rule: 'version-dependent-window', span: site.span, message, rewrites: () => [] });
}

const FROM_NEIGHBOUR = '* ~axis limit limit_area @inplace';

export const fills: Family = {
  title: 'Fills and interpolation',
  summary:
    'A fill looks as far as the gap is long. That length is known after upsampling, or a join with coarser rows. Where the data decides it, give a `limit`. On `interpolate`, a `limit` bounds only one side: to bound both, keep the result only in short gaps.',
  methods: {
    'ffill pad': fresh(FROM_NEIGHBOUR, (call, rows) => fillFromNeighbour(call, rows, true)),
    'bfill backfill': fresh(FROM_NEIGHBOUR, (call, rows) => fillFromNeighbour(call, rows, false)),
    fillna: fresh(`value method ${FROM_NEIGHBOUR}`, fillna),
    interpolate: fresh(`${INTERPOLATE} @inplace`, (call, rows) => notingFill(call, rows, interpolate(call, rows))),
  },
};
