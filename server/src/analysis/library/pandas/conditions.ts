import type { Operator } from '../../domain/fold';
import { heldAsEither, heldWith } from '../../domain/held-as';
import { isOwnStamp } from '../../domain/meaning';
import { constant } from '../../domain/plain';
import { single, wholeSignal } from '../../domain/rows';
import { BLANK, combine, oneOf, type Signal } from '../../domain/signal';
import { rowsOf } from '../../machine/dependence';
import { isCallable, itemsOf } from '../../machine/values';
import { rowwise, rowwiseOnFirst } from '../../operations/pairing/alignment';
import { isAlways } from '../../operations/stamps/clock-patterns';
import { amongStamps, timelineNamedBy } from '../../operations/stamps/stamp-sets';
import { asFiller } from '../../operations/trouble/risks';
import { operateAt, operateOnSignals } from '../../operations/values/arithmetic';
import { amongValues, choose } from '../../operations/values/choosing';
import { needFixedCategories } from '../../operations/values/conversions';
import { fresh, type Family, type MethodModel } from '../family';

const keepOrBlank: MethodModel = (call, rows, table) => {
  const [condition, other] = [call.required('cond'), call.value('other') ?? constant(NaN)].map((value) =>
    isCallable(value) ? call.context.interpreter.call(value, [table], call.site) : value,
  );
  if (rows.form === 'frame' && rowsOf(other)?.form === 'series' && call.acrossColumns())
    call.refuse(
      `Across the columns, ${call.name}() matches a Series with their names.`,
      'To match it by timestamp, give it `axis=0`.',
    );
  return rowwiseOnFirst(
    call.context,
    call.site,
    [table, condition ?? table, other ?? table],
    ([kept, mask, instead]) => {
      if (!kept || !mask || !instead) return combine([]);
      if (instead !== BLANK) needFixedCategories(call.site, kept);
      const [ifTrue, ifFalse] = call.name === 'where' ? [kept, instead] : [instead, kept];
      const heldAs = isAlways(mask, call.name === 'where') ? kept.heldAs : heldWith(kept, instead);
      return choose(call, rows, mask, ifTrue, ifFalse).restated({ heldAs });
    },
  );
};

const between: MethodModel = (call, _rows, table) => {
  const inclusive = call.choice('inclusive', ['both', 'neither', 'left', 'right']) ?? 'both';
  return rowwise(
    call.context,
    call.site,
    [table, call.required('left'), call.required('right')],
    ([value, low, high]) => {
      if (!value || !low || !high) return combine([]);
      const against = (operator: Operator, bound: Signal): Signal =>
        operateAt(call.context, call.site, operator, value, bound);
      const above = against(inclusive === 'both' || inclusive === 'left' ? '>=' : '>', low);
      const below = against(inclusive === 'both' || inclusive === 'right' ? '<=' : '<', high);
      return operateOnSignals('&', above, below);
    },
  );
};

export const conditions: Family = {
  title: 'Conditions',
  summary:
    'These choose between values row by row. One that can choose NaN leaves gaps, which a later fill must look across.',
  methods: {
    'where mask': fresh('cond other * @inplace ~axis', keepOrBlank),
    between: fresh('left right inclusive', between),
    isin: fresh('values', (call, rows, table) => {
      const values = call.required('values');
      const { meaning, reach } = wholeSignal(rows);
      const other =
        isOwnStamp(meaning) && !meaning.isWallClock && rows.form !== 'frame'
          ? timelineNamedBy(call, values)
          : undefined;
      if (other === undefined) return amongValues(call, table, values);
      return single(
        rows,
        rows.form === 'series' ? 'series' : 'array',
        amongStamps(call, rows.timeline, other).needing(reach, { meaning: undefined }),
      );
    }),
    case_when: fresh('caselist', (call, _rows, table) => {
      const cases = itemsOf(call.value('caselist'))?.flatMap((pair) => itemsOf(pair) ?? call.unreadable('caselist'));
      if (!cases || cases.some(isCallable)) return call.unreadable('caselist');
      return rowwiseOnFirst(call.context, call.site, [table, ...cases], (signals) =>
        oneOf(
          signals.map((signal) => asFiller(call.site, signal)),
          { heldAs: heldAsEither(signals.filter((_, at) => at % 2 === 0)) },
        ),
      );
    }),
  },
};
