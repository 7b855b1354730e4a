// How the lines of the tasks view look.
import { ThemeColor, ThemeIcon, type TreeItem, TreeItemCollapsibleState, Uri, workspace } from 'vscode';
import type { TaskSummary } from '../../server/src/protocol';

type Status = TaskSummary['status'];

export interface Group {
  readonly status: Status;
  readonly label: string;
  readonly tasks: TaskSummary[];
}

const ICONS: Readonly<Record<Status, readonly [icon: string, colour: string]>> = {
  'wrong-values': ['error', 'problemsErrorIcon.foreground'],
  'cannot-be-right': ['circle-slash', 'problemsErrorIcon.foreground'],
  'not-understood': ['question', 'problemsWarningIcon.foreground'],
  'no-offsets': ['warning', 'problemsWarningIcon.foreground'],
  conditional: ['info', 'problemsWarningIcon.foreground'],
  'needless-lag': ['watch', 'problemsInfoIcon.foreground'],
  fine: ['pass', 'testing.iconPassed'],
};

export function groupsOf(tasks: readonly TaskSummary[]): Group[] {
  const groups = new Map<Status, Group>();
  for (const task of tasks) {
    const group = groups.get(task.status) ?? { status: task.status, label: task.statusLabel, tasks: [] };
    group.tasks.push(task);
    groups.set(task.status, group);
  }
  return [...groups.values()];
}

export function groupItem({ status, label, tasks }: Group): TreeItem {
  const [icon, colour] = ICONS[status];
  return {
    id: status,
    label: label.charAt(0).toUpperCase() + label.slice(1),
    description: String(tasks.length),
    iconPath: new ThemeIcon(icon, new ThemeColor(colour)),
    collapsibleState: TreeItemCollapsibleState.Expanded,
  };
}

export function taskItem(task: TaskSummary): TreeItem {
  const uri = Uri.parse(task.uri);
  return {
    id: task.uri,
    label: workspace.asRelativePath(uri),
    description: describeTask(task),
    // A plain string, because the message may quote the script.
    tooltip: task.reason,
    iconPath: new ThemeIcon('file-code'),
    contextValue: 'task',
    command: { title: 'Open', command: 'windowlint.openTask', arguments: [task] },
  };
}

/** `start offset 1h → 0 · output hold-back 0 → 1h · lag 0 → 1h`: recorded, then recommended where that differs. Then why. */
function describeTask({ status, headline, basis, offsets, lag, reason }: TaskSummary): string {
  const change = (recorded: string, recommended = '?'): string =>
    recorded === recommended ? recorded : `${recorded} → ${recommended}`;
  const parts = offsets.map(
    ({ label, recorded = '0', recommended, isEnough }) =>
      `${label.toLowerCase()} ${isEnough ? recorded : change(recorded, recommended)}`,
  );
  if (lag !== undefined) parts.push(`lag ${change(lag.recorded, lag.recommended)}`);
  // The view is often too narrow for what comes last.
  const lead = basis === 'analysed' ? [] : [basis];
  return [...lead, ...parts, status === 'conditional' ? headline : reason].join('  ·  ');
}
