import { asCount, compared, mayLackRows } from '../../domain/counts';
import { rowsLeftByFilter } from '../../domain/obstacles';
import { FALSE, TRUE } from '../../domain/plain';
import { obstaclesOf, union } from '../../domain/reach';
import { isExactName, isStillEmpty, presenceOf } from '../../domain/rows';
import { gapless } from '../../domain/signal';
import { rowsTrimmed } from '../../domain/timeline';
import type { Site } from '../../machine/call';
import { asValue, type Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import { opaque, type Native, type Table, type Value } from '../../machine/values';
import { lengthOfRows } from '../../operations/statistics/whole-run';
import { writeItem } from '../../operations/tables/editing';
import { readItem, type Access } from '../../operations/tables/subscripts';
import { requireRows } from '../../operations/trouble/length-guards';
import type { AttributeModel, Family } from '../family';

function accessor(access: Access): AttributeModel {
  return (context, table): Native => ({
    kind: 'native',
    name: access === 'label' ? 'loc' : 'iloc',
    source: table,
    item: (key, site) => asValue(context, readItem(context, site, table, key, access)),
    setItem: (key, value, site) => writeItem(context, site, table, key, value, access),
  });
}

/** A guard on emptiness takes the branch for enough rows. After a filter, that is up to the data. */
function hasNoRows(context: Context, { cell }: Table, site: Site): Value {
  const { timeline } = cell.value;
  if (isStillEmpty(cell.value)) return TRUE;
  if (timeline.isUnsure && obstaclesOf(timeline.existence).length > 0) return opaque(gapless(timeline.existence));
  if (!timeline.group) requireRows(context, site.span, timeline, 1);
  const isCutShort = timeline.group !== undefined && rowsTrimmed(timeline) > (timeline.group.trimmed ?? 0);
  if (!mayLackRows(timeline) && !isCutShort) return FALSE;
  const obstacle = rowsLeftByFilter(site.span, 'The filter can leave rows in one run and none in another.');
  const count = timeline.group
    ? signalOf(lengthOfRows(context, site, timeline))
    : asCount(gapless(context.obstruct(timeline.existence, obstacle)), timeline);
  return opaque(compared(count, '==', 0));
}

/** A frame with rows but no columns is empty too. */
function isEmpty(context: Context, table: Table, site: Site): Value {
  const { form, columns, isOrderUnsure } = table.cell.value;
  if (form === 'frame' && columns.length === 0) return TRUE;
  const answer = hasNoRows(context, table, site);
  const hasColumn = !isOrderUnsure && columns.some(({ name }) => isExactName(name) || !name.presence);
  if (form !== 'frame' || hasColumn || answer === TRUE) return answer;
  return opaque(gapless(union(signalOf(answer).reach, presenceOf(columns))));
}

export const accessors: Family = {
  title: 'Subscripts',
  summary:
    'You can read and write by column, mask, slice or position. A write also counts for any view of the same data. With a guard such as `if len(x1) >= 10`, the start offset must give every run that many rows.',
  attributes: { 'loc at': accessor('label'), 'iloc iat': accessor('position'), empty: isEmpty },
};
