import type { Operator } from '../../domain/fold';
import { bothGaps, eitherGaps } from '../../domain/gaps';
import { rangeOf, rangeOfOptions } from '../../domain/range';
import { CONSTANT, oneOf } from '../../domain/signal';
import { rowsOf } from '../../machine/dependence';
import type { Value } from '../../machine/values';
import { rowwise } from '../../operations/pairing/alignment';
import { needFixedTypes, operate, operateAt, operateByRow } from '../../operations/values/arithmetic';
import { WITH_JUMP } from '../../operations/windows/edges';
import { fresh, type Family, type MethodModel, type Model } from '../family';

function operatorMethod(operator: Operator): Model<MethodModel> {
  const run: MethodModel = (call, rows, table) => {
    const other = call.required('other');
    const operands: [Value, Value] = call.name.startsWith('r') ? [other, table] : [table, other];
    const fill = call.value('fill_value');
    const isByName =
      rows.form === 'frame' && rowsOf(other)?.form === 'series' && (!call.has('axis') || call.acrossColumns());
    if (fill === undefined) return (isByName ? operate : operateByRow)(call.context, call.site, operator, ...operands);
    return rowwise(call.context, call.site, [...operands, fill], ([a = CONSTANT, b = CONSTANT, filler = CONSTANT]) => {
      needFixedTypes(call.site, operator, a, b);
      const [left = a, right = b] = [a, b].map((side) =>
        side.gaps.kind === 'none'
          ? side.gaps.atEdge
            ? side.needing(WITH_JUMP, { meaning: undefined })
            : side
          : oneOf([side, filler], { gaps: filler.gaps, range: rangeOfOptions([side, filler].map(rangeOf)) }),
      );
      const result = operateAt(call.context, call.site, operator, left, right);
      return result.restated({ gaps: eitherGaps(result.gaps, bothGaps(a.gaps, b.gaps)) });
    });
  };
  return { ...fresh('other level fill_value ~axis', run), ofFrames: 'other ~axis level fill_value' };
}

export const arithmetic: Family = {
  title: 'Arithmetic',
  summary:
    'Operators work row by row, after matching the rows as pandas does. In `total - total.shift(12)` the start of a running total cancels out, so only the shift needs history.',
  methods: {
    'add radd': operatorMethod('+'),
    'sub subtract rsub': operatorMethod('-'),
    'mul multiply rmul': operatorMethod('*'),
    'div divide truediv rdiv rtruediv': operatorMethod('/'),
    'floordiv rfloordiv': operatorMethod('//'),
    'mod rmod': operatorMethod('%'),
    'pow rpow': operatorMethod('**'),
    eq: operatorMethod('=='),
    ne: operatorMethod('!='),
    lt: operatorMethod('<'),
    le: operatorMethod('<='),
    gt: operatorMethod('>'),
    ge: operatorMethod('>='),
  },
};
