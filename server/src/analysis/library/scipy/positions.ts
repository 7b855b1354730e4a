import { counted } from '../../../text/count';
import { dataDependent, DECLARE } from '../../domain/obstacles';
import { numberOf, textOf } from '../../domain/plain';
import { ties } from '../../domain/range';
import { union, type Window } from '../../domain/reach';
import { wholeSignal } from '../../domain/rows';
import { gapless, type Signal } from '../../domain/signal';
import type { Timeline } from '../../domain/timeline';
import type { Call } from '../../machine/call';
import { asValue } from '../../machine/context';
import { rowsOf, signalOf, tablesIn } from '../../machine/dependence';
import { itemsOf, tuple, type Native } from '../../machine/values';
import { arrayOf } from '../../operations/tables/arrays';
import { readItem } from '../../operations/tables/subscripts';
import { onFading, onTie } from '../../operations/trouble/small-errors';
import { overRows, overWindow, rowsWindow } from '../../operations/windows/windows';
import type { Condition, Step } from '../../result';
import { fresh, type Family, type FunctionModel } from '../family';
import { finding } from '../shared/finding';

const extrema = finding((call, rows) => {
  const comparator = call.value('comparator');
  if (comparator && !(comparator.kind === 'library' && /^numpy\.(?:greater|less)(?:_equal)?$/.test(comparator.path)))
    call.unreadable('comparator');
  const order = call.integer('order') ?? 1;
  call.choice('mode', ['clip']);
  const step = call.step(`compares each row with ${counted(order, 'row')} on either side`);
  const signal = wholeSignal(rows);
  return onFading(call.site, signal, gapless(overRows(call.context, rows.timeline, signal, -order, order, step).reach));
});

/** The rows on each side that decide whether a row is a peak, or what makes that up to the data. */
function peakWindow(call: Call, timeline: Timeline, signal: Signal, step: Step): Window {
  const isMeasured = [call.value('prominence'), call.value('width')].some((limit) => limit !== undefined);
  const [distance = 1, length] = [call.number('distance'), call.number('wlen')];
  const widest = numberOf(itemsOf(call.value('plateau_size'))?.[1]);
  const open = (reason: string, advice: string): Window => {
    const obstacle = dataDependent(step.span, reason, `${advice} Or ${DECLARE}.`);
    return { history: obstacle, future: obstacle };
  };
  if (distance > 2)
    return open(
      `With a distance, ${call.name}() lets a peak remove its neighbour only if no higher one has removed it, so the data decides how far one peak counts.`,
      'Keep the rows that equal `rolling(…, center=True).max()`, which finds fewer peaks.',
    );
  if (isMeasured && length === undefined)
    return open(
      `${call.name}() measures each peak as far as the next higher reading, and the data decides how far away that is.`,
      'Give it `wlen`, the number of rows to look at, which changes the result for wider peaks.',
    );
  const limitTops = 'Limit the rows in a top, as with `plateau_size=(1, 5)`, which leaves out wider ones.';
  const reason = `${call.name}() marks the middle of a flat top, so it must see both ends of it.`;
  if (widest === undefined && ties(signal))
    return open(`${reason} These values can stay the same for any time.`, limitTops);
  const rows = Math.max(Math.ceil(widest ?? 1), isMeasured ? Math.ceil((length ?? 0) / 2) : 0);
  const flatTop: Condition = {
    kind: 'stuck',
    span: step.span,
    unless: 'a peak has a flat top, as when a sensor is stuck or reads in coarse steps',
    reason,
    advice: limitTops,
  };
  const window = rowsWindow(timeline, -rows, rows, step);
  return widest === undefined ? { ...window, conditions: [...(window.conditions ?? []), flatTop] } : window;
}

const findPeaks: FunctionModel = (call) => {
  const { context } = call;
  const found = finding((_call, { timeline, columns }) => {
    const limits = [
      ...call.operands(),
      ...['prominence', 'width', 'plateau_size'].flatMap((name) => call.value(name) ?? []),
    ];
    if (tablesIn(limits).length > 0) call.unreadable('limits');
    const step = call.step('compares each row with its neighbours');
    const signal = wholeSignal({ columns });
    const compared = overWindow(context, timeline, signal, peakWindow(call, timeline, signal, step), step);
    return onTie(call.site, signal, gapless(union(compared.reach, signalOf(tuple(limits)).reach)));
  })(call);
  const [positions] = found.kind === 'tuple' ? found.items : [];
  const rows = rowsOf(call.value('a'));
  if (positions === undefined || rows === undefined) return found.kind === 'rows' ? found : tuple([found, found]);
  const heights: Native['item'] = (key, site) =>
    textOf(key) === 'peak_heights'
      ? asValue(context, readItem(context, site, context.table(arrayOf(rows)), positions, 'position'))
      : undefined;
  return tuple([positions, { kind: 'native', name: call.name, source: positions, item: heights }]);
};

export const peaks: Family = {
  title: 'Peaks',
  summary:
    'You can use the positions of peaks to pick rows or to write to them. Any other use is unknown. With `distance`, or with `prominence` and no `wlen`, the data decides how far `find_peaks` looks.',
  functions: {
    'scipy.signal: find_peaks': fresh(
      'a|x +height +threshold distance prominence width wlen ~rel_height plateau_size',
      findPeaks,
    ),
    'scipy.signal: argrelextrema': fresh('a|data comparator ~axis order mode', extrema),
    'scipy.signal: argrelmax argrelmin': fresh('a|data ~axis order mode', extrema),
  },
};
