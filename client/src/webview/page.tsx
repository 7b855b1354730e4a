import type { JSX } from 'preact';
import { type Status, STATUS_LABELS } from '../../../server/src/advice/status';
import type { TaskView, View } from '../../../server/src/preview/view';
import { Button, Icon } from './controls/elements';
import { useHost } from './host';
import { OffsetsSection } from './offsets/section';
import { ReplaySection } from './replay/section';
import { RowsSection } from './rows/section';

const STATUS_ICONS: Readonly<Record<Status, string>> = {
  'wrong-values': 'error',
  'cannot-be-right': 'error',
  'not-understood': 'question',
  'no-offsets': 'warning',
  'needless-lag': 'warning',
  fine: 'pass',
};

export function Page({ view }: { view: View }): JSX.Element {
  const host = useHost();
  switch (view.kind) {
    case 'task':
      return <Task task={view} />;
    case 'no-script':
      return (
        <div class="empty">
          <h1>No script is open</h1>
          <p>Open a task script to see its offsets and its rows.</p>
        </div>
      );
    case 'not-a-task':
      return (
        <div class="empty">
          <h1>{view.name} is not a task script</h1>
          <p>
            A task reads an input such as <code>x1</code> and assigns an output such as <code>y1</code>, or has a{' '}
            <code>[tool.windowlint]</code> block.
          </p>
        </div>
      );
    case 'failed':
      return (
        <div class="empty" role="alert">
          <h1>No preview</h1>
          <p>{view.message}</p>
          <Button onClick={() => void host.restart()}>Try again</Button>
        </div>
      );
  }
}

function Task({ task }: { task: TaskView }): JSX.Element {
  const host = useHost();
  const isRunning = task.replay.kind === 'running';
  return (
    <>
      <header class="top">
        <h1 title={task.name}>{task.name}</h1>
        <span class="status" role="status">
          <Icon name={STATUS_ICONS[task.status]} isTinted /> {STATUS_LABELS[task.status]}
        </span>
        <Button
          isPrimary={!isRunning}
          icon={isRunning ? 'debug-stop' : 'play'}
          title={isRunning ? undefined : 'Run the script on real pandas as Stream would, and check what it writes'}
          onClick={() => void (isRunning ? host.cancelReplay() : host.replay({ measure: false }))}
        >
          {isRunning ? 'Cancel' : 'Replay'}
        </Button>
      </header>
      <main>
        <div class="column">
          <OffsetsSection offsets={task.offsets} />
          {task.replay.kind !== 'idle' && <ReplaySection replay={task.replay} />}
        </div>
        <div class="column">
          <RowsSection task={task} />
        </div>
      </main>
    </>
  );
}
