// All the rows up to a loop's own, or from it on. How far that reaches depends on what the script then takes of them.
import { counted } from '../../text/count';
import type { Call, Site } from '../call';
import type { Context } from '../context';
import { signalOf } from '../domain/dependence';
import { unboundedHistory, unknown } from '../domain/obstacles';
import type { Window } from '../domain/reach';
import { isCalled, mapSignals, single, wholeSignal, type Rows } from '../domain/rows';
import { combine, CONSTANT, gapless, thinnedGaps, type Signal } from '../domain/signal';
import { covers, longestSpan, regularStep, type Timeline } from '../domain/timeline';
import {
  constant,
  method,
  numberOf,
  opaque,
  textOf,
  tuple,
  type Native,
  type Slice,
  type Value,
} from '../domain/values';
import type { Obstacle, Step } from '../result';
import { selectColumns } from './columns';
import { words } from './family';
import { stampsOf } from './labels';
import { asChunk, rowsAhead } from './row-access';
import { inTableOrder, overAllRows, overWindow, rowsWindow, statedAsRows, unevenRows } from './windows';

/** Where a slice ends, counted from the loop's row. The slice includes it. */
export type Bound =
  | { readonly kind: 'row'; readonly ahead: number }
  | { readonly kind: 'time'; readonly earliest: number; readonly latest: number };

type End = 'front' | 'back';

/** Totals are left out: the difference of two is a window. */
const OF_EVERY_ROW = words('mean median min max std var quantile');
const SAME_ROWS = words('copy to_numpy tolist to_list');
const STORING = words('append extend insert fill put update');

/** The rows from the bound to the `open` end of the table. */
export function openSlice(context: Context, site: Site, rows: Rows, bound: Bound, open: End): Native {
  return new OpenSlice(context, site, rows.timeline, inRows(context, rows.timeline, bound), open).of(rows);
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

/** Past such an end the nearest row is the same one, however far away. */
function hasFixedEnds({ isDated, group }: Timeline): boolean {
  return isDated === true || group !== undefined;
}

class OpenSlice {
  private readonly step: Step;

  constructor(
    private readonly context: Context,
    private readonly site: Site,
    private readonly timeline: Timeline,
    private readonly bound: Bound,
    private readonly open: End,
  ) {
    const effect = `holds every row ${this.side() === 'history' ? 'since reading began' : 'until reading ends'}`;
    this.step = { span: site.span, label: 'The slice', effect };
  }

  of(rows: Rows): Native {
    const { context, site, step } = this;
    const reason = `${step.label} ${step.effect}, and how many of them are used cannot be worked out.`;
    const all = asChunk(context.unshown(() => this.everyRow(rows, unknown(site.span, reason))));
    // Whatever may have edited the slice in place leaves its mark here, and its rows can then no longer be told apart.
    const box = context.store.cell<Value>(all);
    const edit = (values: readonly Value[]): Value => {
      const edited = opaque(combine([signalOf(tuple([box.value, ...values]))]));
      context.store.write(box, values.length > 0 || box.value !== all ? edited : { ...all });
      return box.value;
    };
    const subscript = (key: Value, take: () => Value | undefined): Value =>
      (box.value === all ? take() : undefined) ?? opaque(combine([signalOf(tuple([box.value, key]))]));
    const setItem = (key: Value, value: Value): void => void edit([key, value]);
    const positions: Native = {
      kind: 'native',
      name: 'iloc',
      source: { ...all, box },
      item: (key) => subscript(key, () => this.byPosition(rows, key)),
      setItem,
    };
    const slice: Native = {
      kind: 'native',
      name: 'slice',
      source: { ...all, box },
      item: (key) => subscript(key, () => this.byKey(rows, key)),
      setItem,
      length: () => (box.value === all ? this.length() : undefined) ?? opaque(gapless(signalOf(box.value).reach)),
      attribute: (name, at) => {
        if (name === 'iloc' || name === 'iat') return positions;
        if (STORING.has(name)) return method(name, slice, (call) => edit(call.restValues()));
        const known = box.value === all ? this.member(rows, name) : undefined;
        return known ?? context.interpreter.attribute(edit([]), name, at);
      },
    };
    return slice;
  }

  private member(rows: Rows, name: string): Value | undefined {
    const { context } = this;
    const source = context.table(rows);
    const asArray = (): Value =>
      this.of({ ...rows, form: 'array', isTwoDimensional: rows.form === 'frame' || rows.isTwoDimensional });
    if (name === 'values') return asArray();
    if (name === 'index' && rows.labels === 'time' && rows.form !== 'array')
      return this.of(single(rows, 'index', stampsOf(rows)));
    if (name === 'size' && rows.form !== 'frame' && !rows.isTwoDimensional) return this.length();
    if (name === 'empty') return this.nearest(single(rows, 'series', CONSTANT), 0, 0);
    if (SAME_ROWS.has(name)) return method(name, source, () => (name === 'copy' ? this.of(rows) : asArray()));
    if (
      OF_EVERY_ROW.has(name) &&
      (rows.form === 'series' || rows.isTwoDimensional === false || (rows.form === 'array' && !rows.isTwoDimensional))
    )
      return method(name, source, (call) => this.statistic(call, rows));
    if (name === (this.open === 'front' ? 'tail' : 'head'))
      return method(name, source, (call) => {
        const count = call.integer(0, 'n') ?? 5;
        return (
          (count > 0 ? this.nearest(rows, 0, count - 1) : undefined) ??
          call.refuse(`${call.label()} is not modelled on this slice.`)
        );
      });
    return rows.form === 'frame' && rows.columns.some((column) => isCalled(column, name))
      ? this.byKey(rows, constant(name))
      : undefined;
  }

  private byKey(rows: Rows, key: Value): Value | undefined {
    if (key.kind === 'slice') return this.byPosition(rows, key);
    if (rows.form !== 'frame')
      return rows.form === 'series' && rows.labels !== 'time' ? undefined : this.byPosition(rows, key);
    const columns = textOf(key) !== undefined || key.kind === 'list' ? selectColumns(rows, key) : undefined;
    return columns && this.of(columns);
  }

  private byPosition(rows: Rows, given: Value): Value | undefined {
    const [key, column] = given.kind === 'tuple' ? given.items : [given];
    if (key === undefined || (column && numberOf(column) === undefined)) return undefined;
    const range = key.kind === 'slice' ? this.rangeOf(key) : this.rangeOfRow(numberOf(key));
    return range && this.nearest(column ? single(rows, 'series', wholeSignal(rows)) : rows, ...range);
  }

  private rangeOfRow(position: number | undefined): [number, number] | undefined {
    if (position === undefined || position < 0 !== (this.open === 'front')) return undefined;
    const away = position < 0 ? -position - 1 : position;
    return [away, away];
  }

  /** The rows that a slice keeps, counted from the bound, if it counts from there. */
  private rangeOf({ start, stop, step }: Slice): [number, number] | undefined {
    const [inner, outer] = this.open === 'front' ? [stop, start] : [start, stop];
    const sign = this.open === 'front' ? -1 : 1;
    const near = inner ? sign * (numberOf(inner) ?? NaN) : 0;
    const far = sign * (numberOf(outer) ?? NaN);
    return step === undefined && near >= 0 && far > near ? [near, far - 1] : undefined;
  }

  /** From `near` to `far` rows away from the bound. */
  private nearest(rows: Rows, near: number, far: number): Value | undefined {
    const { context, timeline } = this;
    const effect = near === far ? 'is read at one row' : `is cut to ${counted(far - near + 1, 'row')}`;
    const step = { ...this.step, effect };
    const window = this.windowOf(near, far, step);
    return (
      window &&
      asChunk(
        mapSignals(rows, (signal) => ({
          ...overWindow(context, timeline, signal, window, step),
          gaps: thinnedGaps(signal.gaps),
        })),
      )
    );
  }

  private windowOf(near: number, far: number, step: Step): Window | undefined {
    const { context, timeline, bound, open } = this;
    if (bound.kind === 'row') {
      const window =
        open === 'front'
          ? rowsWindow(timeline, bound.ahead - far, bound.ahead - near, step)
          : rowsWindow(timeline, bound.ahead + near, bound.ahead + far, step);
      return near === far ? window : statedAsRows(context, timeline, window);
    }
    if (hasFixedEnds(timeline)) return undefined;
    // The nearest row may be up to one gap from the bound.
    const span = longestSpan(timeline, far + 1);
    const window = { history: -bound.earliest, future: bound.latest };
    const side = this.side();
    return { ...window, [side]: Number.isFinite(span) ? window[side] + span : unevenRows(timeline, step) };
  }

  private statistic(call: Call, rows: Rows): Value {
    const { site, step } = this;
    const reason = `${step.label} ${step.effect} and ${call.name}() takes in all of them, so each run gets different values.`;
    const obstacle = unboundedHistory(site.span, reason, 'Start it afresh each day, or use a rolling window.');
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
    return mapSignals(rows, (signal) => ({
      reach: overAllRows(context, timeline, toBound(signal), [this.side()], step, obstacle),
      gaps: signal.gaps,
    }));
  }

  /** As a count, so that `len(past) >= 12` is a guard on the rows at the edge. */
  private length(): Value | undefined {
    const { context, timeline, bound } = this;
    const position = context.loop?.position;
    const ahead = position && rowsAhead(context, timeline, position);
    if (!position || ahead === undefined || this.open === 'back' || bound.kind !== 'row' || bound.ahead > 0)
      return undefined;
    return { ...position, offset: bound.ahead + 1 - ahead };
  }

  private side(): 'history' | 'future' {
    return inTableOrder(this.timeline, 'front', 'back').history === this.open ? 'history' : 'future';
  }
}
