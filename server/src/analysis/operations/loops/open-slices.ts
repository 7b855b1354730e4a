// All the rows up to a loop's own. How far that reaches depends on what the script then takes of them.
import { counted } from '../../../text/count';
import { thinnedGaps } from '../../domain/gaps';
import { words } from '../../domain/names';
import { unknown } from '../../domain/obstacles';
import { constant, numberOf, textOf } from '../../domain/plain';
import type { Window } from '../../domain/reach';
import { isCalled, mapSignals, single, wholeSignal, type Rows } from '../../domain/rows';
import { combine, CONSTANT, gapless, Signal } from '../../domain/signal';
import { longestSpan, regularStep } from '../../domain/spacing';
import { covers, type Timeline } from '../../domain/timeline';
import { everyRowAbove } from '../../explain/total-advice';
import type { Call, Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf } from '../../machine/dependence';
import type { Cell } from '../../machine/store';
import {
  isWritten,
  method,
  newBuffer,
  opaque,
  settled,
  tuple,
  type Native,
  type Opaque,
  type Value,
} from '../../machine/values';
import type { Obstacle, Step } from '../../result';
import { selectColumns } from '../tables/columns';
import { viewOf, writeInto } from '../tables/sharing';
import { asStretch, needsItems } from '../trouble/edge-errors';
import { WITH_PADDING } from '../windows/edges';
import { overAllRows, overWindow, rowsWindow, statedAsRows, unevenRows } from '../windows/windows';
import { asChunk, hasFixedEnds, rowsAhead, rowsLeft } from './row-access';

/** Where a slice ends, counted from the loop's row. The slice includes it. */
export type Bound =
  | { readonly kind: 'row'; readonly ahead: number }
  | { readonly kind: 'time'; readonly earliest: number; readonly latest: number };

/** Totals are left out: the difference of two is a window. */
const OF_EVERY_ROW = words('mean median min max std var quantile');

/** The rows from the top of the table to the bound. */
export function openSlice(context: Context, site: Site, rows: Rows, bound: Bound, viewed: Value): Native {
  const slice = new OpenSlice(context, site, rows.timeline, inRows(context, rows.timeline, bound), viewed);
  return slice.view(rows, slice.unpicked(rows));
}

/** A time that is sure to be some row's stamp is that row. */
function inRows(context: Context, timeline: Timeline, bound: Bound): Bound {
  const loop = context.loop?.timeline;
  if (bound.kind === 'row' || bound.earliest !== bound.latest || !loop || !covers(timeline, loop)) return bound;
  if (bound.latest === 0) return { kind: 'row', ahead: 0 };
  const later = bound.latest / (regularStep(timeline) ?? NaN);
  return Number.isInteger(later) && !hasFixedEnds(timeline)
    ? { kind: 'row', ahead: timeline.descending ? -later : later }
    : bound;
}

class OpenSlice {
  private readonly step: Step;
  /** One for each number of rows, so that a test of `empty` is seen to guard the last row. */
  private readonly reads: Record<number, Step> = {};
  /** Once anything is written into it, its rows can no longer be told apart. */
  private readonly buffer: Cell<Value>;

  constructor(
    private readonly context: Context,
    private readonly site: Site,
    private readonly timeline: Timeline,
    private readonly bound: Bound,

    /** The table whose memory it shares, if any. */
    viewed: Value,
  ) {
    const effect = `holds every row ${this.side() === 'history' ? 'since reading began' : 'until reading ends'}`;
    this.step = { span: site.span, label: 'The slice', effect };
    this.buffer = newBuffer(context.store);
    viewOf(context, viewed, { ...opaque(CONSTANT), buffer: this.buffer });
  }

  /** What each column stands for in any use that is not modelled. */
  unpicked(rows: Rows): Rows {
    const { context, site, step } = this;
    const reason = `${step.label} ${step.effect}, and how many of them are used cannot be worked out.`;
    return context.unshown(() => this.everyRow(rows, unknown(site.span, reason)));
  }

  view(rows: Rows, unpicked: Rows): Native {
    const { context, buffer } = this;
    const source = { ...asChunk(unpicked), buffer };
    const ifIntact = (read: () => Value | undefined): Value | undefined => (isWritten(buffer) ? undefined : read());
    const indexed = (name: string, take: (key: Value) => Value | undefined): Native => ({
      kind: 'native',
      name,
      source,
      item: (key) => ifIntact(() => take(key)) ?? { ...opaque(signalOf(tuple([source, key]))), buffer },
      setItem: (key, value, site) => writeInto(context, site, source, signalOf(tuple([source, key, value]))),
    });
    return {
      ...indexed('slice', (key) => this.byKey(rows, unpicked, key)),
      length: () => ifIntact(() => this.length()) ?? opaque(gapless(signalOf(source).reach)),
      attribute: (name, site) => {
        if (name === 'iloc' || name === 'iat') return indexed(name, (key) => this.byPosition(rows, key));
        return (
          ifIntact(() => this.member(rows, unpicked, name)) ??
          context.interpreter.attribute(settled(source), name, site)
        );
      },
    };
  }

  private member(rows: Rows, unpicked: Rows, name: string): Value | undefined {
    const source = { ...asChunk(unpicked), buffer: this.buffer };
    const isOneColumn = rows.form !== 'frame' && !rows.isTwoDimensional;
    const asArray = (): Value => this.view({ ...rows, form: 'array', isTwoDimensional: !isOneColumn }, unpicked);
    if (name === 'values') return asArray();
    if (name === 'to_numpy') return method(name, source, asArray);
    if (name === 'size' && isOneColumn) return this.length();
    if (name === 'empty') return this.nearest(single(rows, 'series', CONSTANT), 1);
    if (OF_EVERY_ROW.has(name) && isOneColumn && rows.form !== 'index')
      return method(name, source, (call) => this.statistic(call, rows));
    if (name === 'tail')
      return method(name, source, (call) => {
        const count = call.bind('n', (own) => own.integer('n')) ?? 5;
        return (count > 0 ? this.nearest(rows, count) : undefined) ?? source;
      });
    return rows.form === 'frame' && rows.columns.some((column) => isCalled(column, name))
      ? this.byKey(rows, unpicked, constant(name))
      : undefined;
  }

  private byKey(rows: Rows, unpicked: Rows, key: Value): Value | undefined {
    if (key.kind === 'slice') return this.byPosition(rows, key);
    // On a numbered index, a number is a label.
    if (rows.form === 'series' && rows.labels !== 'time') return undefined;
    if (rows.form !== 'frame') return this.byPosition(rows, key);
    if (textOf(key) === undefined && key.kind !== 'list') return undefined;
    const columns = selectColumns(rows, key);
    return columns && this.view(columns, selectColumns(unpicked, key) ?? unpicked);
  }

  private byPosition(rows: Rows, key: Value): Opaque | undefined {
    const [start, stop] = key.kind === 'slice' && !key.step ? [key.start, key.stop] : [key];
    const [first = 0, end = 0] = [start, stop].map((bound) => bound && (numberOf(bound) ?? NaN));
    const piece = first < end && end <= 0 ? this.nearest(rows, -first) : undefined;
    if (piece === undefined || key.kind === 'slice') return piece;
    needsItems(this.context, this.site, piece, -first, 'IndexError');
    return { ...piece, fewestRows: undefined, dimensions: (piece.dimensions ?? 1) - 1 };
  }

  /** The rows nearest to the bound. */
  private nearest(rows: Rows, count: number): Opaque | undefined {
    const { context, timeline, bound } = this;
    const last = Math.min(0, bound.kind === 'row' ? bound.ahead : Math.sign(bound.earliest));
    const fewest = (): number => rowsLeft(context, timeline, { first: last - count + 1, last });
    const effect = `is read as far as ${counted(count, 'row')}`;
    const step = (this.reads[count] ??= asStretch(context, { ...this.step, effect }, timeline, count, fewest));
    const window = this.windowOf(count, step);
    if (window === undefined) return undefined;
    const picked = mapSignals(rows, (signal) =>
      overWindow(context, timeline, signal, window, step).needing(WITH_PADDING, { gaps: thinnedGaps(signal.gaps) }),
    );
    return { ...asChunk(picked), buffer: this.buffer, fewestRows: fewest() };
  }

  private windowOf(count: number, step: Step): Window | undefined {
    const { context, timeline, bound } = this;
    if (bound.kind === 'row')
      return statedAsRows(context, timeline, rowsWindow(timeline, bound.ahead - count + 1, bound.ahead, step));
    if (hasFixedEnds(timeline)) return undefined;
    // The nearest row may be up to one gap from the bound.
    const span = longestSpan(timeline, count);
    const window = { history: -bound.earliest, future: bound.latest };
    const side = this.side();
    return { ...window, [side]: Number.isFinite(span) ? window[side] + span : unevenRows(timeline, step) };
  }

  private statistic(call: Call, rows: Rows): Value {
    const { site, step } = this;
    const reason = `${step.label} ${step.effect} and ${call.name}() takes in all of them, so each run gets different values.`;
    const obstacle = everyRowAbove(site.span, reason, this.timeline, call.name.endsWith('sum'));
    return opaque(combine([wholeSignal(this.everyRow(rows, obstacle)), signalOf(tuple(call.restValues()))]));
  }

  private everyRow(rows: Rows, obstacle: Obstacle): Rows {
    const { context, timeline, bound, step } = this;
    const window =
      bound.kind === 'row'
        ? rowsWindow(timeline, Math.min(0, bound.ahead), Math.max(0, bound.ahead), step)
        : { history: Math.max(0, -bound.earliest), future: Math.max(0, bound.latest) };
    const toBound = (signal: Signal): Signal =>
      context.unshown(() => overWindow(context, timeline, signal, window, step));
    return mapSignals(rows, (signal) =>
      Signal.of({
        reach: overAllRows(context, timeline, toBound(signal), [this.side()], step, obstacle),
        gaps: signal.gaps,
      }),
    );
  }

  /** As a count, so that `len(past) >= 12` is a guard on the rows at the edge. */
  private length(): Value | undefined {
    const { context, timeline, bound } = this;
    const position = context.loop?.position;
    const ahead = position && rowsAhead(context, timeline, position);
    if (!position || ahead === undefined || bound.kind !== 'row' || bound.ahead > 0) return undefined;
    return { ...position, offset: bound.ahead + 1 - ahead };
  }

  private side(): 'history' | 'future' {
    return this.timeline.descending ? 'future' : 'history';
  }
}
