// Counts and signed sums, by the plant's calendar.
import { Adder } from 'd3-array';
import { DateTime } from 'luxon';
import { countBefore, type TimeWindow } from '../align/channel';
import { Verdict } from '../replay/result';
import { DAY, HOUR } from '../time/units';
import type { AuditedSeries, OutputAudit, Totals } from './result';

const MOST_POINTS = 500;

export function totalsOf(series: AuditedSeries, period: TimeWindow, zone: string): OutputAudit {
  const days = totalsBy('day', series, zone);
  return {
    name: series.name,
    tag: series.tag,
    isText: series.labels !== undefined,
    total: totalsIn(period, series),
    days,
    months: totalsBy('month', series, zone),
    trend: trendOf(series, period, zone) ?? { per: 'day', points: days },
    worst: worstOf(series),
  };
}

function trendOf(series: AuditedSeries, period: TimeWindow, zone: string): OutputAudit['trend'] | undefined {
  const { times } = series;
  if (times.length <= MOST_POINTS) {
    const points = Array.from(times, (from, index) => totalsIn({ from, to: times[index + 1] ?? period.to }, series));
    return { per: 'value', points };
  }
  const length = period.to - period.from;
  if (length > 20 * DAY) return undefined;
  const per = length > 12 * HOUR ? 'hour' : 'minute';
  return { per, points: totalsBy(per, series, zone) };
}

function totalsBy(unit: 'minute' | 'hour' | 'day' | 'month', series: AuditedSeries, zone: string): Totals[] {
  const all: Totals[] = [];
  for (let index = 0; index < series.times.length; index += all.at(-1)!.values) {
    const time = DateTime.fromMillis(series.times[index]!, { zone });
    const from = Math.max(time.startOf(unit).toMillis(), all.at(-1)?.to ?? -Infinity);
    all.push(totalsIn({ from, to: Math.max(time.endOf(unit).toMillis(), time.toMillis()) + 1 }, series));
  }
  return all;
}

function totalsIn({ from, to }: TimeWindow, series: AuditedSeries): Totals {
  const [first, end] = [countBefore(series.times, from), countBefore(series.times, to)];
  const [written, truth] = [new Adder(), new Adder()];
  const counts = { values: end - first, wrong: 0, missing: 0, extra: 0, onOutage: 0, error: 0 };
  for (let index = first; index < end; index++) {
    const verdict = series.verdicts[index];
    if (verdict === Verdict.missing) counts.missing++;
    else if (verdict !== Verdict.right) counts.wrong++;
    if (verdict === Verdict.extra) counts.extra++;
    counts.onOutage += series.onOutage[index]!;
    if (series.labels) continue;
    const [got, wanted] = [series.written[index] || 0, series.truth[index] || 0];
    written.add(got);
    truth.add(wanted);
    counts.error += Math.abs(got - wanted);
  }
  return { from, to, ...counts, written: written.valueOf(), truth: truth.valueOf() };
}

function worstOf({ times, written, truth, verdicts, labels }: AuditedSeries): OutputAudit['worst'] {
  let worst: OutputAudit['worst'];
  verdicts.forEach((verdict, index) => {
    if (verdict !== Verdict.wrong || labels) return;
    const found = { time: times[index]!, written: written[index]!, truth: truth[index]! };
    if (!worst || Math.abs(found.written - found.truth) > Math.abs(worst.written - worst.truth)) worst = found;
  });
  return worst;
}
