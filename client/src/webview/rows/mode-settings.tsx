import type { JSX } from 'preact';
import type { AlignmentView, InputView } from '../../../../server/src/preview/view';
import { formatDuration } from '../../../../server/src/time/duration';
import { formatSchedule, parseSchedule } from '../../../../server/src/time/schedule';
import { Checkbox, Select } from '../controls/elements';
import { DurationField, TextField } from '../controls/fields';
import { useHost } from '../host';

const FUNCTIONS = [
  { value: 'interpolated', label: 'Interpolated' },
  { value: 'discrete', label: 'Discrete' },
] as const;

/** What the current mode asks for. */
export function ModeSettings({ alignment }: { alignment: AlignmentView }): JSX.Element | null {
  const host = useHost();
  const { recordedMode: mode, inputs, recorded } = alignment;
  if (mode !== 'interval' && mode !== 'keys' && mode !== 'snapshot') return null;
  const setKey = (input: InputView, isKey: boolean): Promise<boolean> =>
    host.change({ keys: inputs.filter((it) => (it === input ? isKey : it.isKey)).map(({ name }) => name) });

  return (
    <div class="mode-settings">
      {mode === 'interval' && (
        <DurationField
          setting="interval"
          label="Interval"
          mustBePositive
          value={recorded.interval}
          placeholder={formatDuration(alignment.interval)}
          onCommit={(interval) => host.change({ interval })}
        />
      )}
      {mode === 'snapshot' && (
        <TextField
          setting="schedule"
          label="Schedule"
          value={recorded.schedule ? formatSchedule(recorded.schedule) : ''}
          placeholder={formatDuration(alignment.schedule)}
          problemWith={(text) => (text === '' ? undefined : parseSchedule(text).problem)}
          onCommit={(text) => host.change({ schedule: parseSchedule(text).schedule ?? null })}
        />
      )}
      {mode !== 'snapshot' &&
        inputs.map((input) => (
          <div key={input.name} class="field" role="group" aria-label={input.name}>
            <span class="field-label">{input.name}</span>
            <Select
              label={`Function of ${input.name}`}
              value={input.channelFunction}
              options={FUNCTIONS}
              onChange={(chosen) => host.change({ functions: [[input.name, chosen]] })}
            />
            {mode === 'keys' && (
              <Checkbox isChecked={input.isKey} onChange={(isKey) => setKey(input, isKey)}>
                Key channel
              </Checkbox>
            )}
          </div>
        ))}
    </div>
  );
}
