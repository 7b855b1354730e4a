import type { Links } from '../../chains/links';
import { SECOND } from '../../time/units';
import type { Outcome, Place, Reach, TaskOutcome } from '../file-outcome';

export function formatJson({ tasks, failures, links }: Outcome): string {
  return `${JSON.stringify({ files: tasks.map((task) => describe(task, links)), failures }, undefined, 2)}\n`;
}

function describe(task: TaskOutcome, links: Outcome['links']): object {
  const { path, status, basis, settings, needs, conditions, outputs, advice, diagnostics, fixed } = task;
  const { recommended, lag } = advice;
  return {
    path,
    status,
    basis,
    needs: reachOf(needs),
    conditions: conditions.map(({ kind, line, message }) => ({ kind, line, message })),
    recommended: { startOffset: seconds(recommended.startOffset), holdBack: seconds(recommended.holdBack) },
    recorded: {
      startOffset: seconds(settings.startOffset),
      holdBack: seconds(settings.holdBack),
      realtimeOffset: seconds(settings.realtimeOffset),
    },
    lag: { recorded: seconds(lag.recorded), recommended: seconds(lag.recommended) },
    outputs: outputs.map((output) => ({ name: output.name, ...reachOf(output) })),
    diagnostics: diagnostics.map(({ rule, severity, message, related, isKnown, ...place }) => ({
      rule,
      known: isKnown,
      severity,
      message,
      ...placeOf(place),
      related: related.map((it) => ({ message: it.message, ...placeOf(it) })),
    })),
    chain: links && chainOf(task, links),
    rowsPerDay: task.costs && {
      recorded: task.costs.recorded.rowsPerDay ?? null,
      recommended: task.costs.recommended?.rowsPerDay ?? null,
    },
    fixed: fixed && Object.fromEntries(Object.entries(fixed).map(([field, value]) => [field, seconds(value ?? 0)])),
  };
}

function chainOf({ path, realtimeNeeded, meterLag }: TaskOutcome, links: Links): object | undefined {
  const [readsFrom, readBy] = [links.writersOf(path), links.readersOf(path)];
  if (readsFrom.length + readBy.length === 0) return undefined;
  const inCycle = links.cycleOf(path) !== undefined;
  return { readsFrom, readBy, inCycle, realtimeOffset: seconds(realtimeNeeded), lagFromMeter: seconds(meterLag) };
}

function reachOf({ history, future }: Reach): object {
  return {
    history: { kind: history.kind, seconds: seconds(history.duration), rows: history.rows },
    future: { kind: future.kind, seconds: seconds(future.duration), rows: future.rows },
  };
}

function placeOf({ start, end }: Place): object {
  return { line: start.line, column: start.column, endLine: end.line, endColumn: end.column };
}

export function seconds(duration: number | undefined): number | null {
  return duration === undefined ? null : duration / SECOND;
}
