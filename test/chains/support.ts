import { checkScript } from '../../server/src/check/check-script';
import { Site, taggedScript } from '../../server/src/files/site';
import { script } from '../rules/check';

export const GRID = ['mode = "interval"', 'interval = "1min"', 'functions = { x1 = "discrete" }'];

export function task(reads: string, writes: string, settings: string[], code = 'y1 = x1 * 2') {
  const mode = settings.some((it) => it.startsWith('mode')) ? [] : ['mode = "merge-union"'];
  return script([`channels = { x1 = "${reads}" }`, `writes = { y1 = "${writes}" }`, ...settings, ...mode], code);
}

/** Three tasks that are each right alone. */
export const FLOW = {
  'clean.py': task(
    'FT.PV',
    'FT.15',
    [...GRID, 'schedule = "15min"', 'hold-back = "15min"', 'realtime-offset = "2min"'],
    "y1 = x1.resample('15min').mean()",
  ),
  'hourly.py': task(
    'FT.15',
    'FT.HOURLY',
    ['schedule = "15min"', 'hold-back = "1h"', 'realtime-offset = "2min"'],
    "y1 = x1.resample('1h').mean()",
  ),
  'daily.py': task(
    'FT.HOURLY',
    'FT.DAILY',
    ['schedule = "hourly"', 'hold-back = "1d"', 'realtime-offset = "2min"'],
    "y1 = x1.resample('D').max()",
  ),
};

/** Checks one of some scripts that are on no disk. */
export function checkAmong(files: Record<string, string>, name: string) {
  const scripts = Object.entries(files).map(([path, text]) => [`/${path}`, taggedScript(text, undefined)!] as const);
  const result = checkScript(files[name], undefined, new Site(new Map(scripts)).upstreamOf(`/${name}`));
  if (result.kind !== 'task') throw new Error(`Not checked: ${JSON.stringify(result)}`);
  return result;
}

/** A 30-day window on 400 pumps, with a start offset that was cut short to spare the server. */
export const PUMPS = script(
  [...GRID, 'schedule = "15min"', 'assets = 400', 'start-offset = "7d"'],
  "y1 = x1.rolling('30D').mean()",
);
