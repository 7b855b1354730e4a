import { combine } from '../../domain/signal';
import { rowsOf, signalOf } from '../../machine/dependence';
import { opaque } from '../../machine/values';
import { ofChunk } from '../../operations/statistics/whole-run';
import { arrayOf } from '../../operations/tables/arrays';
import { viewOf } from '../../operations/tables/sharing';
import { asMasked } from '../../operations/values/masks';
import { fresh, view, type Family, type FunctionModel } from '../family';

/** What numpy's function of the same name gives, as a masked array. */
const likePlain: FunctionModel = (call) => {
  // Its operands have other names than those of the plain function.
  const [operands, named] = [call.operands(), call.named()];
  const { args, keywords } = call.rest();
  const path = `numpy.${call.name === 'masked_all' ? 'empty' : call.name}`;
  const result = call.context.interpreter.call(
    { kind: 'library', path },
    [...operands, ...args],
    { span: call.site.span },
    new Map([...named, ...keywords]),
  );
  return result.kind === 'table' ? asMasked(result.cell.value, false) : result;
};

const masking: FunctionModel = (call) => {
  const data = call.required('data');
  const rows = rowsOf(data);
  if (rows) return asMasked(arrayOf(rows), call.name === 'masked_invalid');
  return data.kind === 'opaque' ? opaque(combine([signalOf(data)])) : ofChunk(call, data);
};

function member(name: string, isCalled = false): FunctionModel {
  return (call) => {
    const { interpreter } = call.context;
    const array = call.required('a');
    if (array.kind !== 'table') return ofChunk(call, array);
    const masked = viewOf(call.context, array, asMasked(arrayOf(array.cell.value)));
    const part = interpreter.attribute(masked, name, call.site);
    return isCalled ? interpreter.call(part, call.operands(), { span: call.site.span }) : part;
  };
}

export const maskedArrays: Family = {
  title: 'Masked arrays',
  summary:
    'Any value may be masked, and a masked value counts as blank. So a fill or an `ewm` after one of these has no number.',
  functions: {
    'numpy.ma: array asarray': view('data|a @dtype', masking),
    'numpy.ma: masked_invalid': fresh('data|a', masking),
    'numpy.ma: getmaskarray': view('a|arr', member('mask')),
    'numpy.ma: filled': view('a +fill_value', member('filled', true)),
    'numpy.ma: zeros ones empty empty_like masked_all': fresh('*args **', likePlain),
    'numpy.ma: diff std': fresh('+a *args **', likePlain),
  },
};
