// A table with no rows takes those of what is first written into it.
import { mayLackRows } from '../../domain/counts';
import { eitherGaps, POSSIBLE_GAPS } from '../../domain/gaps';
import { dataDependent } from '../../domain/obstacles';
import { NO_REACH } from '../../domain/reach';
import { mapSignals, positionLabels, withColumn, type Rows } from '../../domain/rows';
import { BLANK, Signal } from '../../domain/signal';
import { isUnfilled } from '../../domain/timeline';
import type { Site } from '../../machine/call';
import { Context } from '../../machine/context';
import { rowsOf } from '../../machine/dependence';
import { isImmutable, type Value } from '../../machine/values';
import { isLabelled, signalOn } from '../pairing/alignment';
import { presumedRows } from '../pairing/unsure-pairing';
import { unsureRows } from '../trouble/unknown';
import { ALL, isAll } from './subscripts';

/** An empty frame takes the index of the first column that it is given. A list or a label gives it rows of no known kind. */
export function adopting(context: Context, site: Site, rows: Rows, rowKey: Value, value: Value): Rows {
  const given = rowsOf(value);
  if (!isUnfilled(rows.timeline)) return given ? adoptingIfEmpty(context, site, rows, given) : rows;
  if (given === undefined)
    return isAll(rowKey) && isImmutable(value) ? rows : { ...rows, timeline: unsureRows(NO_REACH).timeline };
  if (rows.form !== 'frame') return { ...rows, timeline: unsureRows(given.timeline.existence).timeline };
  return {
    ...given,
    form: 'frame',
    labels: isLabelled(given) ? given.labels : positionLabels(given.timeline),
    columns: mapSignals(rows, () => BLANK).columns,
  };
}

/** So does one that a filter has left empty, whose own columns are then blank. */
function adoptingIfEmpty(context: Context, { span }: Site, rows: Rows, given: Rows): Rows {
  const { timeline } = rows;
  const isAsEmpty = presumedRows(given.timeline).every(({ id }) => id.isMadeFrom(timeline.id));
  if (rows.form !== 'frame' || !isLabelled(given) || timeline.isUnsure || !mayLackRows(timeline) || isAsEmpty)
    return rows;
  const obstacle = dataDependent(
    span,
    'In a run where the filter leaves no rows, pandas gives the empty table all the rows of the column that is added here.',
    'Add the column before the filter, or give it the same rows first, with `reindex(table.index)`.',
  );
  const blanked = (signal: Signal): Signal =>
    signal.restated({
      gaps: eitherGaps(signal.gaps, POSSIBLE_GAPS),
      ifEmpty: timeline.bins ? signal.ifEmpty : 'blank',
    });
  return {
    ...mapSignals(rows, blanked),
    timeline: timeline.withBlankRows(context.obstruct(NO_REACH, obstacle)),
  };
}

/** The frame after `assign(name=value)`. */
export function assigned(context: Context, site: Site, given: Rows, name: string, value: Value): Rows {
  const rows = adopting(context, site, given, ALL, value);
  return withColumn(rows, name, signalOn(context, site, value, rows));
}
