// One row, picked by where a loop over the rows has come to.
import { signalOf } from '../../machine/dependence';
import { opaque, tuple, type Count, type Native, type Table, type Value } from '../../machine/values';
import { walkOverValues } from '../../operations/loops/row-access';
import { stampsOf } from '../../operations/rows/labels';
import { labelAt } from '../../operations/rows/row-labels';
import { namesAsValues } from '../../operations/tables/columns';
import { columnView } from '../../operations/tables/sharing';
import { fresh, type Family } from '../family';

function walker(name: string, table: Table, item: (position: Count) => Value): Native {
  return { kind: 'native', name, source: table, walk: { timeline: table.cell.value.timeline, item } };
}

export const rowByRow: Family = {
  title: 'Loops over rows',
  summary:
    'A slice around the current row is a window, and so is `s.loc[:at].tail(n)`. A variable that holds the previous reading needs one row of history. One that is scaled down on each row, as in `0.9 * level + 0.1 * reading`, counts as an `ewm`. For any other, the data decides.',
  methods: {
    'iterrows items': fresh('', ({ context, site, name }, rows, table) => {
      if (name === 'items' && rows.form === 'frame') {
        const names = namesAsValues(rows);
        if (names === undefined) return opaque(signalOf(table));
        return tuple(
          rows.columns.map((column, at) =>
            tuple([names[at] ?? opaque(column.signal), columnView(context, table, column)]),
          ),
        );
      }
      const { item } = walkOverValues(context, site, table);
      return walker(name, table, (position) =>
        tuple([rows.labels === 'time' ? opaque(stampsOf(rows)) : labelAt(rows, position), item(position)]),
      );
    }),
    itertuples: fresh('index ~name', (call, rows, table) => {
      const hasIndex = call.flag('index') ?? true;
      const { item } = walkOverValues(call.context, call.site, table);
      return walker(call.name, table, (position) => {
        const row = item(position);
        const index = {
          name: 'Index',
          signal: rows.labels === 'time' ? stampsOf(rows) : position.signal,
        };
        return row.kind === 'opaque' && hasIndex ? { ...row, fields: [index, ...(row.fields ?? [])] } : row;
      });
    }),
  },
};
