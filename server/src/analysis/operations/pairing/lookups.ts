import { commonGrid, gridOf, holdsGrid, type Grid } from '../../../time/grid';
import { DAY } from '../../../time/units';
import { UTC } from '../../../time/zone';
import { fromStamp, placeRows, type Bins } from '../../domain/bins';
import { DATA_GAPS, eitherGaps, NO_GAPS, thinnedGaps, withEdge } from '../../domain/gaps';
import type { Meaning } from '../../domain/meaning';
import { BY_THE_CLOCK, driftingBins } from '../../domain/obstacles';
import { withTies } from '../../domain/range';
import { union } from '../../domain/reach';
import { RowSet } from '../../domain/row-set';
import { mapSignals, wholeSignal, type Rows } from '../../domain/rows';
import { CONSTANT, Signal } from '../../domain/signal';
import { covers, type Timeline } from '../../domain/timeline';
import type { Call, Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import type { Value } from '../../machine/values';
import type { Obstacle } from '../../result';
import { binTimeline } from '../bins/binned-rows';
import { calendarBins, clockBins } from '../bins/binning';
import { withIndex } from '../rows/labels';
import { readNewFrequency } from '../stamps/frequencies';
import { raisesOnRows } from '../trouble/length-guards';
import { refuse } from '../trouble/unknown';
import { conditionsOfSpacing, overWindow, unevenRows } from '../windows/windows';
import { byLabel, gapsAtEdge, heldBeside, missingAtEdge, refuseRepeats, type Placement } from './alignment';

export type Direction = 'backward' | 'forward' | 'nearest';

/** Each new stamp takes the value of the nearest old row in a direction, if one is within the tolerance. */
export function fromNearestRow(
  call: Call,
  from: Timeline,
  to: Timeline,
  direction: Direction,
  tolerance = Infinity,
  isStrict = false,
): Placement {
  call.context.stampUses.noteMatch(from, to);
  if (covers(from, to) && !isStrict && from.order.repeats === 'none' && !from.group) {
    const carry = byLabel(from, to);
    // A missing row is passed over, and a blank one is not.
    return (signal) => carry(signal.restated({ ifEmpty: undefined }));
  }
  if (from.descending || (from.edges.isDated && tolerance === Infinity))
    call.refuse(`windowlint cannot follow ${call.name}() from rows that are reversed, or that stop at a date.`);
  const source = from.sorted();
  const step = call.step(
    `takes the ${direction === 'nearest' ? 'nearest' : direction === 'backward' ? 'latest earlier' : 'next'} row's value`,
  );
  const gap = from.edges.isDated ? Infinity : source.spacing.maxGap + source.spacing.clockChange;
  const apart = isStrict ? gap : gap - (commonGrid(source.spacing.grid, to.spacing.grid)?.step ?? 0);
  const farthest = Math.min(
    direction === 'nearest' && !isStrict ? Math.min(apart, Math.ceil(gap / 2)) : apart,
    tolerance,
  );
  const reach: number | Obstacle = Number.isFinite(farthest) ? farthest : unevenRows(source, step);
  const window = {
    history: direction === 'forward' ? 0 : reach,
    future: direction === 'backward' ? 0 : reach,
    conditions: farthest < tolerance ? conditionsOfSpacing(source) : [],
  };
  // A run's first bin is stamped no later than its first row.
  const startsInTime =
    direction === 'backward' &&
    !isStrict &&
    from.bins?.label === 'left' &&
    from.bins.labelShift <= 0 &&
    areBinsOf(from, to);
  const atEdge = gapsAtEdge(from, to, direction === 'nearest' || startsInTime ? undefined : 'some runs');
  return (signal) => {
    const taken = overWindow(call.context, source.reordered({ descending: false }), signal, window, step);
    const missing = tolerance < apart || (tolerance < Infinity && source.spacing.unless) ? DATA_GAPS : atEdge;
    return taken.restated({
      gaps: missing === DATA_GAPS ? missing : eitherGaps(thinnedGaps(signal.gaps), missing),
      heldAs: heldBeside(signal, missing),
      range: signal.range && withTies(signal.range),
    });
  };
}

/** Each of the rows went into one of the bins. */
function areBinsOf({ id, edges }: Timeline, rows: Timeline): boolean {
  return edges.front <= 0 && edges.back <= 0 && id.isDerivedFrom(rows.id);
}

function isLabelOf(meaning: Meaning | undefined, own: Bins | undefined): boolean {
  return (
    meaning?.kind === 'bin' &&
    (['key', 'label', 'labelShift'] as const).every((part) => own?.[part] === meaning.bins[part])
  );
}

/** `loc` and a mask raise on a timestamp that is not there. One that every run lacks is the author's to see. */
export function noteLookup(context: Context, site: Site, own: Timeline, wanted: Timeline, key?: Signal): void {
  const mayLack =
    key?.meaning?.kind === 'bin'
      ? !isLabelOf(key.meaning, own.bins) || !areBinsOf(own, wanted)
      : missingAtEdge(own, wanted) === 'some runs';
  const lack = {
    reason: 'This stops with an error if a timestamp is not in the table, as can happen at the start or end of a run.',
    advice: 'Use reindex(), which leaves a blank there.',
  };
  if (mayLack && !own.isUnsure) raisesOnRows(context, site, own, CONSTANT, { error: 'KeyError', lack });
}

/** For each row of `keys`, the row of `rows` whose stamp it holds. With `mustFind`, it raises if there is none. */
export function lookedUp(context: Context, site: Site, rows: Rows, keys: Rows, mustFind = false): Rows {
  const key = wholeSignal(keys);
  const { meaning } = key;
  const isByStamp = meaning?.kind !== 'bin' && rows.labels === (meaning?.kind === 'ticks' ? 'ticks' : 'time');
  const { timeline } = isByStamp ? withIndex(context, site, { ...keys, columns: [] }, context.table(keys)) : keys;
  if (mustFind) noteLookup(context, site, rows.timeline, timeline, key);
  if (isByStamp) {
    refuseRepeats(site, rows.timeline);
    return { ...mapSignals(rows, byLabel(rows.timeline, timeline)), timeline };
  }
  return {
    ...mapSignals(rows, valueByKey(context, site, rows, keys.timeline, key)),
    timeline: keys.timeline,
    labels: 'other',
  };
}

/** Looks each row's key up in the index of another table. */
export function valueByKey(context: Context, site: Site, source: Rows, timeline: Timeline, key: Signal): Placement {
  const { meaning } = key;
  const open = source.timeline.existence;
  // A table of statistics by hour of day, say, already has no number, whichever row is taken from it.
  if (open.history.obstacles.length > 0 && open.future.obstacles.length > 0)
    return (signal) => Signal.of({ reach: union(union(signal.reach, open), key.reach), gaps: signal.gaps });
  if (source.labels !== 'time' || source.levels || (meaning?.kind !== 'bin' && meaning?.kind !== 'stamp')) {
    return refuse(site, 'Rows are looked up here by a key that is not known to be a timestamp.');
  }
  refuseRepeats(site, source.timeline);
  const { head, tail } = meaning.kind === 'bin' ? placeRows(meaning.bins, timeline.spacing.grid) : { head: 0, tail: 0 };
  const back =
    meaning.kind === 'bin'
      ? fromStamp(meaning.bins, head, tail)
      : { history: meaning.latest, future: -meaning.earliest };
  const { offset = 0, clockChange = 0 } = (meaning.isWallClock ? meaning.zone : undefined) ?? {};
  const window = { history: back.future - offset, future: back.history + offset + clockChange };
  const step = {
    span: site.span,
    label: 'The lookup',
    effect:
      meaning.kind === 'bin'
        ? `takes the value of each row's ${meaning.bins.noun}`
        : 'takes the value of another timestamp',
  };
  const own = source.timeline.bins;
  const isOwnBin = own !== undefined && isLabelOf(meaning, own);
  const missing =
    isOwnBin && source.timeline.spacing.maxGap <= own.longest && !source.timeline.edges.isDated
      ? withEdge(NO_GAPS, areBinsOf(source.timeline, timeline) ? undefined : 'some runs')
      : DATA_GAPS;
  return (signal) => {
    const { edge } = signal.reach.future;
    const taken = overWindow(context, source.timeline, signal, window, step);
    // The value of a row's own bin reaches that bin's edge, however the row lies in it.
    const future = isOwnBin && edge?.bins.key === own.key ? { ...taken.reach.future, edge } : taken.reach.future;
    return taken.restated({
      reach: union({ ...taken.reach, future }, key.reach),
      gaps: missing === DATA_GAPS ? missing : eitherGaps(thinnedGaps(signal.gaps), missing),
      heldAs: heldBeside(signal, missing),
    });
  };
}

/** Stamps a fixed step apart, from a first one that lies on `start`, to the end of the rows that were read. */
export function evenStamps(call: Call, source: Timeline, start: Grid | undefined, frequencyValue: Value): Timeline {
  const { context } = call;
  const frequency = readNewFrequency(call, frequencyValue, source);
  const zone = source.zone ?? UTC;
  const unit = frequency.kind === 'fixed' ? frequency.length : DAY;
  if (unit <= 0 || (frequency.kind === 'calendar' && frequency.count < 1)) call.unreadable('frequency');
  const isAnchored =
    start !== undefined &&
    // Days keep the local time of the first row, which the clocks change.
    (zone.clockChange === 0 || (frequency.kind === 'fixed' && !frequency.inDays)) &&
    start.step % unit === 0 &&
    (frequency.kind === 'fixed' || (frequency.count === 1 && !frequency.keepsDay && holdsGrid(gridOf(DAY, 0), start)));
  const bins =
    frequency.kind === 'fixed'
      ? clockBins(
          unit,
          isAnchored ? start.phase : undefined,
          { ...UTC, clockChange: frequency.inDays ? zone.clockChange : 0 },
          'left',
          'left',
        )
      : calendarBins(frequency, zone, 'left', 'left');
  const reason = `${call.label()} counts its timestamps from the first row that the run reads, so each run makes different ones.`;
  const drift = {
    history: driftingBins(call.site.span, reason, BY_THE_CLOCK),
    future: 0,
  };
  const step = call.step('makes each timestamp only once there are readings on both sides of it');
  const timeline = binTimeline(context, source, isAnchored ? bins : { ...bins, edges: undefined, drift }, true, step);
  // A stamp is made only if a row lies at or before it, and another at or after it.
  const gap = Number.isFinite(source.spacing.maxGap)
    ? source.spacing.maxGap - (commonGrid(source.spacing.grid, timeline.spacing.grid)?.step ?? 0)
    : unevenRows(source, step);
  const between = covers(source, timeline)
    ? source.existence
    : context.extend(source.existence, { history: gap, future: gap }, step);
  return timeline
    .subset(RowSet.fresh(), between, (own) => own)
    .restated({ existence: union(timeline.existence, between) });
}
