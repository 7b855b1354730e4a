// Where pandas puts the edges of bins, and which edge it stamps.
import { ArgCategory, spanOf } from '../../syntax/tree';
import { WEEKDAYS, type CalendarFrequency, type FixedFrequency } from '../../time/frequency';
import { commonGrid, greatestDivisor, gridOf, type Grid } from '../../time/grid';
import { DAY, HOUR, MINUTE, WEEK } from '../../time/units';
import { UTC, type Zone } from '../../time/zone';
import type { Bins } from '../domain/bins';
import { driftingBins } from '../domain/obstacles';
import { dependsOnRows, type Window } from '../domain/reach';
import { regularStep, type Timeline } from '../domain/timeline';
import { nounFor } from '../explain/examples';
import { dropKeyword, setKeyword } from '../explain/rewrites';
import { instantOf } from '../library/pandas/durations';
import { KEYWORD, type Call } from '../machine/call';
import { signalOf } from '../machine/dependence';
import { textOf, type Value } from '../machine/values';
import type { Rewrite } from '../result';
import { optionalDuration, readFrequency } from './frequencies';

type Edge = 'left' | 'right';

/** 1970-01-01 was a Thursday. */
const FIRST_MONDAY = 4 * DAY;

/** The bins of `resample` or `pd.Grouper`. */
export function binsOf(call: Call, rule: Value, timeline: Timeline): Bins {
  const frequency = readFrequency(call, rule, 'frequency');
  const closed = call.choice(KEYWORD, 'closed', ['left', 'right']);
  const label = call.choice(KEYWORD, 'label', ['left', 'right']);
  const origin = call.value(KEYWORD, 'origin');
  const offset = optionalDuration(call, KEYWORD, 'offset') ?? 0;
  if ((frequency.kind === 'fixed' ? frequency.length : frequency.count) <= 0)
    call.refuse(`The bins of ${call.name}() must be longer than zero.`);
  const zone = timeline.zone ?? UTC;

  if (frequency.kind === 'fixed') {
    const usual = textOf(origin)?.startsWith('end') ? 'right' : 'left';
    return tickBins(call, frequency, timeline, { closed: closed ?? usual, label: label ?? usual }, origin, offset);
  }
  const usual = frequency.unit.endsPeriod ? 'right' : 'left';
  const bins = calendarBins(frequency, zone, closed ?? usual, label ?? usual);
  if (frequency.count === 1) return bins;
  const reason = `${call.label()} counts its ${frequency.unit.noun}s from the first row that the run reads, so each run draws different bins.`;
  return {
    ...bins,
    edges: undefined,
    drift: { history: driftingBins(call.site.span, reason, `Use bins of one ${frequency.unit.noun}.`), future: 0 },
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
    isMonthly: count === 1 && family === 'MS',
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

function inUtc({ step, phase }: Grid, zone: Zone): Grid {
  return gridOf(greatestDivisor(step, zone.clockChange), phase - zone.offset);
}

function tickBins(
  call: Call,
  { length, inDays }: FixedFrequency,
  timeline: Timeline,
  { closed, label }: Record<'closed' | 'label', Edge>,
  origin: Value | undefined,
  offset: number,
): Bins {
  const zone = timeline.zone ?? UTC;
  // Anything but days is a fixed length of real time, whatever the clocks do.
  const clock = inDays ? zone : { ...zone, clockChange: 0 };
  const anchors = call.context.versions.map((version) =>
    inDays && version === 3
      ? anchorOf(call, length, timeline, true, undefined, 0)
      : anchorOf(call, length, timeline, inDays, origin, offset),
  );
  const [newest = {}, oldest = newest] = anchors;
  if (newest.phase !== oldest.phase || Boolean(newest.drift) !== Boolean(oldest.drift))
    reportIgnoredAnchor(call, length);

  const drift = newest.drift ?? oldest.drift;
  const [bins, other] = [newest, oldest].map(({ phase }) =>
    clockBins(length, drift ? undefined : phase, clock, closed, label),
  );
  if (bins === undefined || other === undefined) return call.unreadable('frequency');
  const key = bins.edges === undefined || bins.key !== other.key ? `unsure${call.context.store.tick()}` : bins.key;
  return { ...bins, key, edges: commonGrid(bins.edges, other.edges), ...(drift && { drift }) };
}

interface Anchor {
  /** Absent where the edges are fixed but not known. */
  readonly phase?: number | undefined;
  readonly drift?: Window;
}

function anchorOf(
  call: Call,
  length: number,
  timeline: Timeline,
  inDays: boolean,
  origin: Value | undefined,
  offset: number,
): Anchor {
  const zone = timeline.zone ?? UTC;
  const name = origin === undefined ? 'start_day' : textOf(origin);
  const drifting = (side: 'history' | 'future', from: string, advice: string, rewrites: () => Rewrite[]): Anchor => {
    const reason = `${call.label()} counts its bins from ${from}, so each run draws different ones.`;
    return { drift: { history: 0, future: 0, [side]: driftingBins(call.site.span, reason, advice, { rewrites }) } };
  };
  const toEpoch = (): Rewrite[] =>
    setKeyword(call.site, "Anchor the bins with origin='epoch' (moves the stamps)", 'origin', "'epoch'").flatMap(
      ({ title, edits }) =>
        inDays
          ? inHours(call, length, title).map((hours) => ({ title, edits: [...hours.edits, ...edits] }))
          : { title, edits },
    );
  const anchorAdvice = inDays ? `Write '${length / HOUR}h' with origin='epoch'.` : "Anchor them with origin='epoch'.";

  if (name === 'start_day' || name === 'end_day') {
    const side = name === 'start_day' ? 'history' : 'future';
    const from = `midnight of the ${side === 'history' ? 'first' : 'last'} day that the run reads`;
    if (DAY % length !== 0) return drifting(side, from, anchorAdvice, toEpoch);
    if (inDays || zone.clockChange % length === 0) return { phase: offset };
    return drifting(
      side,
      `${from} and ignores clock changes`,
      "Use 'D', or group by the floor of the local stamps.",
      () => [],
    );
  }
  if (name === 'start' || name === 'end') {
    const step = regularStep(timeline);
    if (timeline.grid && timeline.grid.step % length === 0 && step)
      return { phase: timeline.grid.phase + zone.offset + offset };
    const rewrites = (): Rewrite[] =>
      DAY % length === 0
        ? dropKeyword(call.site, 'Align the bins to the clock (moves the stamps)', 'origin')
        : toEpoch();
    return drifting(
      name === 'start' ? 'history' : 'future',
      `the ${name === 'start' ? 'first' : 'last'} row that the run reads`,
      anchorAdvice,
      rewrites,
    );
  }
  const { reach, meaning } = signalOf(origin ?? { kind: 'constant', value: 0 });
  if (meaning?.kind === 'edge-stamp' && meaning.grid && meaning.grid.step % length === 0)
    return { phase: meaning.grid.phase + zone.offset + offset };
  if (dependsOnRows(reach))
    return drifting('history', 'a time taken from the rows that the run reads', anchorAdvice, toEpoch);
  if (reach.history.obstacles.length > 0) call.unreadable('origin');

  const instant = name === 'epoch' ? 0 : origin && instantOf(origin);
  // A zone's offset on that date is not known here, but it is a whole number of quarter hours.
  const isPlain = zone === UTC || (15 * MINUTE) % length === 0;
  return { phase: instant !== undefined && isPlain ? instant + offset : undefined };
}

/** pandas 3 anchors a count of hours where it is told to, but not a count of days. */
function inHours({ site }: Call, length: number, title: string): Rewrite[] {
  const args = site.node?.d.args ?? [];
  const rule = args.find(({ d }) =>
    d.name ? /^(?:rule|freq)$/.test(d.name.d.value) : d.argCategory === ArgCategory.Simple,
  );
  return rule ? [{ title, edits: [{ ...spanOf(rule.d.valueExpr), text: `'${length / HOUR}h'` }] }] : [];
}

function reportIgnoredAnchor(call: Call, length: number): void {
  const hours = `'${length / HOUR}h'`;
  const message = `${call.name}() honours offset and origin for days on pandas 2, and ignores them on pandas 3. Both honour them for ${hours}.`;
  const rewrites = inHours(call, length, `Use ${hours} (moves the stamps on pandas 3)`);
  call.context.report({ rule: 'version-dependent-window', span: call.site.span, message, rewrites });
}
