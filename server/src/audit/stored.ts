// Judges what the historian really holds, and sets it beside the simulation. Nothing else tests the run model on a real Stream.
import { max } from 'd3-array';
import { type Channel, countBefore, extentOf, indexAt, type TimeWindow } from '../align/channel';
import type { ExportOptions } from '../align/export/options';
import { channelFor } from '../align/feed-inputs';
import { listNames } from '../align/quote';
import { ReplayError } from '../replay/errors';
import { lastDigitOf } from '../replay/judge/trend-range';
import { EXCUSES, Verdict } from '../replay/result';
import type { Simulation } from '../replay/simulation';
import { tagOf } from '../replay/task/prepare-task';
import type { AuditedSeries, Match, Mismatch } from './result';

type Judged = Omit<AuditedSeries, 'onOutage'>;

const EXAMPLES = 5;
/** Rounding that is coarser than this part of the largest value is a fault, not a way of printing. */
const COARSEST = 0.005;
/** Many historians keep single-precision numbers, and print seven digits of them. */
const SINGLE = { digits: 7, precision: 6e-7 };

/** The historian spells dates and numbers in one way, but its export of the outputs has columns of its own. */
export function storedReading(ofInputs: ExportOptions): ExportOptions {
  const { separator, timestamps, timeZone, dateOrder, decimal, goodQuality, encoding } = ofInputs;
  return { separator, timestamps, timeZone, dateOrder, decimal, goodQuality, encoding };
}

/** The stored channel of each series that has one, by the series' name. */
export function storedChannels(
  { task, judge }: Simulation,
  channels: readonly Channel[],
): { byOutput: Map<string, Channel>; extent: TimeWindow; doubts: string[] } {
  const names = judge.truth.map(({ name }) => name);
  const named = judge.truth.filter(({ output }) => task.settings.writes?.has(output));
  const tags = new Map(named.map((series) => [series.name, tagOf(task, series)]));
  const byOutput = new Map<string, Channel>();
  const doubts: string[] = [];
  for (const { name, labels } of judge.truth) {
    const channel = labels ? undefined : channelFor(name, channels, names, tags);
    const why = labels ? 'it is text, and only numbers are read from an export' : 'the stored export lacks it';
    if (channel?.times.length) byOutput.set(name, channel);
    else doubts.push(`${listNames([tags.get(name) ?? name])} was not judged: ${why}.`);
  }
  const extent = extentOf([...byOutput.values()]);
  if (extent) return { byOutput, extent, doubts };
  const known = listNames(channels.map(({ name }) => name));
  throw new ReplayError(`${doubts.join(' ')} Its tags are ${known}. Name each output's tag in the writes setting.`);
}

export async function judgeStored(
  { judge }: Simulation,
  simulated: readonly Judged[],
  stored: ReadonlyMap<string, Channel>,
  period: TimeWindow,
): Promise<{ series: Judged[]; match: Match; doubts: string[] }> {
  await judge.study();
  const counts = { compared: 0, faultsForeseen: 0, same: 0, storedRight: 0, storedWrong: 0, bothWrong: 0 };
  const examples: Mismatch[] = [];
  const differing = { from: Infinity, to: -Infinity };
  const series: Judged[] = [];
  const doubts: string[] = [];
  for (const model of simulated) {
    const channel = stored.get(model.name);
    if (!channel) continue;
    const { name, output, tag } = model;
    const own = channel.times.subarray(countBefore(channel.times, period.from), countBefore(channel.times, period.to));
    const isPrinted = printingOf(channel, model.truth);
    const isSame = (held: number, other: number): boolean => judge.isSame(name, held, other) || isPrinted(held, other);
    const rows: Record<'times' | 'written' | 'truth' | 'verdicts' | 'excuses' | 'causes', number[]> = {
      times: [],
      written: [],
      truth: [],
      verdicts: [],
      excuses: [],
      causes: [],
    };
    const firstExample = examples.length;
    for (const time of Float64Array.from(new Set([...own, ...model.times])).sort()) {
      const at = indexAt(model.times, time);
      const held = channel.values[indexAt(channel.times, time)] ?? NaN;
      const [foreseen, truth] = [model.written[at] ?? NaN, model.truth[at] ?? NaN];
      const isRight = isSame(held, truth);
      const isModelRight = (model.verdicts[at] ?? Verdict.right) === Verdict.right;
      const isMatch = isModelRight ? isRight : isSame(held, foreseen);

      counts.compared++;
      counts[isMatch ? 'same' : isRight ? 'storedRight' : isModelRight ? 'storedWrong' : 'bothWrong']++;
      if (isMatch && !isRight) counts.faultsForeseen++;
      if (!isMatch) {
        [differing.from, differing.to] = [Math.min(differing.from, time), Math.max(differing.to, time + 1)];
        if (examples.length < firstExample + EXAMPLES) {
          examples.push({ tag, time, stored: orNull(held), simulated: orNull(foreseen), truth: orNull(truth) });
        }
      }

      if (Number.isNaN(held) && Number.isNaN(truth)) continue;
      rows.times.push(time);
      rows.written.push(held);
      rows.truth.push(truth);
      rows.verdicts.push(isRight ? Verdict.right : faultOf(held, truth));
      rows.excuses.push(isRight && held !== truth ? model.excuses[at] || EXCUSES.rounding : 0);
      rows.causes.push(isMatch && !isRight ? (model.causes[at] ?? 0) : 0);
    }
    series.push({
      name,
      output,
      tag,
      times: Float64Array.from(rows.times),
      written: Float64Array.from(rows.written),
      truth: Float64Array.from(rows.truth),
      verdicts: Uint8Array.from(rows.verdicts),
      excuses: Uint8Array.from(rows.excuses),
      causes: Uint8Array.from(rows.causes),
    });
    if (own.filter((time) => indexAt(model.times, time) < 0).length > own.length / 2) {
      doubts.push(
        `Most stored timestamps of ${listNames([tag])} are not those that the script gives. Check the time zone of the stored export, and that it holds recorded values, not interpolated ones.`,
      );
    }
  }
  const match = {
    ...counts,
    differing: examples.length > 0 ? differing : undefined,
    examples: examples.sort((a, b) => a.time - b.time).slice(0, EXAMPLES),
  };
  return { series, match, doubts };
}

/** Whether a stored value is another one, as the historian keeps it and its export prints it. */
function printingOf({ values }: Channel, truth: Float64Array): (held: number, other: number) => boolean {
  const halfDigit = 0.5001 * lastDigitOf(values);
  const fixed = halfDigit <= COARSEST * (max(truth, Math.abs) ?? 0) ? halfDigit : 0;
  const isSingle = values.every((it) => it === Math.fround(it) || it === Number(it.toPrecision(SINGLE.digits)));
  return (held, other) => Math.abs(held - other) <= Math.max(fixed, isSingle ? SINGLE.precision * Math.abs(other) : 0);
}

function faultOf(held: number, truth: number): Verdict {
  if (Number.isNaN(held)) return Verdict.missing;
  return Number.isNaN(truth) ? Verdict.extra : Verdict.wrong;
}

function orNull(value: number): number | null {
  return Number.isNaN(value) ? null : value;
}
