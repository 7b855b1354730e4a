import { formatDuration } from '../../../time/duration';
import { eitherGaps, thinnedGaps, withEdge } from '../../domain/gaps';
import { heldWith } from '../../domain/held-as';
import { duration, isNone } from '../../domain/plain';
import { ANY, SIGNED, ties } from '../../domain/range';
import { union } from '../../domain/reach';
import { mapSignals, single, type Rows } from '../../domain/rows';
import { BLANK, combine, hasLooseType, mayBeBlank, Signal } from '../../domain/signal';
import { regularStep } from '../../domain/spacing';
import { changeExample, moveExample } from '../../explain/examples';
import { rewrite, setKeyword } from '../../explain/rewrites';
import type { Call } from '../../machine/call';
import { signalOf } from '../../machine/dependence';
import type { Value } from '../../machine/values';
import { acrossEachRow, signalOn } from '../../operations/pairing/alignment';
import { filledForward } from '../../operations/rows/filling';
import { monthMoveOf, movedByMonths } from '../../operations/stamps/calendar-moves';
import { readFrequency } from '../../operations/stamps/frequencies';
import { restamped } from '../../operations/stamps/restamping';
import { DIVISION, outside } from '../../operations/trouble/risks';
import { operateOnSignals } from '../../operations/values/arithmetic';
import { filledAtEdge, WITH_JUMP } from '../../operations/windows/edges';
import { difference, rowStep, shifted } from '../../operations/windows/shifting';
import { edgeGaps, overRows, passingOverBlanks } from '../../operations/windows/windows';
import type { Rewrite } from '../../result';
import { fresh, type Family, type MethodModel } from '../family';

const shift: MethodModel = (call, rows) => {
  const periods = call.integer('periods') ?? 1;
  const frequency = call.value('freq');
  if (call.acrossColumns()) return acrossEachRow(call, rows);
  if (frequency || rows.form === 'index') return shiftStamps(call, rows, periods, frequency);

  const given = call.value('fill_value');
  const fill = given && signalOf(given) !== BLANK ? given : undefined;
  const step = rowStep(call, rows.timeline, periods, 'takes the value from', moveExample);
  return mapSignals(rows, (signal) => {
    const moved = shifted(call, fill ? rows.timeline : passingOverBlanks(rows.timeline, signal), signal, periods, step);
    if (fill === undefined) return moved;
    const heldAs = signal.heldAs === 'whole' || hasLooseType(signal) ? heldWith(signal, signalOf(fill)) : undefined;
    // The fill lands only on the edge of what was read, unless each group has an edge of its own.
    if (edgeGaps(rows.timeline).kind === 'none')
      return filledAtEdge(
        moved.needing(WITH_JUMP, { meaning: undefined, heldAs, gaps: withEdge(moved.gaps, signal.gaps.atEdge) }),
        signalOf(fill),
      );
    const { reach, gaps } = signalOf(fill);
    return Signal.of({ reach: union(moved.reach, reach), gaps: eitherGaps(thinnedGaps(signal.gaps), gaps), heldAs });
  });
};

function shiftStamps(call: Call, rows: Rows, periods: number, given: Value | undefined): Rows {
  const ownStep = regularStep(rows.timeline);
  const frequency = readFrequency(
    call,
    given ?? (ownStep === undefined ? call.unreadable('freq') : duration(ownStep)),
    'freq',
  );
  if (periods === 0) return rows;
  if (frequency.kind !== 'fixed') {
    const move = rows.form === 'index' ? undefined : monthMoveOf({ kind: 'offset', frequency, spelling: '' }, periods);
    return (
      (move && movedByMonths(call, rows, move)) ??
      call.refuse(`${call.label()} moves each timestamp by a different amount, which windowlint cannot follow.`)
    );
  }
  const later = periods * frequency.length;
  const move: Value = { kind: 'offset', frequency: { ...frequency, length: later }, spelling: '' };
  if (rows.form === 'index') return mapSignals(rows, (signal) => operateOnSignals('+', signal, signalOf(move)));
  // pandas 3 keeps the time of day across a clock change, and pandas 2 does not.
  const slip = frequency.inDays || frequency.keepsClock ? (rows.timeline.zone?.clockChange ?? 0) : 0;
  const effect = `stamps each value ${formatDuration(Math.abs(later))} ${later < 0 ? 'earlier' : 'later'}`;
  return restamped(
    call.context,
    rows,
    later - slip,
    later + slip,
    call.step(effect, { example: () => moveExample(later) }),
  );
}

const diff: MethodModel = (call, rows) => {
  const periods = call.integer('periods') ?? 1;
  if (call.acrossColumns()) return acrossEachRow(call, rows);
  const step = rowStep(call, rows.timeline, periods, 'subtracts the value from', changeExample);
  return mapSignals(rows, (signal) => difference(call, rows.timeline, signal, periods, step));
};

const percentChange: MethodModel = (call, rows, table) => {
  const periods = call.integer('periods') ?? 1;
  if (call.acrossColumns()) return acrossEachRow(call, rows);
  const method = call.given('fill_method');
  if (method && !isNone(method)) call.choice('fill_method', ['pad', 'ffill']);
  const frequency = call.value('freq');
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
      range: { ...(ties(given) ? ANY : SIGNED), isChange: true },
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

export const shifts: Family = {
  title: 'Shifts and differences',
  summary:
    '`shift(1)` looks back and `shift(-1)` looks ahead, so a shift can cancel a window on the other side. A count of rows needs `interval` or `max-gap`.',
  methods: {
    shift: fresh('periods freq axis fill_value', shift),
    diff: fresh('periods axis', diff),
    pct_change: fresh('periods fill_method ^limit freq * axis', percentChange),
  },
};
