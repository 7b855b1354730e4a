// VS Code's own look for buttons, lists and boxes, as Preact components.
import '@vscode-elements/elements/dist/vscode-button';
import '@vscode-elements/elements/dist/vscode-checkbox';
import '@vscode-elements/elements/dist/vscode-progress-bar';
import '@vscode-elements/elements/dist/vscode-single-select';
import '@vscode-elements/elements/dist/vscode-textfield';
import type { ComponentChildren, HTMLAttributes, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

type Tag = 'vscode-button' | 'vscode-checkbox' | 'vscode-progress-bar' | 'vscode-single-select' | 'vscode-textfield';
type Elements = {
  [T in Tag]: HTMLAttributes<HTMLElementTagNameMap[T]> & Partial<Omit<HTMLElementTagNameMap[T], keyof HTMLElement>>;
};

declare module 'preact' {
  namespace JSX {
    interface IntrinsicElements extends Elements {}
  }
}

/** A tinted icon takes the colour that goes with its meaning. */
export function Icon({ name, isTinted }: { name: string; isTinted?: boolean }): JSX.Element {
  return <span class={`codicon codicon-${name}${isTinted ? ' tinted' : ''}`} aria-hidden="true" />;
}

interface ButtonProps {
  children: ComponentChildren;
  onClick: () => void;
  icon?: string;
  title?: string;
  isPrimary?: boolean;
}

export function Button({ children, onClick, icon, title, isPrimary }: ButtonProps): JSX.Element {
  return (
    <vscode-button secondary={!isPrimary} title={title} onClick={onClick}>
      {icon && <Icon name={icon} />}
      {children}
    </vscode-button>
  );
}

export function IconButton({
  icon,
  label,
  onClick,
}: {
  icon: string;
  label: string;
  onClick: () => void;
}): JSX.Element {
  return (
    <button class="icon-button" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

export function Link({ children, onClick, title }: Omit<ButtonProps, 'icon' | 'isPrimary'>): JSX.Element {
  return (
    <button class="link" title={title} onClick={onClick}>
      {children}
    </button>
  );
}

export function Progress({ fraction, label }: { fraction: number; label: string }): JSX.Element {
  return <vscode-progress-bar value={fraction * 100} indeterminate={fraction === 0} aria-label={label} />;
}

interface CheckboxProps {
  children: ComponentChildren;
  isChecked: boolean;
  onChange: (isChecked: boolean) => unknown;
}

export function Checkbox({ children, isChecked, onChange }: CheckboxProps): JSX.Element {
  return (
    <vscode-checkbox checked={isChecked} onChange={({ currentTarget }) => onChange(currentTarget.checked)}>
      {children}
    </vscode-checkbox>
  );
}

interface SelectProps<T> {
  label: string;
  value: T;
  options: readonly { readonly value: T; readonly label: string }[];
  onChange: (value: T) => unknown;
}

export function Select<T extends string>({ label, value, options, onChange }: SelectProps<T>): JSX.Element {
  const ref = useRef<HTMLElementTagNameMap['vscode-single-select']>(null);
  // The options must be there before the value is set, and setting them again would disturb an open list.
  useLayoutEffect(() => void (ref.current!.options = [...options]), [JSON.stringify(options)]);
  useLayoutEffect(() => void (ref.current!.value = value));
  return (
    <vscode-single-select
      ref={ref}
      label={label}
      onChange={({ currentTarget }) => onChange(currentTarget.value as T)}
    />
  );
}
