import { reportLocalizingAtClockChange } from '../../explain/clock-advice';
import { acrossZone, newZone, toWallClock, zoneObject } from '../../operations/stamps/restamping';
import { fresh, type Family, type FunctionModel, type MethodModel } from '../family';

const changeZoneOfRows: MethodModel = (call, rows) => {
  const zone = newZone(call);
  if (call.name === 'tz_convert') return { ...rows, timeline: rows.timeline.restated({ zone }) };
  const { spacing, order } = rows.timeline;
  if (zone)
    reportLocalizingAtClockChange(call, zone, spacing.grid, order.repeats === 'apart' || spacing.clockChange > 0);
  return zone
    ? acrossZone(call, rows, zone, -1, `takes the UTC timestamps for ${zone.name} times`)
    : toWallClock(call, rows);
};

const ZONE_BY_NAME = fresh<FunctionModel>('name|key|zone', (call) => zoneObject(call.required('name')));

export const zones: Family = {
  title: 'Time zones',
  summary:
    "A local day can last 25 hours. Dropping a local zone with `tz_localize(None)`, or labelling UTC times as local ones, moves every timestamp by the zone's offset.",
  methods: { 'tz_convert tz_localize': fresh('tz * @copy ~ambiguous ~nonexistent', changeZoneOfRows) },
  functions: {
    'zoneinfo: ZoneInfo': ZONE_BY_NAME,
    'pytz: timezone': ZONE_BY_NAME,
    'dateutil.tz: gettz': ZONE_BY_NAME,
  },
};
