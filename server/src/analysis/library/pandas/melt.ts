import { thinnedGaps } from '../../domain/gaps';
import { textOf } from '../../domain/plain';
import { union } from '../../domain/reach';
import { isCalled, positionLabels, presenceOf, wholeSignal, type Column, type Rows } from '../../domain/rows';
import { gapless, Signal } from '../../domain/signal';
import type { Call } from '../../machine/call';
import { rowsOf } from '../../machine/dependence';
import { itemsOf } from '../../machine/values';
import { stacked } from '../../operations/pairing/joined-tables';
import { selectColumns } from '../../operations/tables/columns';
import { fresh, type Family } from '../family';

const PARAMETERS = 'id_vars value_vars var_name value_name * ignore_index';

function melt(call: Call, rows: Rows): Rows {
  const { timeline } = rows;
  if (rows.form !== 'frame' || rows.levels || timeline.group || timeline.order.isShuffled || timeline.isUnsure)
    call.refuse('windowlint can follow melt() only for a whole frame in order of time.');
  const ids = columnsGiven(call, rows, 'id_vars') ?? [];
  const melted =
    columnsGiven(call, rows, 'value_vars') ??
    rows.columns.filter((column) => !ids.some(({ name }) => isCalled(column, name)));
  const long = stacked([timeline], { descending: false, isShuffled: true, repeats: 'apart' }).restated({
    bins: undefined,
  });
  return {
    kind: 'rows',
    form: 'frame',
    timeline: long,
    labels: call.flag('ignore_index') === false && rows.labels === 'time' ? 'time' : positionLabels(long),
    indexName: call.flag('ignore_index') === false ? rows.indexName : undefined,
    columns: [
      ...ids.map(({ name, signal }) => ({
        name,
        signal: repeated(signal).restated({ meaning: signal.meaning?.kind === 'stamp' ? signal.meaning : undefined }),
      })),
      { name: call.text('var_name') ?? 'variable', signal: gapless(union(timeline.existence, presenceOf(melted))) },
      { name: call.text('value_name') ?? 'value', signal: repeated(wholeSignal({ columns: melted })) },
    ],
  };
}

function columnsGiven(call: Call, rows: Rows, parameter: string): Column[] | undefined {
  const given = call.value(parameter);
  return (given && (itemsOf(given) ?? [given]))?.map((key) => ({
    name: textOf(key) ?? call.unreadable(parameter),
    signal: wholeSignal(selectColumns(rows, key) ?? call.unreadable(parameter)),
  }));
}

function repeated({ reach, gaps, heldAs }: Signal): Signal {
  return Signal.of({ reach, gaps: thinnedGaps(gaps), heldAs });
}

export const melting: Family = {
  title: 'Long tables',
  summary:
    '`melt` lists each timestamp once for each column. Sort or group the result by time before you use a window on it.',
  methods: { melt: fresh(PARAMETERS, melt) },
  functions: {
    'pandas: melt': fresh(`frame ${PARAMETERS}`, (call) =>
      melt(call, rowsOf(call.required('frame')) ?? call.unreadable('frame')),
    ),
  },
};
