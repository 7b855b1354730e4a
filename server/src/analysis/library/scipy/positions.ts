// The positions of the rows that pass a test. They differ from run to run, but as a subscript they pick what a mask would.
import { counted } from '../../../text/count';
import { isOwnStamp } from '../../domain/meaning';
import { unknown } from '../../domain/obstacles';
import { positionLabels, single, wholeSignal, type Rows } from '../../domain/rows';
import { combine, gapless, type Signal } from '../../domain/signal';
import type { Call } from '../../machine/call';
import { rowsOf, signalOf } from '../../machine/dependence';
import { opaque, tuple, type Value } from '../../machine/values';
import type { Access } from '../../operations/subscripts';
import { unknownResult } from '../../operations/unknown';
import { overRows } from '../../operations/windows';
import type { Family, FunctionModel } from '../family';
import { ofChunk } from '../pandas/cumulative';
import { filtered, timeOfDayMask } from '../pandas/selection';
import { lengthOfRows, statisticOf } from '../pandas/statistics';

const NAME = 'positions';

function positionsOf({ context, site }: Call, rows: Rows, test: Signal): Value {
  const mask = single(rows, 'array', test);
  const source = context.table(mask);
  return {
    kind: 'native',
    name: NAME,
    source,
    setItem: (key, value, { span }) => {
      const edited = unknownResult(context, unknown(span, 'An edit to positions is not modelled.'), [
        source,
        key,
        value,
      ]);
      context.store.write(source.cell, rowsOf(edited) ?? mask);
    },
    length: () => lengthOfRows(context, site, filtered(context, mask, test).timeline),
  };
}

/** The mask that a key stands for, if it holds positions and pandas takes them as such. */
export function asMask(rows: Rows, key: Value, access: Access): Value {
  if (key.kind !== 'native' || key.name !== NAME) return key;
  const hasNoLabels = rows.form === 'array' || rows.form === 'index';
  const arePositions = access === 'position' || hasNoLabels || rows.labels === positionLabels(rows.timeline);
  return (arePositions ? key.source : undefined) ?? key;
}

/** A function that finds rows in one column. All but `flatnonzero` give a tuple, with an item for each axis. */
function finding(testOf: (call: Call, rows: Rows) => Signal): FunctionModel {
  return (call) => {
    const values = call.required(0, 'data');
    const rows = rowsOf(values);
    if (rows === undefined) return ofChunk(call, values);
    if (rows.timeline.group) {
      const all = combine([wholeSignal(rows), signalOf(tuple(call.restValues()))]);
      return opaque(statisticOf(call.context, call.site, `${call.name}()`, rows.timeline, all));
    }
    if (rows.form === 'frame' || rows.isTwoDimensional) call.refuse(`${call.name}() is modelled only for one column.`);
    const positions = positionsOf(call, rows, testOf(call, rows));
    return call.name === 'flatnonzero' ? positions : tuple([positions]);
  };
}

export const nonZero = finding((_call, rows) => gapless(wholeSignal(rows).reach));

const extrema = finding((call, rows) => {
  const takesComparator = call.name === 'argrelextrema';
  const comparator = takesComparator ? call.required(1, 'comparator') : undefined;
  if (comparator && !(comparator.kind === 'library' && /^numpy\.(?:greater|less)(?:_equal)?$/.test(comparator.path)))
    call.unreadable('comparator');
  const next = takesComparator ? 2 : 1;
  call.integer(next, 'axis');
  const order = call.integer(next + 1, 'order') ?? 1;
  call.choice(next + 2, 'mode', ['clip']);
  const step = call.step(`compares each row with ${counted(order, 'row')} on either side`);
  return gapless(overRows(call.context, rows.timeline, wholeSignal(rows), -order, order, step).reach);
});

export const positions: Family = {
  title: 'Peaks and other positions',
  summary: 'Positions that are used only to pick rows, or to write to them, act as a mask. Any other use is unknown.',
  methods: {
    'indexer_between_time indexer_at_time': (call, rows) => {
      const { meaning } = wholeSignal(rows);
      if (!isOwnStamp(meaning) || meaning.isWallClock || meaning.zone?.name !== rows.timeline.zone?.name)
        call.refuse(`${call.name}() is modelled only for the index of a table.`);
      return positionsOf(call, rows, timeOfDayMask(call, rows.timeline, 'both').mask);
    },
  },
  functions: {
    'scipy.signal: argrelextrema argrelmax argrelmin': extrema,
    'numpy: nonzero flatnonzero': nonZero,
  },
};
