// numpy's masked arrays. The mask is not told apart from the values: each depends on all that either does.
import { DATA_GAPS } from '../../domain/gaps';
import { constant } from '../../domain/plain';
import { union, withRisks } from '../../domain/reach';
import { mapSignals, wholeSignal, type Rows } from '../../domain/rows';
import { combine, gapless, Signal } from '../../domain/signal';
import type { Call, Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { method, type Table, type Value } from '../../machine/values';
import { signalOn } from '../pairing/alignment';
import { arrayOf } from '../tables/arrays';
import { viewOf } from '../tables/sharing';
import { refuse } from '../trouble/unknown';
import { NULLABLE } from './conversions';

/**
 * A comparison with a masked value is masked, as one with a gap in pandas' own types is a gap. Unless it `hasFlags`, the
 * mask may be one False in a run where nothing is masked.
 */
export function asMasked(rows: Rows, hasFlags = true): Rows {
  const term = hasFlags ? ({ op: 'masked', operands: [] } as const) : undefined;
  return mapSignals(rows.form === 'array' ? rows : arrayOf(rows), ({ reach }) =>
    Signal.of({ reach: union(reach, NULLABLE), gaps: DATA_GAPS, term }),
  );
}

export function isMaskedArray(rows: Rows): boolean {
  return rows.form === 'array' && !rows.isList && wholeSignal(rows).reach.isNullable;
}

export function memberOfMasked(context: Context, site: Site, table: Table, name: string): Value | undefined {
  const rows = table.cell.value;
  const shown = (change: (signal: Signal) => Signal): Value => viewOf(context, table, mapSignals(rows, change));
  if (name === 'data') return shown(({ reach, gaps }) => Signal.of({ reach, gaps }));
  if (name === 'mask' && wholeSignal(rows).term?.op !== 'masked')
    refuse(
      site,
      'In a run where nothing is masked, this mask can be one False, and not a flag for each row.',
      'Use `np.ma.getmaskarray()`, which always has a flag for each row.',
    );
  if (name === 'mask') return shown(({ reach }) => gapless(withRisks(reach, [])));
  // A NaN that is not masked stays, so the gaps may too. With nothing masked, the result is the array's own memory.
  const fill = (call: Call): Value =>
    shown((signal) => combine([signal, signalOn(context, call.site, call.value('fill_value') ?? constant(0), rows)]));
  return name === 'filled' ? method(name, table, (call) => call.bind('fill_value', fill)) : undefined;
}
