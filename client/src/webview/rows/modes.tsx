import type { JSX } from 'preact';
import type { AlignmentView } from '../../../../server/src/preview/view';
import type { Mode } from '../../../../server/src/task/settings';
import { counted } from '../../../../server/src/text/count';
import { formatDuration } from '../../../../server/src/time/duration';
import { Icon } from '../controls/elements';
import { useHost } from '../host';

const MODES: Readonly<Record<Mode, { name: string; use: string }>> = {
  'merge-union': { name: 'Merge Union', use: 'To keep every reading' },
  'merge-align': { name: 'Merge Align', use: 'To compare fresh values' },
  interval: { name: 'Interval', use: 'For charts and analysis' },
  keys: { name: 'Keys', use: 'For lab results and batches' },
  snapshot: { name: 'Snapshot', use: 'For a live dashboard' },
};

export function Modes({ alignment }: { alignment: AlignmentView }): JSX.Element {
  const host = useHost();
  const { modes, recordedMode, inputs } = alignment;
  const most = Math.max(1, ...modes.map(({ rows = 0 }) => rows));
  const keys = inputs.filter(({ isKey }) => isKey).map(({ name }) => name);
  const triggers: Record<Mode, string> = {
    'merge-union': 'at any event',
    'merge-align': 'once all report',
    interval: `every ${formatDuration(alignment.interval)}`,
    keys: `at ${keys.join(', ') || 'key'} events`,
    snapshot: `per ${formatDuration(alignment.schedule)} run`,
  };
  return (
    <>
      <div class="modes" role="group" aria-label="Mode">
        {modes.map(({ mode, rows, problem, change }) => (
          <button
            key={mode}
            class="mode"
            aria-pressed={mode === recordedMode}
            title={problem}
            onClick={() => void host.change(change)}
          >
            <span class="mode-name">
              {MODES[mode].name} {mode === recordedMode && <Icon name="pass-filled" />}
            </span>
            <span class="mode-rows">{rows === undefined ? '–' : counted(rows, 'row')}</span>
            <span class="mode-trigger">{triggers[mode]}</span>
            <span class="mode-bar">
              <span style={{ width: `${(100 * (rows ?? 0)) / most}%` }} />
            </span>
            <span class="mode-use quiet">{MODES[mode].use}</span>
          </button>
        ))}
      </div>
      {recordedMode === undefined && (
        <p class="quiet">No mode is recorded, so the rows are shown as Merge Union. Pick the one that Stream has.</p>
      )}
    </>
  );
}
