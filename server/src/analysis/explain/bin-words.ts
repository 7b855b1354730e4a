// What hovers say about bins.
import { formatDuration } from '../../time/duration';
import { DAY } from '../../time/units';
import { UTC, type Zone } from '../../time/zone';
import type { Bins } from '../domain/bins';
import type { SideName, Step } from '../result';
import { exampleBinStart, exampleDate, spanExample } from './examples';

export function binsEffect({ noun, label, labelShift }: Bins): string {
  if (labelShift === 0) return `stamps each ${noun} at its ${label === 'left' ? 'start' : 'end'}`;
  if (labelShift === -DAY && label === 'right') return `stamps each ${noun} at the start of its last day`;
  return `stamps each ${noun} ${formatDuration(Math.abs(labelShift))} ${labelShift < 0 ? 'before' : 'after'} its ${label === 'left' ? 'start' : 'end'}`;
}

function exampleBin({ unit, shortest, longest, localPhase = 0 }: Bins): [from: number, to: number] | undefined {
  const start = exampleBinStart(longest, localPhase);
  if (shortest === longest) return [start, start + longest];
  const [month, day = 0, endMonth = 0, endDay = 0] = EXAMPLE_EDGES.get(unit ?? '') ?? [];
  return month === undefined ? undefined : [exampleDate(month, day), exampleDate(endMonth, endDay)];
}

export function binsExample(what: string, bins: Bins, zone: Zone | undefined): Pick<Step, 'example'> {
  const edges = exampleBin(bins);
  if (edges === undefined) return {};
  const stamp = edges[bins.label === 'left' ? 0 : 1] + bins.labelShift;
  return { example: () => spanExample(what, ...edges, stamp) + (zone && zone !== UTC ? ' local time' : '') };
}

/** For a row in the middle of a bin, whose value takes in the rest of the bin on these sides. */
export function withinBinExample(bins: Bins, sides: readonly SideName[]): Pick<Step, 'example'> {
  const edges = bins.longest > 0 ? exampleBin(bins) : undefined;
  if (edges === undefined) return {};
  const stamp = (edges[0] + edges[1]) / 2;
  const [from, to] = [sides.includes('history') ? edges[0] : stamp, sides.includes('future') ? edges[1] : stamp];
  return { example: () => spanExample('result', from, to, stamp) };
}

/** By their unit, the month and day of each edge of one real bin. */
const EXAMPLE_EDGES = new Map(
  Object.entries({
    MS: [3, 1, 4, 1],
    QS: [1, 1, 4, 1],
    YS: [1, 1, 13, 1],
    B: [3, 20, 3, 23],
    SMS: [3, 15, 4, 1],
    SME: [3, 15, 3, 31],
  }),
);
