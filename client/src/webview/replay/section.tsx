import './replay.css';
import type { JSX } from 'preact';
import type { ReplayView } from '../../../../server/src/preview/view';
import { counted } from '../../../../server/src/text/count';
import { Button, Progress } from '../controls/elements';
import { LineLink, Notice, Section } from '../controls/layout';
import { useHost } from '../host';
import { Results } from './results';

export function ReplaySection({ replay }: { replay: ReplayView }): JSX.Element {
  const host = useHost();
  const summary =
    replay.kind === 'done'
      ? `${counted(replay.runs, 'run')} on ${replay.isGenerated ? 'generated channels' : 'the export'}`
      : undefined;
  return (
    <Section title="Replay" summary={summary} news={replay.kind}>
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
          actions={
            replay.isPythonProblem && <Button onClick={() => void host.openPythonSetting()}>Choose Python…</Button>
          }
        >
          {replay.message} {replay.isStale ? '(The script has changed since.)' : <LineLink line={replay.line} />}
        </Notice>
      )}
      {replay.kind === 'done' && <Results key={replay.id} replay={replay} />}
    </Section>
  );
}
