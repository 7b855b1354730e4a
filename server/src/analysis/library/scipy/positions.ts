import { counted } from '../../../text/count';
import { wholeSignal } from '../../domain/rows';
import { gapless } from '../../domain/signal';
import { overRows } from '../../operations/windows';
import { fresh, type Family } from '../family';
import { finding } from '../shared/finding';

const extrema = finding((call, rows) => {
  const comparator = call.value('comparator');
  if (comparator && !(comparator.kind === 'library' && /^numpy\.(?:greater|less)(?:_equal)?$/.test(comparator.path)))
    call.unreadable('comparator');
  const order = call.integer('order') ?? 1;
  call.choice('mode', ['clip']);
  const step = call.step(`compares each row with ${counted(order, 'row')} on either side`);
  return gapless(overRows(call.context, rows.timeline, wholeSignal(rows), -order, order, step).reach);
});

export const peaks: Family = {
  title: 'Peaks',
  summary: 'Positions that are used only to pick rows, or to write to them, act as a mask. Any other use is unknown.',
  functions: {
    'scipy.signal: argrelextrema': fresh('a|data comparator ~axis order mode', extrema),
    'scipy.signal: argrelmax argrelmin': fresh('a|data ~axis order mode', extrema),
  },
};
