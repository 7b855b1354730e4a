import { rangeOf, ties } from '../../domain/range';
import { dependsOnRows } from '../../domain/reach';
import { mapSignals } from '../../domain/rows';
import type { Call } from '../../machine/call';
import { rowsOf, signalOf } from '../../machine/dependence';
import { itemsOf, tuple, type Value } from '../../machine/values';
import { ofChunk } from '../../operations/statistics/whole-run';
import { applied } from '../../operations/windows/filter-support';
import { trimmed } from '../../operations/windows/trimming';
import type { FunctionModel } from '../family';

export function kernelLength(call: Call, kernel: Value, name: string): number {
  const { meaning, reach } = signalOf(kernel);
  if (dependsOnRows(reach)) call.unreadable(name);
  return meaning?.kind === 'vector' && meaning.length > 0
    ? meaning.length
    : (itemsOf(kernel)?.length ?? call.unreadable(name));
}

/** scipy's may go by a Fourier transform, which spreads one NaN over all the rows. */
export function convolving(mayTransform: boolean): FunctionModel {
  return (call) => {
    const operands = [call.required('a'), call.required('v')];
    const mode = call.choice('mode', ['full', 'same', 'valid']) ?? (call.name === 'correlate' ? 'valid' : 'full');
    const [values = tuple([]), kernel = tuple([])] =
      operands[0]?.kind === 'table' || call.name === 'correlate' ? operands : operands.toReversed();
    const rows = rowsOf(values);
    if (rows === undefined) return ofChunk(call, tuple(operands));
    const size = kernelLength(call, kernel, 'kernel');
    const last = mode === 'same' ? Math.floor((size - 1) / 2) : 0;
    // With fewer rows than the kernel has, numpy swaps the two.
    const leastRows = mode === 'full' ? 0 : size;
    const sums = applied(call, rows, { first: last - size + 1, last, keepsState: mayTransform, leastRows });
    // A transform does not even add up whole numbers exactly.
    const result = mapSignals(sums, (signal) =>
      signal.needing(
        signalOf(kernel).reach,
        mayTransform && ties(signal) ? { range: { ...rangeOf(signal), hasFewDigits: true } } : {},
      ),
    );
    return mode === 'same'
      ? result
      : trimmed(call.context, result, mode === 'valid' ? size - 1 : 0, mode === 'full' ? 1 - size : 0, call.step(''));
  };
}

export const convolve = convolving(false);
