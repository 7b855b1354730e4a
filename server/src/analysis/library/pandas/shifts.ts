import { counted } from '../../../text/count';
import { formatDuration } from '../../../time/duration';
import { movedPastBin } from '../../domain/bins';
import { eitherGaps } from '../../domain/gaps';
import { reachOfDifferences } from '../../domain/linear';
import { duration, isNone } from '../../domain/plain';
import { union } from '../../domain/reach';
import { mapSignals, single, wholeSignal, type Rows } from '../../domain/rows';
import { combine, isBlankIfEmpty, mayBeBlank, Signal } from '../../domain/signal';
import { regularStep, shortestSpan } from '../../domain/spacing';
import type { Timeline } from '../../domain/timeline';
import { changeExample, moveExample } from '../../explain/examples';
import { rewrite, setKeyword } from '../../explain/rewrites';
import { KEYWORD, type Call } from '../../machine/call';
import { rowsOf, signalOf } from '../../machine/dependence';
import type { Value } from '../../machine/values';
import { acrossEachRow, movedMeaning, signalOn } from '../../operations/alignment';
import { monthMoveOf, movedByMonths } from '../../operations/calendar-moves';
import { readFrequency } from '../../operations/frequencies';
import { requireRows } from '../../operations/length-guards';
import { DIVISION, outside } from '../../operations/risks';
import { paddingOf, trimmed } from '../../operations/trimming';
import { edgeGaps, overRows, passingOverBlanks } from '../../operations/windows';
import type { Rewrite, Step } from '../../result';
import type { Family, FunctionModel, MethodModel } from '../family';
import { operateOnSignals } from './arithmetic';
import { ofChunk } from './cumulative';
import { filledForward } from './fills';
import { restamped } from './restamping';

function rowStep(call: Call, timeline: Timeline, rows: number, verb: string, example: (later: number) => string): Step {
  const later = timeline.descending ? -rows : rows;
  const step = regularStep(timeline);
  const distance = step === undefined ? counted(Math.abs(rows), 'row') : formatDuration(Math.abs(rows) * step);
  const effect = `${verb} ${distance} ${later >= 0 ? 'before' : 'after'}`;
  return call.step(effect, step === undefined ? {} : { example: () => example(later * step) });
}

/** Each row takes the value of the one this many above it. */
function shifted({ context }: Call, timeline: Timeline, signal: Signal, rows: number, step: Step): Signal {
  const moved = overRows(context, timeline, signal, -rows, -rows, step).restated({
    meaning: movedMeaning(signal, timeline, -rows),
    term: rows === 1 ? { op: 'lag', operands: [signal] } : undefined,
  });
  if (regularStep(timeline) !== undefined || rows < 1 || timeline.descending) return moved;
  const pastEnd = shortestSpan(timeline, rows - 1);
  return moved.restated({ reach: movedPastBin(signal.reach, moved.reach, timeline.bins, pastEnd, step) });
}

const shift: MethodModel = (call, rows) => {
  const periods = call.integer(0, 'periods') ?? 1;
  const frequency = call.value(1, 'freq');
  if (call.acrossColumns(2)) return acrossEachRow(call, rows);
  if (frequency || rows.form === 'index') return shiftStamps(call, rows, periods, frequency);

  const fill = call.value(3, 'fill_value');
  const step = rowStep(call, rows.timeline, periods, 'takes the value from', moveExample);
  return mapSignals(rows, (signal) => {
    const moved = shifted(call, fill ? rows.timeline : passingOverBlanks(rows.timeline, signal), signal, periods, step);
    if (fill === undefined) return moved;
    // The fill lands only on the edge of what was read, unless each group has an edge of its own.
    if (edgeGaps(rows.timeline).kind === 'none') return moved.restated({ meaning: undefined });
    return Signal.of({ reach: union(moved.reach, signalOf(fill).reach), gaps: signal.gaps });
  });
};

function shiftStamps(call: Call, rows: Rows, periods: number, given: Value | undefined): Rows {
  const ownStep = regularStep(rows.timeline);
  const frequency = readFrequency(
    call,
    given ?? (ownStep === undefined ? call.unreadable('freq') : duration(ownStep)),
    'freq',
  );
  if (frequency.kind !== 'fixed') {
    const move = rows.form === 'index' ? undefined : monthMoveOf({ kind: 'offset', frequency, spelling: '' }, periods);
    return (
      (move && movedByMonths(call, rows, move)) ??
      call.refuse(`${call.label()} moves each stamp by a different amount, which is not modelled.`)
    );
  }
  const later = periods * frequency.length;
  const move: Value = { kind: 'offset', frequency: { ...frequency, length: later }, spelling: '' };
  if (rows.form === 'index') return mapSignals(rows, (signal) => operateOnSignals('+', signal, signalOf(move)));
  // pandas 3 keeps the time of day across a clock change, and pandas 2 does not.
  const slip = frequency.inDays ? (rows.timeline.zone?.clockChange ?? 0) : 0;
  const effect = `stamps each value ${formatDuration(Math.abs(later))} ${later < 0 ? 'earlier' : 'later'}`;
  return restamped(
    call.context,
    rows,
    later - slip,
    later + slip,
    call.step(effect, { example: () => moveExample(later) }),
  );
}

function difference(call: Call, timeline: Timeline, signal: Signal, rows: number, step: Step): Signal {
  const { reach, gaps } = overRows(
    call.context,
    passingOverBlanks(timeline, signal),
    Signal.of({ reach: reachOfDifferences(signal), gaps: signal.gaps }),
    Math.min(0, -rows),
    Math.max(0, -rows),
    step,
  );
  const { meaning, range } = operateOnSignals(
    '-',
    signal,
    signal.restated({ meaning: movedMeaning(signal, timeline, -rows) }),
  );
  return Signal.of({ reach, gaps, meaning, range, ifEmpty: isBlankIfEmpty(signal) ? 'blank' : undefined });
}

const diff: MethodModel = (call, rows) => {
  const periods = call.integer(0, 'periods') ?? 1;
  if (call.acrossColumns(1)) return acrossEachRow(call, rows);
  const step = rowStep(call, rows.timeline, periods, 'subtracts the value from', changeExample);
  return mapSignals(rows, (signal) => difference(call, rows.timeline, signal, periods, step));
};

const percentChange: MethodModel = (call, rows, table) => {
  const periods = call.integer(0, 'periods') ?? 1;
  if (call.acrossColumns(KEYWORD)) return acrossEachRow(call, rows);
  const method = call.given(1, 'fill_method');
  if (method && !isNone(method)) call.choice(1, 'fill_method', ['pad', 'ffill']);
  const frequency = call.value(KEYWORD, 'freq');
  const pads = method ? !isNone(method) : call.context.versions.includes(2);
  const step = rowStep(call, rows.timeline, periods, 'compares with the value from', changeExample);

  return mapSignals(rows, (given) => {
    const hasGaps = pads && (mayBeBlank(given) || given.reach.risks.some(({ kind }) => kind !== 'outage'));
    if (hasGaps && method === undefined && call.context.versions.length > 1) reportPadding(call);
    const signal = hasGaps ? filledForward(call, rows.timeline, given) : combine([given]);
    const earlier = frequency
      ? signalOn(
          call.context,
          call.site,
          call.context.table(shiftStamps(call, single(table.cell.value, 'series', signal), periods, frequency)),
          rows,
        )
      : overRows(call.context, rows.timeline, signal, Math.min(0, -periods), Math.max(0, -periods), step);
    const changes = Signal.of({
      reach: union(signal.reach, earlier.reach),
      gaps: eitherGaps(given.gaps, earlier.gaps),
    });
    return outside(DIVISION, call.site, combine([earlier], { range: given.range }), changes);
  });
};

function reportPadding(call: Call): void {
  const message = 'pct_change() fills gaps from the row above on pandas 2, and leaves them on pandas 3.';
  const rewrites = (): Rewrite[] =>
    rewrite(
      'Leave the gaps, as pandas 3 does (changes the values on pandas 2)',
      setKeyword(call, 'fill_method', 'None'),
    );
  call.context.report({ rule: 'version-dependent-window', span: call.site.span, message, rewrites });
}

function onArray(model: (call: Call, rows: Rows, signal: Signal) => Rows): FunctionModel {
  return (call) => {
    const values = call.required(0);
    const rows = rowsOf(values);
    if (rows === undefined) return ofChunk(call, values);
    const array = single(rows, 'array', wholeSignal(rows));
    return call.acrossColumns(KEYWORD) ? acrossEachRow(call, array) : model(call, array, wholeSignal(rows));
  };
}

const arrayDiff = onArray((call, rows, signal) => {
  const order = call.name === 'diff' ? (call.integer(1, 'n') ?? 1) : 1;
  const step = rowStep(call, rows.timeline, order, 'subtracts the value from', changeExample);
  const changes = single(
    rows,
    'array',
    difference(call, rows.timeline, order > 1 ? signal.restated({ meaning: undefined }) : signal, order, step),
  );
  const [before, after] = call.name === 'diff' ? ['prepend', 'append'] : ['to_begin', 'to_end'];
  const [front, back] = [before, after].map((name) => paddingOf(call, call.value(KEYWORD, name)));
  return trimmed(call.context, changes, order - (front ?? 0), -(back ?? 0), step);
});

const gradient = onArray((call, rows, signal) => {
  if (!rows.timeline.group)
    requireRows(
      call.context,
      call.site.span,
      rows.timeline,
      (call.integer(KEYWORD, 'edge_order') ?? 1) + 1,
      'gradient()',
    );
  call.ignore('edge_order');
  const spacing = call.value(1);
  const times = spacing && signalOn(call.context, call.site, spacing, rows);
  const spacingReach = times && (spacing.kind === 'table' ? reachOfDifferences(times) : times.reach);
  const reach = union(reachOfDifferences(signal), spacingReach ?? reachOfDifferences(signal));
  const step = call.step('takes the slope between the rows on either side');
  return single(
    rows,
    'array',
    overRows(call.context, rows.timeline, Signal.of({ reach, gaps: signal.gaps }), -1, 1, step),
  );
});

/** What wraps round lands only on the edge of what was read. */
const roll = onArray((call, rows, signal) => {
  if (rows.timeline.group) call.refuse('roll() inside a group is not modelled.');
  const periods = call.integer(1, 'shift') ?? 0;
  return single(
    rows,
    'array',
    shifted(
      call,
      rows.timeline,
      signal,
      periods,
      rowStep(call, rows.timeline, periods, 'takes the value from', moveExample),
    ),
  );
});

export const shifts: Family = {
  title: 'Shifts and differences',
  summary:
    'Reach is signed, so a shift can cancel a window on the other side. A count of rows needs the interval or `max-gap`.',
  methods: { shift, diff, pct_change: percentChange },
  functions: { 'numpy: diff ediff1d': arrayDiff, 'numpy: gradient': gradient, 'numpy: roll': roll },
};
