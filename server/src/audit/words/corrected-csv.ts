// What a recompute would write, as a file that a historian can load.
import { countBefore } from '../../align/channel';
import { Verdict } from '../../replay/result';
import { textCell } from '../../text/csv-cell';
import { isoOf } from '../../time/format-instant';
import type { AuditWithValues } from '../result';

const ROWS_PER_PIECE = 2048;

/**
 * Every true value in the ranges to recompute, and not only the faults: real runs never fall exactly on the simulated
 * times, and a range may have to be cleared first.
 */
export function* correctedCsv({ audit, series: all }: AuditWithValues): Generator<string> {
  yield 'Timestamp,Tag,Value,Note\n';
  for (const { tag, times, truth, verdicts, onOutage, labels } of all) {
    const name = textCell(tag);
    for (const { from, to } of audit.recompute) {
      let piece = '';
      for (let index = countBefore(times, from); times[index]! < to; index++) {
        if (verdicts[index] === Verdict.extra) continue;
        const text = labels?.get(truth[index]!);
        const value = text === undefined ? truth[index]! : textCell(text);
        piece += `${isoOf(times[index]!)},${name},${value},${onOutage[index] ? 'rests on an outage' : ''}\n`;
        if (index % ROWS_PER_PIECE > 0) continue;
        yield piece;
        piece = '';
      }
      yield piece;
    }
  }
}
