import { max } from 'd3-array';
import { DateTime, type DateTimeUnit } from 'luxon';
import { formatCount } from '../../text/count';
import { DAY, HOUR, MINUTE } from '../../time/units';
import type { OutputReport, Plot, Table } from '../report';
import type { Audit, OutputAudit, Totals } from '../result';
import { formatAmount, formatColumn, formatLocal, formatShare, formatSigned } from './figures';

const WORST_DAYS = 5;
/** The first of these that the period is longer than sets the unit of the time axis. */
const TICKS: readonly (readonly [longerThan: number, unit: DateTimeUnit, format: string])[] = [
  [100 * DAY, 'month', 'MMM yyyy'],
  [3 * DAY, 'day', 'd MMM'],
  [3 * HOUR, 'hour', 'd MMM HH:mm'],
  [3 * MINUTE, 'minute', 'HH:mm'],
  [0, 'second', 'HH:mm:ss'],
];

export function wordOutput(output: OutputAudit, audit: Audit): OutputReport {
  const { name, tag, isText, total, days, months, worst } = output;
  const { zone } = audit;
  const written = audit.judged === 'stored' ? 'Stored' : 'Written';
  const tableOf = (unit: string, format: string, all: readonly Totals[]): Table => {
    const scale = max(all, (it) => Math.max(Math.abs(it.written), Math.abs(it.truth))) ?? 0;
    const columns: (readonly [header: string, cell: (totals: Totals) => string])[] = [
      [unit, ({ from }) => formatLocal(from, zone, format)],
      ['Values', ({ values }) => formatCount(values)],
      ['Wrong', ({ wrong }) => formatCount(wrong)],
      ['Missing', ({ missing }) => formatCount(missing)],
    ];
    if (!isText) {
      columns.push(
        [`${written} total`, (it) => formatAmount(it.written, scale)],
        ['True total', (it) => formatAmount(it.truth, scale)],
        ['Difference', (it) => formatSigned(it.written - it.truth, scale)],
        ['%', (it) => formatShare(it.written, it.truth)],
      );
    }
    if (total.onOutage > 0) columns.push(['On an outage', ({ onOutage }) => (onOutage ? formatCount(onOutage) : '')]);
    const rows = all.map((totals) => columns.map(([, cell]) => cell(totals)));
    return { header: columns.map(([header]) => header), firstNumber: 1, rows };
  };

  const scale = Math.max(Math.abs(total.written), Math.abs(total.truth));
  const share = formatShare(total.written, total.truth);
  const isFault = faultsIn(total) > 0;
  const sums = [
    { label: `${written} total`, value: formatAmount(total.written, scale) },
    { label: 'True total', value: formatAmount(total.truth, scale) },
    { label: 'Difference', value: formatSigned(total.written - total.truth, scale), isFault },
    ...(share ? [{ label: 'Of the true total', value: share, isFault }] : []),
  ];
  const worstDays = days
    .filter((day) => faultsIn(day) > 0)
    .sort((a, b) => b.error - a.error || faultsIn(b) - faultsIn(a));
  const [got, wanted] = worst ? formatColumn([worst.written, worst.truth]) : [];
  return {
    title: tag === name ? tag : `${tag} (${name})`,
    figures: [
      { label: 'Wrong', value: formatCount(total.wrong), isFault: total.wrong > 0 },
      { label: 'Missing', value: formatCount(total.missing), isFault: total.missing > 0 },
      ...(isText ? [] : sums),
    ],
    worst:
      worst &&
      `The largest error is at ${formatLocal(worst.time, zone)}: ${got} was ${written.toLowerCase()}, and the true value is ${wanted}.`,
    plot: isText || total.values === 0 ? undefined : plotOf(output, audit, written),
    months: tableOf('Month', 'MMM yyyy', months),
    days: tableOf(
      'Day',
      'yyyy-MM-dd',
      days.filter((day) => faultsIn(day) + day.onOutage > 0),
    ),
    worstDays: tableOf('Day', 'yyyy-MM-dd', worstDays.slice(0, WORST_DAYS)),
  };
}

function plotOf({ trend: { per, points } }: OutputAudit, { period, zone, recompute }: Audit, written: string): Plot {
  const mean = (sum: number, count: number): number | null => (count > 0 ? sum / count : null);
  const [, unit, format] = TICKS.find(([longerThan]) => period.to - period.from > longerThan)!;
  const ticks: [number, string][] = [];
  let tick = DateTime.fromMillis(period.from, { zone }).startOf(unit);
  for (; tick.toMillis() < period.to; tick = tick.plus({ [unit]: 1 })) {
    if (tick.toMillis() >= period.from) ticks.push([tick.toMillis(), formatLocal(tick.toMillis(), zone, format)]);
  }
  return {
    period,
    titles: {
      values: per === 'value' ? 'Each value' : `Mean of each ${per}`,
      differences: `${written} minus true${per === 'value' ? '' : `, total of each ${per}`}`,
      written,
    },
    points: points.map((point) => {
      const when = formatLocal(point.from, zone, per === 'day' ? 'yyyy-MM-dd' : undefined);
      const difference = point.written - point.truth;
      return {
        from: Math.max(point.from, period.from),
        to: Math.min(point.to, period.to),
        written: mean(point.written, point.values - point.missing),
        truth: mean(point.truth, point.values - point.extra),
        difference,
        isFaulty: faultsIn(point) > 0,
        isOnOutage: point.onOutage > 0,
        label: `${when}: ${formatSigned(difference)} (${formatCount(point.wrong)} wrong, ${formatCount(point.missing)} missing)`,
      };
    }),
    ticks,
    recompute,
  };
}

function faultsIn({ wrong, missing }: Totals): number {
  return wrong + missing;
}
