// A run can begin or end part-way through a bin. A chunk has no rows to count, so code that is run for each bin is also
// tried on a table, which shows where it would raise.
import type { Bins } from '../../domain/bins';
import { obstaclesOf } from '../../domain/reach';
import { wholeSignal, type Rows } from '../../domain/rows';
import { NotUnderstood, type Call } from '../../machine/call';
import type { Context } from '../../machine/context';
import { signalOf, tablesIn } from '../../machine/dependence';
import { isCallable, tuple, type Table, type Value } from '../../machine/values';
import { isLabelled } from '../pairing/alignment';
import { raisesOnFewer } from '../trouble/length-guards';
import { asGroup, type Grouping } from './groups';

/** Runs the action for what it may raise, and undoes all else that it did. */
export function tryOut<T>(context: Context, action: () => T): T {
  const { raising, guards, store } = context;
  const before = guards.length;
  const { result } = store.attempt(() => context.unshown(() => raising.repeating(action)));
  guards.length = before;
  return result;
}

/** `transform` hands its function a whole frame, and not each column, if both give the same on the run's first group. */
export function tryOnFrame(call: Call, rows: Rows, grouping: Grouping): void {
  const { context, site, args } = call;
  const how = call.required('func');
  if (rows.form !== 'frame' || rows.columns.length < 2 || !isCallable(how)) return;
  const keywords = new Map([...call.keywords].filter(([, value]) => value !== how));
  const given = [context.table(asGroup(rows, grouping)), ...args.slice(1)];
  const { reach } = tryOut(context, () =>
    signalOf(tuple([context.interpreter.call(how, given, { span: site.span }, keywords)])),
  );
  const known = obstaclesOf(wholeSignal(rows).reach);
  const added = obstaclesOf(reach).find((obstacle) => obstacle.kind === 'unknown' && !known.includes(obstacle));
  if (added) throw new NotUnderstood(added);
}

/** Where the function returns rows, pandas keeps their own stamps, unless the first bin of the run has just one row. */
export function tryOnBin(call: Call, rows: Rows, bins: Bins | undefined, run: (bin: Table) => Value): void {
  const { context } = call;
  const bin = asGroup(rows, { origin: call, bins, keys: [], isRun: false });
  // numpy has been told to raise where a single row would give NaN.
  if (context.raising.isStrict) raisesOnFewer(context, call.site.span, bin.timeline, 2, `${call.name}()`, 'maybe');
  const isOfRows = ({ cell: { value } }: Table): boolean =>
    isLabelled(value) && !value.timeline.isUnsure && value.timeline.edges.fixedLength !== 1;
  if (tryOut(context, () => tablesIn([run(context.table(bin))]).some(isOfRows)))
    call.refuse(
      `The function given to ${call.name}() returns rows, and what pandas makes of them depends on where the run starts.`,
      'Use transform() for a value on each row, or return one number for each bin.',
    );
}
