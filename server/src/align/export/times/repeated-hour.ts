// When the clocks go back, an hour of local times occurs twice. Only the order of the rows tells the two apart.
import { flatGroup } from 'd3-array';
import { formatInstant } from '../../../time/format-instant';
import { AmbiguousExportError } from '../../errors';
import { Clock } from './clock';
import type { LeftOutTally } from '../report';
import type { Readings } from '../readings/readings';

/** Between them, these put their clocks back at every local time that a large region does. */
const CHANGING_ZONES =
  'Europe/London Europe/Berlin Europe/Helsinki America/New_York America/Santiago Australia/Sydney Africa/Cairo';

/** A reading in a repeated hour. It stands at the first of its two possible times. */
export interface TwiceShown {
  readonly readings: Readings;
  readonly index: number;
  /** Its place among all the file's readings. */
  readonly ordinal: number;
  readonly repeatAfter: number;
}

/**
 * Moves the readings after the turn of the clock to their second time. A stretch of rows that shows one turn settles
 * every tag in it; otherwise each tag is tried alone, and what is still open is left out.
 */
export function resolveRepeatedHours(all: readonly TwiceShown[], isNewestFirst: boolean, leftOut: LeftOutTally): void {
  const open = stretchesOf(isNewestFirst ? all.toReversed() : all).filter((stretch) => !splitAtTurn(stretch));
  for (const [, , hour] of flatGroup(open.flat(), ({ readings }) => readings, yearOf)) {
    if (splitAtTurn(hour)) continue;
    for (const { readings, index } of hour) {
      leftOut.add('repeated-hour', readings.lines[index]!, readings.name);
      readings.times[index] = NaN;
    }
  }
}

/** Local times taken for UTC would lay the two passes of a repeated hour over each other. */
export function refuseRepeatedHour({ nightSteps }: Readings, isNewestFirst: boolean): void {
  let clocks: Clock[] | undefined;
  for (const { time, step, line } of nightSteps) {
    if (isNewestFirst ? step < 0 : step > 0) continue;
    clocks ??= CHANGING_ZONES.split(' ').map((zone) => new Clock(zone));
    if (!clocks.some((clock) => clock.repeatAfter(time) > 0)) continue;
    const message = `The time goes back to ${formatInstant(time)} on line ${line}, as local time does when summer time ends.`;
    throw new AmbiguousExportError(message, 'timeZone');
  }
}

/** Readings that follow each other in the file, with none from another hour between them. */
function stretchesOf(all: readonly TwiceShown[]): TwiceShown[][] {
  const stretches: TwiceShown[][] = [];
  all.forEach((reading, at) => {
    const previous = all[at - 1];
    const follows =
      previous && Math.abs(reading.ordinal - previous.ordinal) === 1 && yearOf(previous) === yearOf(reading);
    if (follows) stretches.at(-1)!.push(reading);
    else stretches.push([reading]);
  });
  return stretches;
}

function splitAtTurn(hour: readonly TwiceShown[]): boolean {
  const stepsBack = hour.flatMap((reading, at) => (at > 0 && timeOf(reading) < timeOf(hour[at - 1]!) ? [at] : []));
  const turns = stepsBack.length > 0 ? stepsBack : repeatsOf(hour);
  if (turns.length !== 1) return false;
  for (const { readings, index, repeatAfter } of hour.slice(turns[0])) readings.times[index]! += repeatAfter;
  return true;
}

/** Hourly readings never step back: the turn is where a tag comes again with the same time. */
function repeatsOf(hour: readonly TwiceShown[]): number[] {
  const lastTimes = new Map(hour.map((reading) => [reading.readings, timeOf(reading)]));
  if (hour.some((reading) => lastTimes.get(reading.readings) !== timeOf(reading))) return [];
  lastTimes.clear();
  return hour.flatMap((reading, at) => {
    const isRepeat = lastTimes.get(reading.readings) === timeOf(reading);
    if (isRepeat) lastTimes.clear();
    lastTimes.set(reading.readings, timeOf(reading));
    return isRepeat ? [at] : [];
  });
}

/** The clocks go back once a year. */
function yearOf(reading: TwiceShown): number {
  return new Date(timeOf(reading)).getUTCFullYear();
}

function timeOf({ readings, index }: TwiceShown): number {
  return readings.times[index]!;
}
