import { isLongEnough } from '../advice/status';
import type { CheckedTask, CheckResult } from '../check/check-script';
import { adviceAsKept } from '../rules/shared/offset-changes';
import { longestBetweenRuns } from '../time/runs';
import { spacingsOf } from './spacing';
import { isWaitSettled, longestWait, type Supply, worstFault } from './upstream';

const MAX_CONDITIONS = 5;

export function supplyOf(name: string, result: CheckResult): Supply | undefined {
  if (result.kind === 'not-a-task') return undefined;
  return result.kind === 'task' ? supplyOfTask(name, result) : unknownSupply(name);
}

function supplyOfTask(name: string, task: CheckedTask): Supply {
  const { settings, advice, upstream, findings, trusted, unknownMode } = task;
  const { realtimeOffset = 0, maxLateness = 0, schedule, writes } = settings;
  const holdBack = advice.singleRow ? 0 : (settings.holdBack ?? 0);
  // A recommendation is rounded up, and a hold-back that no finding asks to lengthen will stay as it is.
  const isLengthened = findings.some(({ offsets, severity }) => severity !== 'hint' && offsets?.holdBack);
  const conditions = findings.flatMap(({ condition, carried, status }) =>
    // One that states its status is about a fault upstream, which is passed on as a fault.
    condition && !status
      ? (carried ?? { kind: condition.kind, unless: condition.unless, isHarmless: condition.isHarmless, origin: name })
      : [],
  );
  if (unknownMode) conditions.push({ kind: unknownMode.kind, unless: unknownMode.unless, origin: name });
  return {
    name,
    recorded: { realtimeOffset, holdBack },
    corrected: {
      realtimeOffset: Math.max(realtimeOffset, maxLateness, longestWait(upstream)),
      holdBack: Math.max(holdBack, isLengthened ? (adviceAsKept(task).recommended.holdBack ?? 0) : 0),
    },
    mayGrow: advice.recommended.holdBack === undefined || !isWaitSettled(upstream),
    betweenRuns: schedule && longestBetweenRuns(schedule),
    spacings: spacingsOf(task, [...(writes?.keys() ?? [])]),
    fault: faultOf(name, task),
    conditions: conditions.slice(0, MAX_CONDITIONS),
    trust: trusted[0] && { name: trusted[0].origin ?? name, basis: trusted[0].basis },
  };
}

/** A task that could not be checked. All that is known of it is that it writes the tag. */
function unknownSupply(name: string): Supply {
  const none = { realtimeOffset: 0, holdBack: 0 };
  return {
    name,
    recorded: none,
    corrected: none,
    mayGrow: true,
    spacings: {},
    fault: { name, status: 'not-understood' },
    conditions: [],
  };
}

/** Of two that are as bad, the earlier is named, since it must be mended first. */
function faultOf(name: string, { status, upstream, findings }: CheckedTask): Supply['fault'] {
  const isInherited = findings.some((finding) => finding.rule === 'upstream-fault' && finding.status);
  const inherited = isInherited ? upstream.feeds.map(({ supply }) => supply.fault) : [];
  return worstFault([...inherited, isLongEnough(status) ? undefined : { name, status }]);
}
