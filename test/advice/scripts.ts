import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { script } from '../rules/check';

export const HALF_HOURS = [
  'mode = "interval"',
  'interval = "30min"',
  'functions = { x1 = "discrete", x2 = "discrete" }',
];

const START = `import numpy as np
import pandas as pd
s, t = x1['value'], x2['value']
local = s.tz_localize('UTC').tz_convert('Europe/Berlin')`;

/** A task in which `s` and `t` are readings, and `local` is `s` in Berlin's time. */
export function task(code: string, settings = HALF_HOURS) {
  return script(settings, START, code);
}

export function cases(): [name: string, text: string][] {
  const folder = join(import.meta.dirname, '../cases');
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.py'));
  return names.map((name) => [name, readFileSync(join(folder, name), 'utf8')]);
}

/** Plain Python, by which pandas is judged. */
export const BY_HAND = `
import datetime as _datetime, zoneinfo as _zoneinfo, pandas as _pd

def sums_by(series, start_of):
    totals = {}
    for stamp, value in series.items():
        start = start_of(stamp.to_pydatetime())
        totals[start] = totals.get(start, 0) + value
    return _pd.Series(totals)

def local_sums(series, hours, first=0, zone='Europe/Berlin'):
    """Bins of so many hours on the wall clock, one of which starts at the hour \`first\` of Monday."""
    utc, zone = _datetime.timezone.utc, _zoneinfo.ZoneInfo(zone)
    monday = _datetime.datetime(1970, 1, 5) + _datetime.timedelta(hours=first)
    def start_of(stamp):
        wall = stamp.replace(tzinfo=utc).astimezone(zone).replace(tzinfo=None)
        edge = wall - (wall - monday) % _datetime.timedelta(hours=hours)
        start = edge.replace(tzinfo=zone).astimezone(utc)
        is_skipped = start.astimezone(zone).replace(tzinfo=None) != edge
        return start.replace(minute=0) if is_skipped else start
    return sums_by(series, start_of)

def each_column(table, change):
    return table.apply(change) if table.ndim == 2 else change(table)

def daily(table, name):
    step = {'cumsum': lambda a, b: a + b, 'cumprod': lambda a, b: a * b, 'cummax': max, 'cummin': min}[name]
    def change(column):
        totals, values = {}, []
        for stamp, value in column.items():
            if not _pd.isna(value):
                day = (stamp.year, stamp.month, stamp.day)
                is_sum = name == 'cumsum'
                value = totals[day] = step(totals[day], value) if day in totals else value + 0 if is_sum else value
            values.append(value)
        return _pd.Series(values, column.index, name=column.name)
    return each_column(table, change)
`;
