import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Field } from '../../../../server/src/task/schema';
import { formatDuration, type ParsedDuration, parseDuration } from '../../../../server/src/time/duration';
import { takeHistoryKey } from '../history-key';
import { Icon, Select } from './elements';
import { Inherited } from './inherited';

interface TextFieldProps {
  setting: Field;
  label: string;
  value: string;
  placeholder?: string;
  children?: ComponentChildren;
  problemWith?: (text: string) => string | undefined;
  /** Told each text as it is typed, and `undefined` once the field shows `value` again. */
  onDraft?: (text: string | undefined) => void;
  /** Gives whether the text was taken. */
  onCommit: (text: string) => Promise<boolean>;
}

/** Enter or leaving the field commits it; Escape or undo takes the typing back. */
export function TextField(props: TextFieldProps): JSX.Element {
  const { setting, label, value, placeholder, children, problemWith, onDraft, onCommit } = props;
  const [draft, setDraft] = useState<string>();
  const [problem, setProblem] = useState<string>();
  const type = (text: string | undefined): void => {
    setDraft(text);
    setProblem(undefined);
    onDraft?.(text);
  };
  useLayoutEffect(() => type(undefined), [value]);

  const commit = async (text: string): Promise<void> => {
    const found = problemWith?.(text);
    if (found) return setProblem(found);
    await onCommit(text);
    type(undefined);
  };
  return (
    <div class="field">
      <span class="field-label" aria-hidden="true">
        {label}
      </span>
      <vscode-textfield
        label={label}
        value={draft ?? value}
        placeholder={placeholder}
        invalid={problem !== undefined}
        onInput={({ currentTarget }) => type(currentTarget.value)}
        onChange={({ currentTarget }) => void commit(currentTarget.value.trim())}
        onKeyDown={(event) => {
          if (event.key === 'Escape' || (draft !== undefined && takeHistoryKey(event) === 'undo')) type(undefined);
        }}
      />
      {problem && (
        <p class="field-note" role="alert">
          <Icon name="error" isTinted /> {problem}
        </p>
      )}
      <Inherited setting={setting} />
      {children}
    </div>
  );
}

type SelectFieldProps<T extends string> = Parameters<typeof Select<T>>[0] & { setting: Field };

export function SelectField<T extends string>({ setting, ...select }: SelectFieldProps<T>): JSX.Element {
  return (
    <div class="field">
      <span class="field-label" aria-hidden="true">
        {select.label}
      </span>
      <Select {...select} />
      <Inherited setting={setting} />
    </div>
  );
}

interface DurationFieldProps extends Pick<TextFieldProps, 'setting' | 'label' | 'placeholder' | 'children'> {
  value: number | undefined;
  mustBePositive?: boolean;
  onDraft?: (duration: number | undefined) => void;
  /** `null` for a field that was left blank. */
  onCommit: (duration: number | null) => Promise<boolean>;
}

export function DurationField({ value, mustBePositive, onDraft, onCommit, ...rest }: DurationFieldProps): JSX.Element {
  const parse = (text: string): ParsedDuration => {
    const parsed = parseDuration(text);
    return mustBePositive && parsed.duration === 0 ? { problem: 'It must be longer than 0.' } : parsed;
  };
  return (
    <TextField
      {...rest}
      value={value === undefined ? '' : formatDuration(value)}
      problemWith={(text) => (text === '' ? undefined : parse(text).problem)}
      onDraft={(text) => onDraft?.(text === undefined ? undefined : parse(text.trim() || '0').duration)}
      onCommit={(text) => onCommit(parse(text).duration ?? null)}
    />
  );
}
