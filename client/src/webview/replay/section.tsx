import './replay.css';
import type { JSX } from 'preact';
import type { ReplayView } from '../../../../server/src/preview/view';
import { counted } from '../../../../server/src/text/count';
import { Button, Progress } from '../controls/elements';
import { LineLink, Notice, Section } from '../controls/layout';
import { useHost } from '../host';
import { Results } from './results';

export function ReplaySection({ replay, isCancelled }: { replay: ReplayView; isCancelled: boolean }): JSX.Element {
  const host = useHost();
  const summary =
    replay.kind === 'done'
      ? `${counted(replay.runs, 'run')} on ${replay.isGenerated ? 'generated channels' : 'the export'}`
      : undefined;
  const choosePython = async (): Promise<void> => {
    if (await host.choosePython()) await host.replay({ measure: false });
  };
  return (
    <Section title="Replay" summary={summary} news={replay.kind}>
      {isCancelled && (
        <Notice level="info" isBoxed>
          The replay was cancelled.{replay.kind !== 'idle' && ' Below is the result of the one before it.'}
        </Notice>
      )}
      {replay.kind === 'running' && (
        <div class="replay-progress">
          <p>{replay.message}</p>
          <Progress fraction={replay.fraction} label="Replaying" />
        </div>
      )}
      {replay.kind === 'failed' && (
        <Notice
          level="error"
          isBoxed
          actions={replay.culprit === 'python' && <Button onClick={() => void choosePython()}>Choose Python…</Button>}
        >
          {replay.message}{' '}
          {replay.isStale ? '(The script, a module or the data has changed since.)' : <LineLink line={replay.line} />}
        </Notice>
      )}
      {replay.kind === 'done' && <Results key={replay.id} replay={replay} />}
    </Section>
  );
}
