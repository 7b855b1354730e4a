import './audit.css';
import type { JSX } from 'preact';
import type { AuditView } from '../../../../server/src/preview/view';
import { formatSchedule, parseSchedule, type Schedule } from '../../../../server/src/time/schedule';
import { Button, Progress } from '../controls/elements';
import { TextField } from '../controls/fields';
import { LineLink, Notice, Section } from '../controls/layout';
import { useHost } from '../host';
import { Findings } from './findings';

export function AuditSection({ audit, schedule }: { audit: AuditView; schedule?: Schedule }): JSX.Element {
  const host = useHost();
  const choosePython = async (): Promise<void> => {
    if (await host.choosePython()) await host.audit({ withStored: false });
  };
  return (
    <Section
      title="Audit"
      summary="what the task has already written"
      news={audit.kind === 'idle' ? undefined : audit.kind}
    >
      <div class="audit-start">
        <TextField
          setting="schedule"
          label="When it runs"
          value={schedule ? formatSchedule(schedule) : ''}
          placeholder="daily 22:00 Europe/London"
          problemWith={(text) => (text === '' ? undefined : parseSchedule(text).problem)}
          onCommit={(text) => host.change({ schedule: parseSchedule(text).schedule ?? null })}
        />
        {audit.kind === 'running' ? (
          <Button icon="debug-stop" onClick={() => void host.cancelAudit()}>
            Stop the audit
          </Button>
        ) : (
          <div class="actions">
            <Button
              icon="history"
              title="Work out what Stream wrote over this export, with the recorded offsets"
              onClick={() => void host.audit({ withStored: false })}
            >
              Audit
            </Button>
            <Button
              title="Choose an export of the outputs, and judge what the historian really holds"
              onClick={() => void host.audit({ withStored: true })}
            >
              Audit stored values…
            </Button>
          </div>
        )}
      </div>
      {audit.kind === 'running' && (
        <div class="replay-progress">
          <p>{audit.message}</p>
          <Progress fraction={audit.fraction} label="Auditing" />
        </div>
      )}
      {audit.kind === 'failed' && (
        <Notice
          level="error"
          isBoxed
          actions={audit.culprit === 'python' && <Button onClick={() => void choosePython()}>Choose Python…</Button>}
        >
          {audit.message}{' '}
          {audit.isStale ? '(The script or the data has changed since.)' : <LineLink line={audit.line} />}
        </Notice>
      )}
      {audit.kind === 'done' && audit.isStale && (
        <Notice level="info" isBoxed>
          The script, its settings or the data has changed since this audit. It shows the task as it was.
        </Notice>
      )}
      {audit.kind === 'done' && <Findings key={audit.id} />}
    </Section>
  );
}
