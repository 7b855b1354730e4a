import { STATUS_LABELS } from '../advice/status';
import type { Condition } from '../analysis/result';
import { isSurelyWrong, spacingOf, type Supply, worstFault } from '../chains/upstream';
import { formatDuration } from '../time/duration';
import type { Report, Rule, Task } from './rule';
import { example } from './shared/example';
import { placeOf } from './shared/places';

const HOURLY = ['mode = "merge-union"', 'writes = { y1 = "FT-101.HOURLY" }', 'schedule = "every 15 min"'];

export const upstreamFault: Rule = {
  name: 'upstream-fault',
  check(task) {
    const fault = worstFault(task.upstream.feeds.map(({ supply }) => supply.fault));
    return [...(fault ? [faultyInput(task, fault)] : []), ...carriedConditions(task), ...blankValues(task)];
  },
  doc: {
    summary: 'An input is written by a task that is wrong, or is right only under a condition.',
    level: 'Hint, since the cure is in the other task. It still decides the status of this one.',
    why: `A task is no better than its inputs. In a [chain](../chains.md), a fault or a condition passes to every task after it.

| The earlier task | This task is at best |
| --- | --- |
| writes wrong values, or cannot be made right | writes wrong values |
| is not understood, or has no offsets recorded | right unless that task's values are wrong |
| is right unless … | right unless the same |
| can leave a value blank, and this task counts rows | right unless a value is left blank |`,
    cure: 'Fix the task that the message names. Then recompute it, and after it each task that reads from it.',
    wrong: example([...HOURLY, 'hold-back = "0"'], "y1 = x1.resample('1h').mean()"),
    right: example([...HOURLY, 'hold-back = "1h"'], "y1 = x1.resample('1h').mean()"),
    reader: example(['channels = { x1 = "FT-101.HOURLY" }', 'realtime-offset = "1h15min"'], 'y1 = x1 * 24'),
  },
};

function faultyInput(task: Task, { name, status }: NonNullable<Supply['fault']>): Report {
  const reason = `This task depends on ${name}, whose status is "${STATUS_LABELS[status]}".`;
  if (!isSurelyWrong(status)) {
    const unless = `${name} writes wrong values`;
    return {
      ...conditional(task, { kind: 'other', unless, reason, advice: `Look at the findings in ${name} first.` }),
      status: 'conditional',
    };
  }
  const message = `Its input is wrong, so its values are too. ${reason} Fix and recompute that task first, and then this one.`;
  return { severity: 'hint', message, span: placeOf(task, 'channels'), status: 'wrong-values' };
}

function carriedConditions(task: Task): Report[] {
  const all = task.upstream.feeds.flatMap(({ supply }) => supply.conditions);
  return [...new Map(all.map((it) => [`${it.origin} ${it.unless}`, it])).values()].map((carried) => {
    const { origin, unless, ...rest } = carried;
    const words = { reason: 'This task depends on its values.', advice: `The cure is in ${origin}.` };
    return {
      ...conditional(task, { ...rest, ...words, unless: `${unless} in ${origin}, which feeds this task` }),
      carried,
    };
  });
}

function blankValues(task: Task): Report[] {
  const feed = task.spacedBy.find((it) => spacingOf(it)?.mayBeBlank);
  if (!feed) return [];
  const { name } = feed.supply;
  const gap = formatDuration(spacingOf(feed)?.gap ?? 0);
  return [
    conditional(task, {
      kind: 'outage',
      unless: `${name} leaves a value blank`,
      reason: `The offsets count on a value of ${feed.tag} at least every ${gap}, which is the spacing of its rows.`,
      advice: 'Record max-gap, the longest time between two values that are not blank.',
    }),
  ];
}

function conditional(task: Task, condition: Omit<Condition, 'span'>): Report {
  const span = placeOf(task, 'channels');
  const { unless, reason, advice } = condition;
  return {
    severity: 'hint',
    message: `Its input is right unless ${unless}. ${reason} ${advice}`,
    span,
    condition: { ...condition, span },
  };
}
