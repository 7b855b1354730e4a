import { type BirpcReturn, createBirpc } from 'birpc';
import { createContext } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import type { ScriptVersion } from '../../../server/src/preview/view';
import type { PreviewActions, PreviewControls, PreviewPageEvents, PreviewPanel } from '../../../server/src/protocol';

declare function acquireVsCodeApi(): { postMessage(message: unknown): void };

type Connection = BirpcReturn<PreviewPanel, PreviewPageEvents>;

/** The extension, as asked about one version of one script. */
export type Host = BirpcReturn<PreviewActions & PreviewControls>;

export const HostContext = createContext<Host | undefined>(undefined);

export function connect(events: PreviewPageEvents): Connection {
  const api = acquireVsCodeApi();
  return createBirpc<PreviewPanel, PreviewPageEvents>(events, {
    post: (message) => api.postMessage(message),
    on: (listener) => window.addEventListener('message', ({ data }) => listener(data)),
    // A dialog or a replay takes as long as it takes.
    timeout: -1,
  });
}

/** A handler keeps the host that it was drawn with, so a field that is left late still names its own script. */
export function hostFor(connection: Connection, script: ScriptVersion): Host {
  return new Proxy({} as Host, {
    get:
      (_, method: string) =>
      (...args: unknown[]) =>
        connection.$callRaw({ method, args: [script, ...args] }),
  });
}

export function useHost(): Host {
  return useContext(HostContext)!;
}

/**
 * The newest answer to a question that changes with `inputs`. One is asked at a time and those in between are
 * dropped, so that fast scrolling builds up no queue.
 */
export function useAnswer<T>(ask: () => Promise<T | undefined>, inputs: readonly unknown[]): T | undefined {
  const [answer, setAnswer] = useState<T>();
  const { current: queue } = useRef<{ next?: typeof ask; isBusy: boolean }>({ isBusy: false });
  useEffect(() => {
    const work = async (): Promise<void> => {
      queue.isBusy = true;
      for (let question; (question = queue.next);) {
        queue.next = undefined;
        // The extension logs the failure, and says so on the page if the worker is gone.
        setAnswer(await question().catch(() => undefined));
      }
      queue.isBusy = false;
    };
    queue.next = ask;
    if (!queue.isBusy) void work();
  }, inputs);
  return answer;
}
