import type { JSX } from 'preact';
import type { AlignmentView, InputView } from '../../../../server/src/preview/view';
import { formatDuration } from '../../../../server/src/time/duration';
import { Button, Checkbox, Link, Select } from '../controls/elements';
import { DurationField } from '../controls/fields';
import { Notice } from '../controls/layout';
import { useHost } from '../host';

const FUNCTIONS = [
  { value: 'interpolated', label: 'Interpolated' },
  { value: 'discrete', label: 'Discrete' },
] as const;

/** What the current mode asks for, and which tag feeds each input. */
export function Inputs({ alignment, hasExport }: { alignment: AlignmentView; hasExport: boolean }): JSX.Element | null {
  const host = useHost();
  const { recordedMode: mode, inputs } = alignment;
  const hasFunctions = mode === 'interval' || mode === 'keys';
  if (!hasFunctions && !hasExport && mode !== 'snapshot') return null;
  const setKey = (input: InputView, isKey: boolean): Promise<boolean> =>
    host.change({ keys: inputs.filter((it) => (it === input ? isKey : it.isKey)).map(({ name }) => name) });

  return (
    <>
      {hasExport && inputs.some(({ tag }) => tag === undefined) && (
        <Notice level="question" isBoxed>
          Say which of the export’s tags feeds each input.
        </Notice>
      )}
      <div class="inputs">
        {mode === 'interval' && (
          <DurationField
            label="Interval"
            mustBePositive
            value={alignment.recorded.interval}
            placeholder={formatDuration(alignment.interval)}
            onCommit={(interval) => host.change({ interval })}
          />
        )}
        {mode === 'snapshot' && (
          <DurationField
            label="Schedule"
            mustBePositive
            value={alignment.recorded.schedule}
            placeholder={formatDuration(alignment.schedule)}
            onCommit={(schedule) => host.change({ schedule })}
          />
        )}
        {(hasFunctions || hasExport) &&
          inputs.map((input) => (
            <div key={input.name} class="field" role="group" aria-label={input.name}>
              <span class="field-label">
                {input.name}{' '}
                {input.tag !== undefined && (
                  <Link title={`${input.tag}: choose another tag`} onClick={() => void host.chooseTag(input.name)}>
                    {input.tag}
                  </Link>
                )}
              </span>
              {hasExport && input.tag === undefined && (
                <Button isPrimary onClick={() => void host.chooseTag(input.name)}>
                  Choose a tag…
                </Button>
              )}
              {hasFunctions && (
                <Select
                  label={`Function of ${input.name}`}
                  value={input.channelFunction}
                  options={FUNCTIONS}
                  onChange={(chosen) => host.change({ functions: [[input.name, chosen]] })}
                />
              )}
              {mode === 'keys' && (
                <Checkbox isChecked={input.isKey} onChange={(isKey) => setKey(input, isKey)}>
                  Key channel
                </Checkbox>
              )}
            </div>
          ))}
      </div>
    </>
  );
}
