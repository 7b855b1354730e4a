import type { Page } from 'playwright-core';

/** What either kind of VS Code needs in order to start. Paths are absolute. */
export interface Launch {
  /** Holds `data/` and `extensions/`. */
  readonly home: string;
  /** A folder or a .code-workspace file. */
  readonly workspace: string;
  readonly open?: string;
  /** Without it, the extension is loaded from the checkout. */
  readonly vsix?: string;
  readonly untrusted?: boolean;
  readonly suite?: { readonly path: string; readonly onExit: () => void };
  readonly viewport: { readonly width: number; readonly height: number };
  readonly scale?: number;
}

export interface Workbench {
  readonly page: Page;
  close(): Promise<void>;
}
