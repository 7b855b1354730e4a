// The members of a time or a duration, whether it is an index, a column's `dt`, or one row's stamp.
import type { Native } from '../../machine/values';
import type { Family } from '../family';
import { TIME_MEMBERS, timeMemberOfRows } from '../shared/time-members';

export const stamps: Family = {
  title: 'Stamps',
  summary:
    'The index, a column of times and its `dt`. Fields, floors and periods keep their meaning, so they can be grouped by or made the index.',
  attributes: {
    dt: (context, table): Native => ({
      kind: 'native',
      name: 'dt',
      source: table,
      attribute: (name) => timeMemberOfRows(context, table.cell.value, name),
    }),
  },
  members: { DatetimeIndex: TIME_MEMBERS },
};
