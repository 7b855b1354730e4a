// Judges what the historian really holds, and sets it beside the simulation. Nothing else tests the run model on a real Stream.
import { extent, group, max, sum } from 'd3-array';
import { type Channel, countBefore, extentOf, indexAt, type TimeWindow } from '../align/channel';
import type { ExportOptions } from '../align/export/options';
import { channelFor } from '../align/feed-inputs';
import { listNames, quote } from '../align/quote';
import { ReplayError } from '../replay/errors';
import type { Judge } from '../replay/judge/judge';
import { lastDigitOf } from '../replay/judge/trend-range';
import { EXCUSES, Verdict } from '../replay/result';
import type { Simulation } from '../replay/simulation';
import { tagOf } from '../replay/task/prepare-task';
import type { AuditedSeries, Match } from './result';

type Judged = Omit<AuditedSeries, 'onOutage'>;

/** One stamp of one output. NaN is no value. */
interface Compared extends Record<'time' | 'stored' | 'simulated' | 'truth', number> {
  readonly tag: string;
  /** Its index among the simulated values, or −1. */
  readonly at: number;
  readonly isRight: boolean;
  readonly kind: 'same' | 'storedRight' | 'notStored' | 'storedWrong' | 'bothWrong';
}

const EXAMPLES_OF_A_KIND = 2;
/** As a part of the largest value. */
const TINY = 1e-3;
/** Rounding that moves a value by more than this part of the largest is a fault, not a way of printing. */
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
    else doubts.push(`${quote(tags.get(name) ?? name)} was not judged: ${why}.`);
  }
  const held = extentOf([...byOutput.values()]);
  if (held) return { byOutput, extent: held, doubts };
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
  const outputs = simulated
    .filter(({ name }) => stored.has(name))
    .map((model) => ({ model, values: compare(judge, model, stored.get(model.name)!, period) }));
  return {
    series: outputs.map(({ model, values }) => seriesOf(model, values)),
    match: matchOf(outputs.flatMap(({ values }) => values)),
    doubts: outputs.flatMap(({ model, values }) => doubtsOn(model.tag, values)),
  };
}

/** Every stamp that has a stored, a simulated or a true value. */
function compare(judge: Judge, model: Judged, channel: Channel, { from, to }: TimeWindow): Compared[] {
  const { name, tag } = model;
  const isPrinted = printingOf(channel, model.truth);
  const isSame = (held: number, other: number): boolean => judge.isSame(name, held, other) || isPrinted(held, other);
  const own = channel.times.subarray(countBefore(channel.times, from), countBefore(channel.times, to));
  return Array.from(Float64Array.from(new Set([...own, ...model.times])).sort(), (time) => {
    const at = indexAt(model.times, time);
    const stored = channel.values[indexAt(channel.times, time)] ?? NaN;
    const [simulated, truth] = [model.written[at] ?? NaN, model.truth[at] ?? NaN];
    const isRight = isSame(stored, truth);
    const isModelRight = (model.verdicts[at] ?? Verdict.right) === Verdict.right;
    const isMatch = isModelRight ? isRight : isSame(stored, simulated);
    const ifWrong = Number.isNaN(stored) ? 'notStored' : isModelRight ? 'storedWrong' : 'bothWrong';
    const kind = isMatch ? 'same' : isRight ? 'storedRight' : ifWrong;
    return { tag, time, at, stored, simulated, truth, isRight, kind };
  });
}

/** A stored fault has the simulation's causes only where the simulation foresaw it. */
function seriesOf({ name, output, tag, excuses, causes }: Judged, all: readonly Compared[]): Judged {
  const values = all.filter(({ stored, truth }) => !Number.isNaN(stored) || !Number.isNaN(truth));
  return {
    name,
    output,
    tag,
    times: Float64Array.from(values, ({ time }) => time),
    written: Float64Array.from(values, ({ stored }) => stored),
    truth: Float64Array.from(values, ({ truth }) => truth),
    verdicts: Uint8Array.from(values, (it) => (it.isRight ? Verdict.right : faultOf(it.stored, it.truth))),
    excuses: Uint8Array.from(values, (it) =>
      it.isRight && it.stored !== it.truth ? excuses[it.at] || EXCUSES.rounding : 0,
    ),
    causes: Uint8Array.from(values, (it) => (it.kind === 'same' && !it.isRight ? causes[it.at]! : 0)),
  };
}

function matchOf(values: readonly Compared[]): Match {
  const byKind = group(values, ({ kind }) => kind);
  const countOf = (kind: Compared['kind']): number => byKind.get(kind)?.length ?? 0;
  const [first, last] = extent(values, ({ kind, time }) => (kind === 'same' ? undefined : time));
  const examples = [...byKind].flatMap(([kind, some]) => (kind === 'same' ? [] : some.slice(0, EXAMPLES_OF_A_KIND)));
  return {
    compared: values.length,
    faultsForeseen: sum(byKind.get('same') ?? [], ({ isRight }) => Number(!isRight)),
    same: countOf('same'),
    storedRight: countOf('storedRight'),
    notStored: countOf('notStored'),
    storedWrong: countOf('storedWrong'),
    bothWrong: countOf('bothWrong'),
    differing: first === undefined ? undefined : { from: first, to: last + 1 },
    examples: examples
      .sort((a, b) => a.time - b.time)
      .map(({ tag, time, stored, simulated, truth }) => {
        return { tag, time, stored: orNull(stored), simulated: orNull(simulated), truth: orNull(truth) };
      }),
  };
}

/** Mismatches that are more likely the exports' fault than Stream's. */
function doubtsOn(tag: string, values: readonly Compared[]): string[] {
  const isMostly = (some: readonly Compared[], test: (value: Compared) => boolean): boolean =>
    some.filter(test).length > some.length / 2;
  const held = values.filter(({ stored }) => !Number.isNaN(stored));
  if (isMostly(held, ({ at }) => at < 0)) {
    return [
      `Most stored timestamps of ${quote(tag)} are not those that the script gives. Check the time zone of the stored export, and that it holds recorded values, not interpolated ones.`,
    ];
  }
  const tiny = TINY * (max(values, ({ truth }) => Math.abs(truth)) ?? 0);
  const differing = held.filter(({ kind }) => kind !== 'same');
  if (!isMostly(differing, ({ stored, simulated }) => Math.abs(stored - simulated) <= tiny)) return [];
  return [
    `Most stored values of ${quote(tag)} that differ from the simulated ones do so by very little. The export of the inputs may be rounded: export it with all its digits.`,
  ];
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
