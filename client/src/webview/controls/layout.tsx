import type { ComponentChildren, JSX, Ref } from 'preact';
import { useHost } from '../host';
import { Icon, Link } from './elements';

interface SectionProps {
  title: string;
  summary?: string;
  children: ComponentChildren;
  ref?: Ref<HTMLDetailsElement>;
}

export function Section({ title, summary, children, ref }: SectionProps): JSX.Element {
  return (
    <details class="section" aria-label={title} open ref={ref}>
      <summary>
        <Icon name="chevron-down" />
        <h2>{title}</h2>
        <span class="quiet">{summary}</span>
      </summary>
      <div class="section-body">{children}</div>
    </details>
  );
}

interface NoticeProps {
  level: 'error' | 'warning' | 'info' | 'question';
  children: ComponentChildren;
  /** A boxed notice is one that must not be missed. */
  isBoxed?: boolean;
  actions?: ComponentChildren;
}

export function Notice({ level, children, isBoxed, actions }: NoticeProps): JSX.Element {
  return (
    <div class={`notice ${level}${isBoxed ? ' boxed' : ''}`} role={isBoxed ? 'alert' : undefined}>
      <Icon name={level} isTinted />
      <div>
        <p>{children}</p>
        {actions && <div class="actions">{actions}</div>}
      </div>
    </div>
  );
}

export function LineLink({ line }: { line: number | undefined }): JSX.Element | null {
  const host = useHost();
  return line === undefined ? null : <Link onClick={() => void host.revealLine(line)}>Line {line}</Link>;
}
