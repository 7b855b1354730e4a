// Worked examples for hovers. Times count from a Monday's midnight, so that every weekday and bin edge is a real one.
import { formatDuration } from '../../time/duration';
import { modulo, type Grid } from '../../time/grid';
import { DAY, HOUR, MINUTE, SECOND, WEEK } from '../../time/units';

const MONDAY = Date.UTC(2026, 2, 16);

const NINE_O_CLOCK = 9 * HOUR;

const SPELLED_OUT = new Map(
  Object.entries({
    min: 'minimum',
    max: 'maximum',
    std: 'standard deviation',
    var: 'variance',
    prod: 'product',
    corr: 'correlation',
    cov: 'covariance',
    first: 'first value',
    last: 'last value',
    size: 'count',
  }),
);

/** `the mean of 09:00–10:00 is stamped 09:00` */
export function spanExample(what: string, from: number, to: number, stamp: number): string {
  const show = clockFor([from, to, stamp]);
  const [start, end] = [show(from), show(to)];
  return `the ${SPELLED_OUT.get(what) ?? what} of ${start}${start.includes(' ') ? ' to ' : '–'}${end} is stamped ${show(stamp)}`;
}

/** For a window that runs from `history` before each stamp to `future` after it. */
export function windowExample(what: string, history: number, future: number, rows?: Grid): string {
  const near = history > 0 && future <= 0 && history <= 12 * HOUR ? NINE_O_CLOCK + history : 12 * HOUR;
  const stamp = rows ? near - modulo(MONDAY + near - rows.phase, rows.step) : near;
  return spanExample(what, stamp - history, stamp + future, stamp);
}

/** `the value of 09:00 is stamped 09:05` */
export function moveExample(later: number): string {
  const show = clockFor([NINE_O_CLOCK, NINE_O_CLOCK + later]);
  return `the value of ${show(NINE_O_CLOCK)} is stamped ${show(NINE_O_CLOCK + later)}`;
}

export function changeExample(later: number): string {
  const show = clockFor([NINE_O_CLOCK, NINE_O_CLOCK + later]);
  const stamp = show(NINE_O_CLOCK + later);
  return `the change from ${show(NINE_O_CLOCK)} to ${stamp} is stamped ${stamp}`;
}

/** The start of the bin that holds 09:00 or, for longer bins, Monday. */
export function exampleBinStart(length: number, phase: number): number {
  const near = length < DAY ? NINE_O_CLOCK : DAY - 1;
  return near - modulo(MONDAY + near - phase, length);
}

/** The time of a date in the example's year. Months count from 1. */
export function exampleDate(month: number, day: number): number {
  return Date.UTC(2026, month - 1, day) - MONDAY;
}

export function nounFor(length: number): string {
  const named = new Map([
    [SECOND, 'second'],
    [MINUTE, 'minute'],
    [HOUR, 'hour'],
    [DAY, 'day'],
    [WEEK, 'week'],
  ]);
  return named.get(length) ?? `${formatDuration(length)} bin`;
}

/** Shows no more of a date, and no finer a time, than it takes to tell these apart. */
function clockFor(times: readonly number[]): (time: number) => string {
  const days = times.map((time) => Math.floor(time / DAY));
  const spread = Math.max(...days) - Math.min(...days);
  const digits = times.some((time) => time % SECOND) ? 12 : times.some((time) => time % MINUTE) ? 8 : 5;
  return (time) => {
    const date = new Date(MONDAY + time);
    if (Number.isNaN(date.getTime())) return '…';
    const [weekday = '', day = '', month = '', year = ''] = date.toUTCString().split(/,? /);
    const clock = date.toISOString().slice(-13, -1).slice(0, digits);
    if (spread === 0) return clock;
    if (spread < 7) return `${weekday} ${clock}`;
    return `${spread === 7 ? `${weekday} ` : ''}${Number(day)} ${month} ${spread > 300 ? `${year} ` : ''}${clock}`;
  };
}
