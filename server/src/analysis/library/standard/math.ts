import { POSITIVE, rangeOfMagnitude } from '../../domain/range';
import { testOf } from '../../domain/term';
import { itemsOf, tuple } from '../../machine/values';
import { summarise } from '../../operations/statistics/whole-run';
import { asNumber } from '../../operations/values/conversions';
import { fresh, type Family } from '../family';
import { reducing } from '../shared/reductions';
import { jumping, magnitude, neverBlank, onEachRow, rounding, testForGaps, total } from '../shared/row-functions';

const X = '+x +y';

export const math: Family = {
  title: 'The math and statistics modules',
  summary: 'These take plain numbers, so a script that gives them its inputs is a per-row task.',
  functions: {
    'math: fabs': fresh(X, onEachRow(magnitude, asNumber)),
    'math: ceil floor trunc': fresh(X, onEachRow(jumping(rounding), asNumber)),
    // Where numpy gives NaN, these raise.
    'math: sqrt hypot': fresh('+x +y +z', onEachRow(total(rangeOfMagnitude), asNumber)),
    'math: exp cosh': fresh(
      X,
      onEachRow(
        total(() => POSITIVE),
        asNumber,
      ),
    ),
    'math: log log2 log10 log1p pow sin cos tan asin acos atan sinh tanh radians degrees erf': fresh(
      X,
      onEachRow(total(), asNumber),
    ),
    'math: atan2 copysign fmod': fresh(X, onEachRow(jumping(total()), asNumber)),
    'math: isnan': fresh(X, onEachRow(testForGaps(true), asNumber)),
    'math: isfinite': fresh(
      X,
      onEachRow((signals) => testOf('isfinite', signals), asNumber),
    ),
    'math: isinf isclose': fresh('+a +b * +rel_tol +abs_tol', onEachRow(neverBlank, asNumber)),
    'statistics: mean fmean median stdev pstdev variance pvariance': fresh('a|data +xbar|mu|weights', (call) => {
      const items = itemsOf(call.value('data'));
      return items
        ? summarise(call, call.operands(), tuple(items.map((item) => asNumber(call, item))))
        : reducing(call);
    }),
  },
};
