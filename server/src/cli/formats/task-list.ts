// The two formats of `report`.
import { createColors } from 'picocolors';
import { hasNumbers } from '../../advice/advise';
import { withTrust } from '../../advice/basis';
import { STATUS_LABELS, STATUSES, unlessOf } from '../../advice/status';
import { shortfallOf, worstFirst } from '../../advice/worst-first';
import { counted } from '../../text/count';
import { textCell } from '../../text/csv-cell';
import { formatDuration } from '../../time/duration';
import type { Outcome, TaskOutcome } from '../file-outcome';
import { describeNoTasks, printable } from './terminal';
import { widthsFor } from './width';

const COLOURS = {
  'wrong-values': 'red',
  'cannot-be-right': 'red',
  'not-understood': 'yellow',
  'no-offsets': 'yellow',
  conditional: 'yellow',
  'needless-lag': 'cyan',
  fine: 'green',
} as const;

const CSV_HEADER = [
  'Task',
  'Status',
  'Recorded start offset',
  'Recommended start offset',
  'Recorded hold-back',
  'Recommended hold-back',
  'Realtime offset',
  'Recorded lag',
  'Recommended lag',
  'Reason',
  'Basis',
  'Right unless',
];

export async function formatTable(outcome: Outcome, { colour }: { readonly colour: boolean }): Promise<string> {
  if (outcome.tasks.length === 0) return `${describeNoTasks(outcome)}\n`;
  const colours = createColors(colour);
  const tasks = inOrder(outcome);
  const change = (recorded: number | undefined, recommended: number | undefined): string =>
    (recorded ?? 0) === recommended ? show(recommended, '') : `${show(recorded, 'none')} → ${show(recommended, '?')}`;
  const hasConditions = tasks.some((task) => troublesOf(task).length > 0);
  const rows = [
    ['Task', 'Status', 'Basis', 'Start offset', 'Hold-back', 'Lag', ...(hasConditions ? ['Unless'] : [])].map(
      colours.bold,
    ),
    ...tasks.map((task) => {
      const { path, status, basis, settings, listed } = task;
      const troubles = troublesOf(task);
      return [
        printable(path),
        colours[COLOURS[status]](STATUS_LABELS[status]),
        basis,
        change(settings.startOffset, listed.recommended.startOffset),
        change(settings.holdBack, listed.recommended.holdBack),
        change(listed.lag.recorded, listed.lag.recommended),
        troubles.length > 0 ? printable(unlessOf(troubles.map((unless) => ({ unless })))) : '',
      ];
    }),
  ];
  const counts = STATUSES.flatMap((status) => {
    const { length } = tasks.filter((task) => task.status === status);
    return length > 0 ? `${STATUS_LABELS[status]}: ${length}` : [];
  });
  const key = 'Where they differ, a cell shows recorded → recommended; ? is no number. "windowlint check" says why.';
  return `${await inColumns(rows)}\n${counted(tasks.length, 'task')}. ${counts.join('; ')}.\n${key}\n`;
}

/** A cell that a spreadsheet would run as a formula gets an apostrophe in front. */
export function formatCsv(outcome: Outcome): string {
  const rows = inOrder(outcome).map((task) => {
    const { path, status, basis, reason, settings } = task;
    const { recommended, lag } = task.advice;
    return [
      path,
      STATUS_LABELS[status],
      show(settings.startOffset, ''),
      show(recommended.startOffset, 'unknown'),
      show(settings.holdBack, ''),
      show(recommended.holdBack, 'unknown'),
      show(settings.realtimeOffset, ''),
      show(lag.recorded, ''),
      show(lag.recommended, 'unknown'),
      withTrust(reason, task),
      basis,
      troublesOf(task).join(', or '),
    ];
  });
  return [CSV_HEADER, ...rows].map((cells) => `${cells.map(textCell).join(',')}\n`).join('');
}

function inOrder({ tasks }: Outcome): TaskOutcome[] {
  return tasks
    .map((task) => ({ ...task, shortfall: shortfallOf(task.status, task.settings, task.listed) }))
    .toSorted(worstFirst);
}

/** What follows "right unless". That cannot be said of a task with no number. */
function troublesOf({ conditions, advice }: TaskOutcome): string[] {
  return hasNumbers(advice) ? conditions.map(({ unless, line }) => `${unless} (line ${line})`) : [];
}

function show(duration: number | undefined, otherwise: string): string {
  return duration === undefined ? otherwise : formatDuration(duration);
}

async function inColumns(rows: readonly (readonly string[])[]): Promise<string> {
  const widthOf = await widthsFor(rows.flat());
  const measured = rows.map((row) => row.map((cell) => ({ cell, width: widthOf(cell) })));
  const widths: number[] = [];
  for (const row of measured) {
    for (const [column, { width }] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, width);
  }
  return measured
    .map((row) => row.map(({ cell, width }, column) => cell + ' '.repeat((widths[column] ?? 0) - width)))
    .map((cells) => `${cells.join('  ').trimEnd()}\n`)
    .join('');
}
