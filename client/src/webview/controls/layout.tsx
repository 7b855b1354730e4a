import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { splitAtCode } from '../../../../server/src/text/quoted-code';
import { useHost } from '../host';
import { Icon, Link } from './elements';

interface SectionProps {
  title: string;
  summary?: string;
  children: ComponentChildren;
  /** Each new value unfolds the section and scrolls to it. */
  news?: string;
}

export function Section({ title, summary, children, news }: SectionProps): JSX.Element {
  const ref = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    if (news === undefined) return;
    const section = ref.current!;
    section.open = true;
    // `scrollIntoView` would also move the frames that hold the page. The page's width decides which of these scrolls.
    for (const pane of [section.closest('.column')!, section.closest('main')!]) {
      pane.scrollBy(0, section.getBoundingClientRect().top - pane.getBoundingClientRect().top);
    }
  }, [news]);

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

/** A finding or a cure, which may quote code. */
export function AdviceText({ text }: { text: string }): JSX.Element {
  return <>{splitAtCode(text).map((part, at) => (at % 2 === 0 ? part : <code key={at}>{part}</code>))}</>;
}
