import { formatDuration } from '../../../time/duration';
import { commonGrid, gridOf } from '../../../time/grid';
import { DAY } from '../../../time/units';
import { meetsClockChange, UTC, zoneNamed, type Zone } from '../../../time/zone';
import { fromStamp, mayInterleave, movedPastBin, stampGrid } from '../../domain/bins';
import { mapReach } from '../../domain/linear';
import type { Meaning, Zoned } from '../../domain/meaning';
import { textOf, TRUE } from '../../domain/plain';
import { mapSignals, withColumns, type Rows } from '../../domain/rows';
import { combine, Signal } from '../../domain/signal';
import type { Spacing } from '../../domain/spacing';
import { AT_CLOCK_CHANGES } from '../../explain/bin-advice';
import { binsEffect } from '../../explain/bin-words';
import { moveExample } from '../../explain/examples';
import type { Call } from '../../machine/call';
import type { Context } from '../../machine/context';
import type { Native, Value } from '../../machine/values';
import type { Step } from '../../result';
import { mayHaveEmptyBins } from '../bins/binned-rows';
import { areDaysOf } from '../bins/binning';
import { placeHeldRows } from '../bins/part-of-day';
import { monthMoveOf, movedByMonths } from './calendar-moves';
import { naive } from './times';

/** Gives each row a stamp that is between `earliest` and `latest` after the one it had. `pick` tells apart moves that the data decides. */
export function restamped(
  context: Context,
  rows: Rows,
  earliest: number,
  latest: number,
  step: Step,
  pick?: number,
): Rows {
  if (earliest === 0 && latest === 0) return rows;
  const { timeline } = rows;
  const window = { history: latest, future: -earliest };
  const spread = latest - earliest;
  const id = spread === 0 ? timeline.id.moved(latest) : timeline.id.derived('moved', earliest, latest, pick);
  const spacingOf = ({ grid, minGap, maxGap, cycle, ...others }: Spacing): Spacing => ({
    ...others,
    grid: spread === 0 && grid ? gridOf(grid.step, grid.phase + earliest) : undefined,
    minGap: Math.max(0, minGap - spread),
    maxGap: maxGap + spread,
    cycle: spread === 0 && cycle ? { ...cycle, holds: undefined } : undefined,
  });
  const moved = timeline.restamped(id, (reach) => context.extend(reach, window, step), spacingOf);
  const mayMeet = spread > 0 && spread >= timeline.spacing.minGap && timeline.order.repeats === 'none';
  const move = (signal: Signal): Signal => {
    const { meaning, ifEmpty, range } = signal;
    const linear = mapReach(signal, (reach) => context.extend(reach, window, step)).linear;
    const isStamp = meaning?.kind === 'stamp';
    const same = meaning?.kind === 'uniform' ? meaning : undefined;
    const kept = isStamp
      ? { ...meaning, earliest: meaning.earliest - latest, latest: meaning.latest - earliest }
      : same;
    const gaps =
      signal.gaps.kind === 'bounded'
        ? { ...signal.gaps, longest: signal.gaps.longest + spread, pattern: signal.gaps.pattern.moved(latest) }
        : signal.gaps;
    return Signal.of({
      reach: context.window(signal.reach, window, step),
      gaps,
      linear,
      ifEmpty,
      range,
      meaning: kept,
    });
  };
  return { ...mapSignals(rows, move), timeline: mayMeet ? moved.reordered({ repeats: 'adjacent' }) : moved };
}

/** Stamps each row with a time that has this meaning, or returns nothing if it is not a time. */
export function stampedAs(
  call: Pick<Call, 'context' | 'site'>,
  rows: Rows,
  meaning: Meaning | undefined,
): Rows | undefined {
  // Days and months start at other times in another zone.
  const isOwnZone = ({ zone = UTC, isWallClock }: Zoned): boolean =>
    !isWallClock && zone === (rows.timeline.zone ?? UTC);
  if (meaning?.kind === 'calendar-move') {
    const move = meaning.sign > 0 && isOwnZone(meaning.from) ? monthMoveOf(meaning.offset) : undefined;
    return (
      move && movedByMonths(call, { ...rows, labels: 'time', timeline: rows.timeline.typedAs(meaning.from) }, move)
    );
  }
  if (meaning?.kind !== 'stamp' && (meaning?.kind !== 'bin' || meaning.isText)) return undefined;
  const { context, site } = call;
  let result: Rows;
  if (meaning.kind === 'stamp') {
    const { earliest, latest } = meaning;
    const distance = `${earliest === latest ? '' : 'up to '}${formatDuration(Math.max(Math.abs(earliest), Math.abs(latest)))}`;
    const effect = `stamps each value ${distance} ${latest > 0 ? 'later' : 'earlier'}`;
    const step = { span: site.span, label: 'The new index', effect, example: () => moveExample(latest || earliest) };
    result = restamped(context, rows, earliest, latest, step, meaning.isNextDay ? undefined : context.store.tick());
    if (meaning.isNextDay && isOwnZone(meaning) && earliest + latest === 2 * DAY)
      result = atEndOfDays(rows, result, step);
  } else {
    const { bins } = meaning;
    const { head, tail } = placeHeldRows(rows.timeline, bins);
    // A stamp keeps its place only if it lies in the bin that it labels.
    const isOwnBins = [bins, rows.timeline.bins].every(
      (one) => one?.key === bins.key && one.label === one.closed && one.labelShift === 0,
    );
    const { history, future } = isOwnBins ? { history: 0, future: 0 } : fromStamp(bins, head, tail);
    result = restamped(context, rows, -future, history, {
      span: site.span,
      label: 'The new index',
      effect: binsEffect(bins),
    });
    const { maxGap, clockChange } = rows.timeline.spacing;
    const fillsEach = Number.isFinite(maxGap) && !mayHaveEmptyBins(rows.timeline, bins);
    const timeline = result.timeline
      .respaced({ grid: stampGrid(bins), clockChange: Math.max(clockChange, bins.clockChange) })
      .respaced(fillsEach ? { maxGap: bins.longest, clockChange: bins.clockChange } : {})
      .reordered(mayInterleave(bins) ? { repeats: 'apart' } : {});
    if (result !== rows) result = { ...result, timeline };
  }
  const zoned: Rows = { ...result, labels: 'time', timeline: result.timeline.typedAs(meaning) };
  return meaning.isWallClock ? toWallClock(call, zoned) : zoned;
}

/** A local day of 25 hours has ended all the same when the next begins. */
function atEndOfDays({ timeline: { bins, zone = UTC }, columns }: Rows, moved: Rows, step: Step): Rows {
  if (!bins?.clockChange || !areDaysOf(zone, bins)) return moved;
  return withColumns(
    moved,
    moved.columns.map(({ name, signal }, at) => ({
      name,
      signal: signal.restated({
        reach: movedPastBin(columns[at]?.signal.reach ?? signal.reach, signal.reach, bins, 0, step),
      }),
    })),
  );
}

/** Moves the stamps by a zone's distance from UTC, which the clock change makes uncertain. */
export function acrossZone(
  { context, site }: Pick<Call, 'context' | 'site'>,
  rows: Rows,
  zone: Zone,
  sign: 1 | -1,
  effect: string,
): Rows {
  const ends = [sign * zone.offset, sign * (zone.offset + zone.clockChange)];
  const moved = restamped(context, rows, Math.min(...ends) || 0, Math.max(...ends) || 0, {
    span: site.span,
    label: 'The change of time zone',
    effect,
  });
  const {
    spacing: { grid, minGap, maxGap, clockChange },
  } = rows.timeline;
  const grids = ends.map((end) => grid && gridOf(grid.step, grid.phase + end));
  const spacing = {
    grid: commonGrid(grids[0], grids[1]),
    minGap,
    maxGap,
    clockChange: Math.max(clockChange, zone.clockChange),
  };
  // The hour that comes twice in autumn is out of order, so a sort never passes over it.
  const repeats =
    moved.timeline.order.repeats === 'none' || zone.clockChange === 0 ? moved.timeline.order.repeats : 'apart';
  return {
    ...moved,
    timeline: moved.timeline
      .respaced(spacing)
      .reordered({ repeats })
      .restated({ zone: sign > 0 ? undefined : zone }),
  };
}

/** Assumed about Stream: it takes a naive stamp for UTC. */
export function toWallClock(call: Pick<Call, 'context' | 'site'>, rows: Rows): Rows {
  return acrossZone(call, rows, rows.timeline.zone ?? UTC, 1, 'leaves local times, which Stream takes for UTC');
}

/** It is equal to no text, and is always true. */
export function zoneObject(name: Value): Native {
  return { kind: 'native', name: 'tzinfo', source: name, length: () => TRUE };
}

export function readZone(call: Call, value: Value): Zone {
  const name =
    textOf(value.kind === 'native' && value.name === 'tzinfo' ? value.source : value) ??
    (value.kind === 'library' && /\.utc$/i.test(value.path) ? 'UTC' : call.unreadable('time zone'));
  return zoneNamed(name) ?? call.refuse(`${call.name}() names a time zone that is not known.`);
}

/** For a time that the clocks repeat: whether it is taken for summer time. Without an answer, pandas raises on it. */
export function readClockChangeOptions(call: Call): boolean | undefined {
  const nonexistent = call.text('nonexistent');
  const ambiguous = textOf(call.value('ambiguous'));
  if (ambiguous === 'infer')
    call.refuse(
      "ambiguous='infer' stops with an error in a run that begins or ends in the hour that the clocks repeat.",
      'Keep the zone on the timestamps, and change it with tz_convert().',
    );
  if (ambiguous === 'NaT' || nonexistent === 'NaT')
    call.refuse(
      `${call.name}() leaves some rows with no time when the clocks change.`,
      `Give it \`${AT_CLOCK_CHANGES}\`.`,
    );
  return ambiguous === undefined ? call.flag('ambiguous') : undefined;
}

/** The zone that a call such as `tz_localize` gives the stamps, if any. */
export function newZone(call: Call): Zone | undefined {
  const given = call.value('tz');
  const zone = given && readZone(call, given);
  if (zone?.clockChange) readClockChangeOptions(call);
  return zone;
}

/** What `tz_convert` or `tz_localize` makes of a column of times. */
export function changeZone(call: Call, signal: Signal): Signal {
  const zone = newZone(call);
  const { meaning } = signal;
  if (meaning?.kind !== 'stamp' && meaning?.kind !== 'bin') return combine([signal]);
  if (call.name !== 'tz_localize') return combine([signal], { meaning: converted(meaning, zone) });
  if (zone) return combine([signal], { meaning: localized(meaning, zone) });
  if (meaning.kind === 'bin') return naive(signal);
  const own = meaning.zone === UTC ? undefined : meaning.zone;
  return combine([signal], { meaning: { ...meaning, zone: own, isWallClock: own !== undefined } });
}

type Time = Extract<Meaning, { kind: 'stamp' | 'bin' }>;

export function converted(time: Time, zone: Zone | undefined): Meaning | undefined {
  if (time.isWallClock) return undefined;
  const isMoved = time.kind === 'bin' && (time.zone ?? UTC) !== (zone ?? UTC);
  return isMoved ? { ...time, zone, bins: { ...time.bins, localPhase: undefined } } : { ...time, zone };
}

/** numpy holds a time in UTC, with no zone. */
export function inNumpy(signal: Signal): Signal {
  const { meaning } = signal;
  const isZoned = (meaning?.kind === 'stamp' || meaning?.kind === 'bin') && meaning.zone && !meaning.isWallClock;
  return isZoned ? signal.restated({ meaning: converted(meaning, undefined) }) : signal;
}

function localized(time: Time, zone: Zone): Meaning | undefined {
  const { offset, clockChange } = zone;
  if (!time.isWallClock) {
    if (zone === UTC) return { ...time, zone };
    if (time.kind === 'bin') return undefined;
    return { ...time, zone, earliest: time.earliest - offset - clockChange, latest: time.latest - offset };
  }
  if (time.zone?.name !== zone.name) return undefined;
  // A time that the clocks repeat may be taken for the other.
  const back = { zone, isWallClock: false };
  if (time.kind === 'stamp')
    return { ...time, ...back, earliest: time.earliest - clockChange, latest: time.latest + clockChange };
  const { shortest, longest, localPhase, labelShift } = time.bins;
  const labels = gridOf(shortest === longest ? longest : DAY, (localPhase ?? 0) + labelShift);
  const mayMistakeHour = localPhase === undefined || meetsClockChange(zone, labels);
  return { ...time, ...back, bins: { ...time.bins, mayMistakeHour } };
}
