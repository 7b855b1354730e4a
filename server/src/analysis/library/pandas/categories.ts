import { DATA_GAPS } from '../../domain/gaps';
import { constant, numberOf, textOf } from '../../domain/plain';
import { COUNT } from '../../domain/range';
import { dependsOnRows } from '../../domain/reach';
import { wholeSignal, type Column } from '../../domain/rows';
import { combine, CONSTANT, gapless, hasLooseType, mayBeBlank } from '../../domain/signal';
import { rowsOf, signalOf } from '../../machine/dependence';
import { itemsOf } from '../../machine/values';
import { spreadColumn } from '../../operations/bins/spread-columns';
import { rowwise } from '../../operations/pairing/alignment';
import { clockFrom, unfollowed } from '../../operations/stamps/clock-patterns';
import { onFading, onStep, onTie } from '../../operations/trouble/small-errors';
import { fresh, type Family, type FunctionModel } from '../family';

const cut: FunctionModel = (call) => {
  const [values, edges] = [call.required('x'), call.required('bins')];
  if (numberOf(edges) !== undefined)
    return call.refuse(
      'cut() into a number of bins takes its edges from all the rows that were read.',
      'Give the edges as a list.',
    );
  // Anything else may be a number of bins, or have two equal edges in a short run.
  const { meaning, reach } = signalOf(edges);
  if ((meaning?.kind !== 'vector' && !itemsOf(edges)) || dependsOnRows(reach)) return call.unreadable('bins');
  const numbers = meaning?.kind === 'vector' && meaning.numbers ? [...new Set(meaning.numbers)] : undefined;
  const [isRightClosed, holdsLowest] = [call.flag('right') ?? true, call.flag('include_lowest')];
  const hasLabels = numberOf(call.value('labels')) !== 0;
  // Labels may then repeat, so that one covers several bands.
  const mayRepeat = call.flag('ordered') === false;
  const bandOf = ([value = NaN]: number[]): number => {
    const isAbove = (edge: number, at: number): boolean =>
      edge < value || (edge === value && (!isRightClosed || (at === 0 && holdsLowest === true)));
    const band = numbers?.findLastIndex(isAbove) ?? -1;
    return band < 0 || band + 1 === numbers?.length ? NaN : band;
  };
  return rowwise(call.context, call.site, [values, edges, ...call.operands()], (signals) => {
    const [value = CONSTANT] = signals;
    const band = clockFrom([value], bandOf);
    const result = combine(signals, {
      gaps: numbers?.[0] === -Infinity && numbers.at(-1) === Infinity ? value.gaps : DATA_GAPS,
      hasEveryValue: hasLabels || undefined,
      heldAs: hasLabels ? undefined : 'mixed',
      meaning: band && (numbers && !mayRepeat ? { ...band, isLabel: hasLabels } : unfollowed(band)),
    });
    if (numbers?.includes(0) === false) return onTie(call.site, value, onStep(call.site, value, result));
    return onFading(call.site, value, result);
  });
};

const getDummies: FunctionModel = (call) => {
  const rows = rowsOf(call.required('data')) ?? call.unreadable('data');
  const listed = itemsOf(call.value('columns'))?.map(textOf);
  const dropsFirst = call.flag('drop_first') ?? false;
  const isListed = ({ name }: Column): boolean => listed?.some((other) => other === name) === true;
  const named = rows.columns.filter(isListed);
  const encoded = named.length === listed?.length ? named : rows.columns;
  // pandas passes over columns of numbers, and which those are is not known.
  if (rows.form === 'frame' && encoded !== named && !encoded.every(({ signal }) => signal.hasEveryValue))
    call.refuse('windowlint cannot tell which columns get_dummies() encodes.', 'List them, with columns=[…].');
  const hasEveryValue = encoded.every(({ signal }) => signal.hasEveryValue);
  const key = wholeSignal({ columns: encoded });
  const { name, signal } = spreadColumn(call, gapless(key.reach), constant(0), hasEveryValue);
  // Which column comes first differs by run, and listing the columns does not bring it back.
  // Nor is it sure whether one is called `k_1` or `k_1.0`.
  const ifAbsent = dropsFirst || hasLooseType(key) ? undefined : signal.ifAbsent;
  // A run of blanks has no column at all, so the largest of a row need not be 0.
  const range = mayBeBlank(key) && !hasEveryValue ? undefined : COUNT;
  const dummies = { name, signal: gapless(signal.reach, { ifAbsent, range }) };
  const kept = rows.columns.filter((column) => !encoded.includes(column));
  return {
    ...rows,
    form: 'frame',
    isList: false,
    isTwoDimensional: undefined,
    isOrderUnsure: true,
    columns: [...kept, dummies],
  };
};

const categoricalType: FunctionModel = (call) => {
  const categories = call.required('categories');

  if (dependsOnRows(signalOf(categories).reach)) call.unreadable('categories');
  return { kind: 'native', name: call.name };
};

export const categories: Family = {
  title: 'Categories',
  summary:
    'A run has a column only for the values that it reads, unless the categories are fixed or `reindex(columns=…)` lists them.',
  functions: {
    'pandas: cut': fresh('x bins right +labels retbins ~precision include_lowest ~duplicates ordered', cut),
    'pandas: get_dummies': fresh('data ~prefix ~prefix_sep ~dummy_na columns ~sparse drop_first ~dtype', getDummies),
    'pandas: CategoricalDtype': fresh('categories ~ordered', categoricalType),
  },
};
