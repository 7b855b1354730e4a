import { eitherGaps } from '../../domain/gaps';
import { constant, numberOf, textOf } from '../../domain/plain';
import { guardedBy, rangeOf, rangeOfOptions } from '../../domain/range';
import { union, withRisks } from '../../domain/reach';
import { fullReach, single, wholeSignal, type Rows } from '../../domain/rows';
import { BLANK, combine, gapless, oneOf, Signal, type Facts } from '../../domain/signal';
import { testOf } from '../../domain/term';
import type { Call } from '../../machine/call';
import { rowsOf, signalOf } from '../../machine/dependence';
import { isCallable, itemsOf, type Value } from '../../machine/values';
import { rowwise, rowwiseOnFirst } from '../../operations/alignment';
import { clockFrom, gapsOfMask } from '../../operations/clock-patterns';
import { asArray, unlabelled } from '../../operations/conversions';
import type { Family, FunctionModel, MethodModel } from '../family';
import { nonZero } from '../scipy/positions';
import { operateOnSignals } from './arithmetic';
import { filtered } from './selection';

const keepOrBlank: MethodModel = (call, rows, table) => {
  call.ignore('axis');
  const [condition, other] = [call.required(0, 'cond'), call.value(1, 'other') ?? constant(NaN)].map((value) =>
    isCallable(value) ? call.context.interpreter.call(value, [table], call.site) : value,
  );
  return rowwiseOnFirst(
    call.context,
    call.site,
    [table, condition ?? table, other ?? table],
    ([kept, mask, instead]) => {
      if (!kept || !mask || !instead) return combine([]);
      return choose(
        call,
        rows,
        mask,
        ...(call.name === 'where' ? ([kept, instead] as const) : ([instead, kept] as const)),
      );
    },
  );
};

/** One of two values, as the mask says. */
export function choose(
  { context }: Pick<Call, 'context'>,
  rows: Rows | undefined,
  mask: Signal,
  ifTrue: Signal,
  ifFalse: Signal,
): Signal {
  const arms = [guardedBy(ifTrue, mask, true), guardedBy(ifFalse, mask, false)];
  const facts = {
    reach: union(withRisks(mask.reach, []), oneOf(arms).reach),
    meaning: clockFrom([mask, ifTrue, ifFalse], ([test, a = 0, b = 0]) => (test ? a : b)),
    range: rangeOfOptions(arms.map(rangeOf)),
    term: { op: 'choice', operands: [mask, ifTrue, ifFalse] },
  } as const;
  if ((ifTrue === BLANK) === (ifFalse === BLANK)) return oneOf(arms, facts);
  const kept = ifTrue === BLANK ? ifFalse : ifTrue;
  return combine([kept], {
    ...facts,
    gaps: eitherGaps(kept.gaps, gapsOfMask(context, rows?.timeline, mask, kept === ifTrue)),
  });
}

/** Each choice is taken only where its own mask is true and the earlier ones are false. */
function selected(masks: readonly Signal[], choices: readonly Signal[]): Partial<Facts> {
  const arms = choices.map((choice, at) =>
    masks.slice(0, at + 1).reduce((arm, mask, which) => guardedBy(arm, mask, which === at), choice),
  );
  const { reach, gaps } = oneOf(arms);
  return { reach: union(withRisks(combine(masks).reach, []), reach), gaps, range: rangeOfOptions(arms.map(rangeOf)) };
}

const between: MethodModel = (call, _rows, table) => {
  const inclusive = call.choice(2, 'inclusive', ['both', 'neither', 'left', 'right']) ?? 'both';
  return rowwise(
    call.context,
    call.site,
    [table, call.required(0, 'left'), call.required(1, 'right')],
    ([value, low, high]) => {
      if (!value || !low || !high) return combine([]);
      const above = operateOnSignals(inclusive === 'both' || inclusive === 'left' ? '>=' : '>', value, low);
      const below = operateOnSignals(inclusive === 'both' || inclusive === 'right' ? '<=' : '<', value, high);
      return operateOnSignals('&', above, below);
    },
  );
};

function isIn(call: Call, value: Value, options: Value): Value | Rows {
  if (options.kind === 'table')
    return call.refuse('isin() against a table looks through all of its rows, which is not modelled.');
  return rowwise(call.context, call.site, [value, options], (signals) => {
    const [clock, list] = signals.map(({ meaning }) => meaning);
    const [at, numbers] = [
      clock?.kind === 'clock' ? clock.at : undefined,
      list?.kind === 'vector' ? list.numbers : undefined,
    ];
    if (clock?.kind !== 'clock' || !at || !numbers)
      return equalToAny(signals[0], options) ?? gapless(withRisks(combine(signals).reach, []));
    return gapless(combine(signals).reach, {
      meaning: { ...clock, field: undefined, at: (stamp) => Number(numbers.includes(at(stamp))) },
    });
  });
}

/** Of a longer list, it is not worth knowing the items. */
const MAX_LISTED = 16;

function equalToAny(signal: Signal | undefined, options: Value): Signal | undefined {
  const items = itemsOf(options) ?? [];
  const areKnown = items.every((item) => textOf(item) !== undefined || Number.isFinite(numberOf(item)));
  if (!signal || !areKnown || items.length === 0 || items.length > MAX_LISTED) return undefined;
  return items.map((item) => testOf('==', [signal, signalOf(item)])).reduce((a, b) => testOf('|', [a, b]));
}

const select: FunctionModel = (call) => {
  const [conditions, choices] = [itemsOf(call.value(0, 'condlist')), itemsOf(call.value(1, 'choicelist'))];
  if (conditions === undefined || choices === undefined) return call.unreadable('lists');
  const operands = [...conditions, ...choices, call.given(2, 'default') ?? constant(0)].map((value) =>
    unlabelled(call, value),
  );
  return asArray(
    rowwise(call.context, call.site, operands, (signals) =>
      gapless(combine(signals).reach, {
        ...selected(signals.slice(0, conditions.length), signals.slice(conditions.length)),
        meaning: clockFrom(
          signals,
          (values) => values[conditions.length + [...values.slice(0, conditions.length), 1].findIndex(Boolean)] ?? 0,
        ),
      }),
    ),
  );
};

export const conditions: Family = {
  title: 'Conditions',
  summary:
    'These choose between values row by row. One that can choose NaN leaves gaps, which a later fill must look across.',
  methods: {
    'where mask': keepOrBlank,
    between,
    isin: (call, _rows, table) => isIn(call, table, call.required(0, 'values')),
    case_when: (call, _rows, table) => {
      const cases = itemsOf(call.value(0, 'caselist'))?.flatMap((pair) => itemsOf(pair) ?? call.unreadable('caselist'));
      if (!cases || cases.some(({ kind }) => kind === 'function')) return call.unreadable('caselist');
      return rowwiseOnFirst(call.context, call.site, [table, ...cases], (signals) => oneOf(signals));
    },
  },
  functions: {
    'numpy: where': (call) => {
      if (call.args.length < 3) return nonZero(call);
      const rows = call.args.map(rowsOf).find((found) => found !== undefined);
      const operands = call.restValues().map((value) => unlabelled(call, value));
      return rowwise(call.context, call.site, operands, ([mask, a, b]) =>
        mask && a && b ? choose(call, rows, mask, a, b) : combine([]),
      );
    },
    'numpy: select': select,
    'numpy: piecewise': (call) => {
      const values = call.required(0, 'x');
      const conditions = itemsOf(call.value(1, 'condlist')) ?? call.unreadable('conditions');
      // Each piece is given only the values that its condition picks.
      const pieces = (itemsOf(call.value(2, 'funclist')) ?? call.unreadable('pieces')).map((piece) => {
        if (!isCallable(piece)) return piece;
        const picked = rowsOf(values);
        const some = picked
          ? call.context.table(filtered(call.context, picked, gapless(wholeSignal(picked).reach)))
          : values;
        const result = call.context.interpreter.call(piece, [some], { span: call.site.span });
        const rows = rowsOf(result);
        return picked && rows
          ? call.context.table(
              single(
                picked,
                'array',
                Signal.of({
                  reach: fullReach(rows.timeline, wholeSignal(rows)),
                  gaps: wholeSignal(rows).gaps,
                }),
              ),
            )
          : result;
      });
      return asArray(
        rowwise(
          call.context,
          call.site,
          [values, ...conditions, ...pieces].map((value) => unlabelled(call, value)),
          oneOf,
        ),
      );
    },
    'numpy: isin': (call) => asArray(isIn(call, call.required(0), call.required(1, 'second'))),
  },
};
