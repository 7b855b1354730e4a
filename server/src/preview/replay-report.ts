import type { TimeWindow } from '../align/channel';
import { describeLetThrough, explainValue } from '../replay/words/explain-value';
import { type ComparedSeries, type Replay, type Trial, Verdict } from '../replay/result';
import { outline, slicesInView } from './outline';
import type { Fault, Plot, RunView, TrialName, TrialView, ValueChoice, ValueView, Viewport } from './view';

/** Any closer than this, and the marks of two faults would merge. */
const PIXELS_PER_FAULT = 4;
const OPENING_VALUES = 200;

/** A finished replay, served a screenful at a time. */
export class ReplayReport {
  readonly current: TrialView;
  readonly recommended?: TrialView;
  readonly extent: TimeWindow;
  readonly openingSpan: number;
  readonly runs: number;

  constructor(readonly replay: Replay) {
    this.current = summarise('current', replay.current);
    this.recommended = replay.recommended && summarise('recommended', replay.recommended);
    const trials = [replay.current, replay.recommended ?? replay.current];
    this.extent = {
      from: Math.min(...trials.map(({ runs }) => runs[0]!.write.from)),
      to: Math.max(...trials.map(({ runs }) => runs.at(-1)!.read.to)),
    };
    const { worst, series } = replay.current;
    const share = worst ? Math.min(1, OPENING_VALUES / series[worst.series]!.times.length) : 1;
    this.openingSpan = share * (this.extent.to - this.extent.from);
    this.runs = replay.current.runs.at(-1)!.number;
  }

  plot(trial: TrialName, position: number, viewport: Viewport): Plot | undefined {
    const series = this.replay[trial]?.series[position];
    if (!series) return undefined;
    const faults: Fault[] = [];
    for (const [first, end] of slicesInView(series.times, viewport, PIXELS_PER_FAULT)) {
      let worst: number | undefined;
      for (let index = first; index < end; index++) {
        if (series.verdicts[index] === Verdict.right) continue;
        if (worst === undefined || errorAt(series, index) > errorAt(series, worst)) worst = index;
      }
      if (worst !== undefined) faults.push(faultAt(series, worst));
    }
    return {
      truth: outline(series.times, series.truth, viewport),
      written: outline(series.times, series.written, viewport),
      faults,
      isText: series.labels !== undefined,
    };
  }

  run(trial: TrialName, index: number): RunView | undefined {
    const pages = this.replay[trial]?.runs.filter(({ number }) => number === index + 1) ?? [];
    const [first, last] = [pages[0], pages.at(-1)];
    if (!first || !last) return undefined;
    const total = (field: 'written' | 'wrong' | 'missing'): number => pages.reduce((sum, page) => sum + page[field], 0);
    return {
      time: first.time,
      read: { from: first.read.from, to: last.read.to },
      write: { from: first.write.from, to: last.write.to },
      pages: pages.length,
      written: total('written'),
      wrong: total('wrong'),
      missing: total('missing'),
      withheld: last.withheld,
      failure: pages.find(({ failure }) => failure)?.failure,
    };
  }

  explain(choice: ValueChoice): ValueView | undefined {
    const trial = this.replay[choice.trial];
    const series = trial?.series[choice.series];
    if (!trial || series?.times[choice.index] === undefined) return undefined;
    const { run, window, ...sentences } = explainValue(trial, choice);
    const length = window ? window.to - window.from : 0;
    const seenPart =
      window && length > 0
        ? ([(window.seenFrom - window.from) / length, (window.seenTo - window.from) / length] as const)
        : undefined;
    return { choice, fault: faultAt(series, choice.index), run: run.number - 1, seenPart, ...sentences };
  }

  /** Goes round at either end. */
  neighbouringFault(choice: ValueChoice, direction: 1 | -1): ValueChoice | undefined {
    const verdicts = this.replay[choice.trial]?.series[choice.series]?.verdicts ?? [];
    const { length } = verdicts;
    for (let steps = 1; steps <= length; steps++) {
      const index = (choice.index + direction * steps + 2 * length) % length;
      if (verdicts[index] !== Verdict.right) return { ...choice, index };
    }
    return undefined;
  }
}

function summarise(name: TrialName, trial: Trial): TrialView {
  const { offsets, lag, written, wrong, missing, causes, worst } = trial;
  const worstSeries = worst && trial.series[worst.series];
  const worstError = worst && worstSeries && !worstSeries.labels ? errorAt(worstSeries, worst.index) : 0;
  const series = trial.series.map((it) => ({
    name: it.name,
    faults: it.verdicts.reduce((count, verdict) => count + Number(verdict !== Verdict.right), 0),
  }));
  return {
    offsets,
    lag,
    written,
    wrong,
    missing,
    causes,
    series,
    letThrough: describeLetThrough(trial.letThrough),
    worstError: worstError || undefined,
    worst: worst && { trial: name, ...worst },
  };
}

/** 0 where either value is absent. */
function errorAt({ written, truth }: ComparedSeries, index: number): number {
  return Math.abs(written[index]! - truth[index]!) || 0;
}

function faultAt({ times, written, truth, verdicts }: ComparedSeries, index: number): Fault {
  const orNull = (value: number): number | null => (Number.isNaN(value) ? null : value);
  return {
    index,
    time: times[index]!,
    written: orNull(written[index]!),
    truth: orNull(truth[index]!),
    verdict: verdicts[index] as Verdict,
  };
}
