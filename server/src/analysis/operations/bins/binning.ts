// Where pandas puts the edges of bins, and which edge it stamps.
import { WEEKDAYS, type CalendarFrequency, type FixedFrequency } from '../../../time/frequency';
import { commonGrid, greatestDivisor, gridOf, type Grid } from '../../../time/grid';
import { DAY, MINUTE, WEEK } from '../../../time/units';
import { UTC, type Zone } from '../../../time/zone';
import type { Bins } from '../../domain/bins';
import { driftingBins } from '../../domain/obstacles';
import { NONE, textOf } from '../../domain/plain';
import { dependsOnRows } from '../../domain/reach';
import { regularStep } from '../../domain/spacing';
import type { Timeline } from '../../domain/timeline';
import { FIRST_MONDAY, steadyBins, type AskedBins } from '../../explain/bin-advice';
import { reportBinningAtClockChange } from '../../explain/clock-advice';
import { nounFor } from '../../explain/examples';
import { ifAgreed } from '../../explain/rewrites';
import type { Call } from '../../machine/call';
import { signalOf } from '../../machine/dependence';
import type { Value } from '../../machine/values';
import type { SideName } from '../../result';
import { optionalDuration, readNewFrequency } from '../stamps/frequencies';
import { instantOf } from '../stamps/times';

type Edge = 'left' | 'right';

/** The bins of `resample` or `pd.Grouper`. */
export function binsOf(call: Call, rule: Value, timeline: Timeline): Bins {
  const frequency = readNewFrequency(call, rule, timeline);
  const closed = call.choice('closed', ['left', 'right']);
  const label = call.choice('label', ['left', 'right']);
  const origin = call.value('origin');
  const offset = optionalDuration(call, 'offset') ?? 0;
  if ((frequency.kind === 'fixed' ? frequency.length : frequency.count) <= 0)
    call.refuse(`The bins of ${call.name}() must be longer than zero.`);
  const zone = timeline.zone ?? UTC;
  const isOfDays = frequency.kind !== 'fixed' || frequency.inDays;
  // Only pandas 2 moves the start of a day.
  const isMoved = frequency.kind === 'fixed' && isOfDays && !call.context.versions.includes(3);
  if (isOfDays || origin === undefined || textOf(origin)?.endsWith('_day'))
    reportBinningAtClockChange(call, zone, isMoved ? offset : 0);

  if (frequency.kind === 'fixed') {
    const usual = textOf(origin)?.startsWith('end') ? 'right' : 'left';
    if (usual === 'right' && offset !== 0)
      call.refuse(
        'With this origin and an offset, pandas can put the first rows of a run in the wrong bin.',
        'Leave out origin.',
      );
    const edges = { closed: closed ?? usual, label: label ?? usual };
    return {
      ...tickBins(call, { ...frequency, spelling: textOf(rule) }, timeline, edges, origin, offset),
      labelledBy: call.site,
    };
  }
  if (textOf(origin)?.startsWith('end')) call.unreadable('origin');
  const usual = frequency.unit.endsPeriod ? 'right' : 'left';
  const bins = { ...calendarBins(frequency, zone, closed ?? usual, label ?? usual), labelledBy: call.site };
  if (frequency.count === 1) return bins;
  const reason = `${call.label()} counts its ${frequency.unit.noun}s from the first row that the run reads, so each run draws different bins.`;
  return {
    ...bins,
    edges: undefined,
    drift: {
      history: driftingBins(
        call.site.span,
        reason,
        `Use bins of one ${frequency.unit.noun}, which changes the values.`,
      ),
      future: 0,
    },
  };
}

export function calendarBins({ unit, count, anchor }: CalendarFrequency, zone: Zone, closed: Edge, label: Edge): Bins {
  // pandas runs such a bin on to the end of the day that it stamps.
  const runsToMidnight = unit.endsPeriod && closed === 'right';
  const labelShift = runsToMidnight ? -DAY : 0;
  const anchorDay = FIRST_MONDAY + WEEKDAYS.indexOf(anchor ?? 'SUN') * DAY;
  const local = unit.alias === 'W' ? gridOf(WEEK, anchorDay - labelShift) : gridOf(DAY, 0);
  const family =
    runsToMidnight && /^[MQY]E$/.test(unit.alias) && anchor === undefined ? unit.alias.replace('E', 'S') : unit.alias;
  const side = runsToMidnight ? 'left' : closed;
  return {
    key: `${count} ${family} ${unit.alias === 'W' ? local.phase : `${anchor} ${family === unit.alias && runsToMidnight}`} ${side} ${zone.name}`,
    noun: count === 1 ? unit.noun : `${count}-${unit.noun} bin`,
    unit: count === 1 && anchor === undefined ? family : undefined,
    shortest: count * unit.shortest,
    longest: count * unit.longest,
    clockChange: zone.clockChange,
    edges: inUtc(local, zone),
    localPhase: local.phase,
    closed: side,
    label,
    labelShift,
  };
}

/** Bins of one length by the local clock, with an edge at `phase` after the epoch. */
export function clockBins(length: number, phase: number | undefined, zone: Zone, closed: Edge, label: Edge): Bins {
  const clockChange = zone.clockChange % length === 0 ? 0 : zone.clockChange;
  const edges = phase === undefined ? undefined : inUtc(gridOf(length, phase), zone);
  const key = `${length} ${phase && gridOf(length, phase).phase} ${zone.offset % length} ${closed} ${clockChange && zone.name}`;
  return {
    key,
    noun: nounFor(length),
    shortest: length,
    longest: length,
    clockChange,
    edges,
    localPhase: phase,
    closed,
    label,
    labelShift: 0,
  };
}

/** Whether each is a day by that zone's clock, which may start at any time. */
export function areDaysOf(zone: Zone, { key, localPhase }: Bins): boolean {
  return localPhase !== undefined && key === clockBins(DAY, localPhase, zone, 'left', 'left').key;
}

function inUtc({ step, phase }: Grid, zone: Zone): Grid {
  return gridOf(greatestDivisor(step, zone.clockChange), phase - zone.offset);
}

function tickBins(
  call: Call,
  frequency: FixedFrequency & Pick<AskedBins, 'spelling'>,
  timeline: Timeline,
  { closed, label }: Record<'closed' | 'label', Edge>,
  origin: Value | undefined,
  offset: number,
): Bins {
  const { context, site } = call;
  const { length, inDays } = frequency;
  const zone = timeline.zone ?? UTC;
  const honoured = anchorOf(call, frequency, timeline, origin, offset);
  // pandas 3 anchors a count of hours where it is told to, but not a count of days.
  const onNewest =
    inDays && context.versions.includes(3) ? anchorOf(call, frequency, timeline, undefined, 0) : honoured;
  const onOldest = context.versions.includes(2) ? honoured : onNewest;
  const phaseOf = ({ phase, drift }: Anchor): number | string | undefined =>
    drift ? 'drifts' : phase && gridOf(length, phase).phase;
  const isIgnored = phaseOf(onNewest) !== phaseOf(honoured);
  const drift = onNewest.drift ?? onOldest.drift;

  const cure =
    drift || isIgnored
      ? steadyBins(call, {
          ...frequency,
          zone,
          origin: honoured.origin,
          phase: honoured.drift ? offset : honoured.phase,
        })
      : undefined;
  const rewrites = ifAgreed(call, cure?.title, () => cure?.changes?.() ?? []);
  if (cure && isIgnored) {
    const message = `pandas 3 ignores offset and origin for bins that are counted in days, and starts them at midnight. ${cure.advice}`;
    context.report({ rule: 'version-dependent-window', span: site.span, message, rewrites, recipes: cure.recipes });
  }

  // Anything but days is a fixed length of real time, whatever the clocks do.
  const clock = inDays ? zone : { ...zone, clockChange: 0 };
  const binsAt = ({ phase }: Anchor): Bins => clockBins(length, drift ? undefined : phase, clock, closed, label);
  const [bins, other] = [binsAt(onNewest), binsAt(onOldest)];
  const key = bins.edges === undefined || bins.key !== other.key ? `unsure${context.store.tick()}` : bins.key;
  const sure = { ...bins, key, edges: commonGrid(bins.edges, other.edges) };
  if (!drift || !cure) return sure;
  const reason = `${call.label()} counts its bins from ${drift.from}, so the edges of the bins move from run to run.`;
  const obstacle = driftingBins(site.span, reason, cure.advice, { rewrites, recipes: cure.recipes });
  return { ...sure, drift: { history: 0, future: 0, [drift.side]: obstacle } };
}

interface Anchor {
  readonly origin: AskedBins['origin'];
  /** Absent where the edges are fixed but not known. */
  readonly phase?: number | undefined;
  readonly drift?: { readonly side: SideName; readonly from: string };
}

function anchorOf(
  call: Call,
  { length, inDays }: FixedFrequency,
  timeline: Timeline,
  origin: Value | undefined,
  offset: number,
): Anchor {
  const zone = timeline.zone ?? UTC;
  const name = origin === undefined ? 'start_day' : textOf(origin);
  const [side, end] = name?.startsWith('end') ? (['future', 'last'] as const) : (['history', 'first'] as const);

  if (name === 'start_day' || name === 'end_day') {
    const from = `midnight of the ${end} day that the run reads`;
    if (DAY % length !== 0) return { origin: 'midnight', drift: { side, from } };
    if (inDays || zone.clockChange % length === 0) return { origin: 'midnight', phase: offset };
    return { origin: 'midnight', drift: { side, from: `${from} and ignores clock changes` } };
  }
  const { reach, meaning } = signalOf(origin ?? NONE);
  const isEdgeRow = name === 'start' || name === 'end';
  if (isEdgeRow || dependsOnRows(reach)) {
    const ofRows = isEdgeRow && regularStep(timeline) ? timeline.spacing.grid : undefined;
    const grid = meaning?.kind === 'edge-stamp' ? meaning.grid : ofRows;
    // Days follow the local clock, on which a grid moves in summer.
    if (grid && grid.step % length === 0 && !(inDays && zone.clockChange))
      return { origin: 'from-rows', phase: grid.phase + zone.offset + offset };
    const from = isEdgeRow ? `the ${end} row that the run reads` : 'a time taken from the rows that the run reads';
    return { origin: 'from-rows', drift: { side, from } };
  }
  if (origin?.kind === 'library' || reach.history.obstacles.length > 0) call.unreadable('origin');

  // Text with no year falls on the day of the run, which is harmless only if every day has the same edges.
  const isDaily = DAY % length === 0 && (inDays || zone.clockChange % length === 0);
  if (name !== undefined && !(isDaily ? /\d|epoch/ : /\d{4}|epoch/).test(name))
    call.refuse('This origin depends on when the task runs, and so do the edges of the bins.', 'Give it a full date.');

  const instant = name === 'epoch' ? 0 : origin && instantOf(origin);
  // A zone's offset on that date is not known here, but it is a whole number of quarter hours.
  const isPlain = zone === UTC || inDays || (15 * MINUTE) % length === 0;
  return { origin: 'fixed', phase: instant !== undefined && isPlain ? instant + offset : undefined };
}
