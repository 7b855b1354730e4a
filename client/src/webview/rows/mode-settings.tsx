import type { JSX } from 'preact';
import type { AlignmentView, InputView } from '../../../../server/src/preview/view';
import { formatDuration } from '../../../../server/src/time/duration';
import { Checkbox, Select } from '../controls/elements';
import { DurationField } from '../controls/fields';
import { useHost } from '../host';

const FUNCTIONS = [
  { value: 'interpolated', label: 'Interpolated' },
  { value: 'discrete', label: 'Discrete' },
] as const;

const SPACINGS = {
  interval: { field: 'interval', label: 'Interval' },
  snapshot: { field: 'schedule', label: 'Schedule' },
  keys: undefined,
} as const;

/** What the current mode asks for. */
export function ModeSettings({ alignment }: { alignment: AlignmentView }): JSX.Element | null {
  const host = useHost();
  const { recordedMode: mode, inputs } = alignment;
  if (mode !== 'interval' && mode !== 'keys' && mode !== 'snapshot') return null;
  const spacing = SPACINGS[mode];
  const setKey = (input: InputView, isKey: boolean): Promise<boolean> =>
    host.change({ keys: inputs.filter((it) => (it === input ? isKey : it.isKey)).map(({ name }) => name) });

  return (
    <div class="mode-settings">
      {spacing && (
        <DurationField
          key={spacing.field}
          setting={spacing.field}
          label={spacing.label}
          mustBePositive
          value={alignment.recorded[spacing.field]}
          placeholder={formatDuration(alignment[spacing.field])}
          onCommit={(duration) => host.change({ [spacing.field]: duration })}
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
