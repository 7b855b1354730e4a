// A bare period does not say where on the clock the runs fall, and that can decide everything.
import { formatDuration } from '../../time/duration';
import { formatInstant } from '../../time/format-instant';
import { modulo } from '../../time/grid';
import { HOUR, MINUTE, SECOND } from '../../time/units';
import { evenSample } from '../data/random';
import type { Simulation } from '../simulation';
import { planRuns } from './plan-runs';
import { makeTimetable, type Timetable, type Timing, usualDelay } from './timetable';
import { compareRuns } from './trial';

/** Each phase is tried on this many of its runs. */
const SAMPLE_RUNS = 24;
const SHARES_OF_PERIOD = [0.38, 0.71, 0.93];

export interface Phase extends Required<Pick<Timing, 'delay'>> {
  readonly timetable: Timetable;
}

/** The phase at which the current offsets do most harm. Of equals, runs on the clock come first. */
export async function findWorstPhase(simulation: Simulation, period: number, timing: Timing): Promise<Phase> {
  const { task, feed, judge } = simulation;
  const delays = delaysToTry(simulation, period);
  let worst = { delay: delays[0]!, timetable: simulation.timetable, faults: 0 };
  let isEven = true;
  for (const [nth, delay] of delays.entries()) {
    const timetable = nth === 0 ? simulation.timetable : makeTimetable(task, simulation, { ...timing, delay });
    const runs = planRuns(timetable, task.current, feed.all.times, task.settings);
    const { series } = await compareRuns(simulation, evenSample(runs, SAMPLE_RUNS), () => {});
    const faults = await judge.countFaults(series);
    isEven &&= nth === 0 || faults === worst.faults;
    if (faults > worst.faults) worst = { delay, timetable, faults };
  }

  const tried = `The schedule gives only a period, so ${delays.length} timings of the runs were tried`;
  const first = formatInstant(worst.timetable.ends[0]! + task.current.realtimeOffset);
  const shown = isEven
    ? ', with no difference seen.'
    : `. The worst is shown: every ${formatDuration(period)} from ${first}.`;
  const cure = `For the real times, write it like "${exampleFor(period)}".`;
  const notes = [...worst.timetable.notes, `${tried}${shown} ${cure}`];
  return { delay: worst.delay, timetable: { ...worst.timetable, notes } };
}

/** On the clock; with the output floor just after, on and just before an edge of the period; and in between. */
function delaysToTry({ task: { current }, step }: Simulation, period: number): number[] {
  const moment = usualDelay(period);
  const lag = current.holdBack + current.realtimeOffset;
  const unit = [MINUTE, SECOND].find((length) => period >= 10 * length) ?? 1;
  const between = SHARES_OF_PERIOD.map((share) => Math.round((share * period) / unit) * unit + moment);
  const delays = [moment, lag + moment, lag, lag - Math.round(step), ...between];
  return [...new Set(delays.map((delay) => modulo(delay, period)))];
}

function exampleFor(period: number): string {
  if (period === HOUR) return 'hourly at :05';
  return period % MINUTE === 0 && HOUR % period === 0 ? `*/${period / MINUTE} * * * *` : 'daily 22:00';
}
