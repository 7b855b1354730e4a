// A real VS Code with the extension in it, for the *.editor.test.ts files. Build first.
import { mkdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import { expect } from 'vitest';
import { hasCodeServer, launchCodeServer } from './code-server';
import { launchDesktop, runSuiteOnDesktop } from './desktop';
import { temporaryFolder, writeFiles, type Files } from './folders';
import type { Launch, Workbench } from './launch';
import { PROJECT_ROOT } from './toolchain';

export interface EditorOptions {
  readonly files: Files;
  /** One of `files`, to open at the start. */
  readonly open?: string;
  /** One of `files` that is a .code-workspace. Without it, their folder is the workspace. */
  readonly workspaceFile?: string;
  /** The user's settings, such as `workbench.colorTheme`. */
  readonly settings?: Readonly<Record<string, unknown>>;
  /** A package to install. Without it, the extension is loaded from the checkout. */
  readonly vsix?: string;
  /** Start in Restricted Mode. */
  readonly untrusted?: boolean;
  readonly viewport?: Launch['viewport'];
  /** Device pixels to a CSS pixel: 2 gives sharp screenshots. */
  readonly scale?: number;
}

export const THEMES = { dark: 'Dark Modern', light: 'Light Modern', highContrast: 'Default High Contrast' };

const QUIET_WORKBENCH = {
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
  'workbench.colorTheme': THEMES.dark,
  // A tooltip that opens under a resting mouse would block the next click.
  'workbench.hover.delay': 3_600_000,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
};

/** Close it when done, in `afterAll` or `onTestFinished`. */
export async function startEditor(options: EditorOptions): Promise<Editor> {
  const { launch, folder } = prepare(options);
  const workbench = await (hasCodeServer() ? launchCodeServer(launch) : launchDesktop(launch));
  const editor = new Editor(workbench, folder, launch.home);
  try {
    editor.page.setDefaultTimeout(60_000);
    await (options.open ? editor.code(options.open) : editor.page.locator('.statusbar')).waitFor();
    return editor;
  } catch (error) {
    await editor.close();
    throw error;
  }
}

/** Runs a bundle that exports `run()` in the extension host, then gives `read` the folder of `files`. */
export async function runInExtensionHost<T>(suite: string, options: EditorOptions, read: (folder: string) => T) {
  const { launch, folder } = prepare(options);
  try {
    if (hasCodeServer()) {
      let onExit = () => {};
      const exited = new Promise<void>((resolve) => (onExit = resolve));
      const workbench = await launchCodeServer({ ...launch, suite: { path: suite, onExit } });
      await exited;
      await workbench.close();
    } else {
      await runSuiteOnDesktop(launch, suite);
    }
    return read(folder);
  } finally {
    remove(launch.home);
  }
}

export class Editor {
  readonly page: Page;

  constructor(
    private readonly workbench: Workbench,
    /** Where `files` are on disk. */
    readonly folder: string,
    private readonly home: string,
  ) {
    this.page = workbench.page;
  }

  /** The text editor that shows this file. */
  code(file: string): Locator {
    return this.page.locator(`.monaco-editor[data-uri$="${basename(file)}"]`).first();
  }

  /** The lines that are on screen, unsaved edits included, and inlay hints too. */
  async visibleText(file: string): Promise<string> {
    const lines = await this.code(file)
      .locator('.view-lines > .view-line')
      .evaluateAll((all: HTMLElement[]) => all.map((line) => ({ top: line.offsetTop, text: line.textContent })));
    return lines
      .toSorted((a, b) => a.top - b.top)
      .map(({ text }) => text.replaceAll('\u00A0', ' '))
      .join('\n');
  }

  squiggles(file: string): Locator {
    return this.code(file).locator('.squiggly-error, .squiggly-warning');
  }

  async open(file: string): Promise<void> {
    await this.pick(file, basename(file), this.code(file));
  }

  /** By its title in the palette. */
  async runCommand(title: string): Promise<void> {
    await this.pick(`>${title}`, title);
  }

  /** Answers the file dialog that is opening. */
  async enterPath(path: string): Promise<void> {
    const input = this.page.locator('.quick-input-widget input');
    await this.page.locator('.quick-input-list .monaco-list-row').first().waitFor();
    await input.fill(path);
    // The file dialog ignores Enter while it is still listing the folder.
    await expect
      .poll(async () => {
        if (await input.isVisible()) await this.page.keyboard.press('Enter');
        return input.isVisible();
      })
      .toBe(false);
  }

  /** As a person's reload would: the file that `open` names is not put in front again. */
  async reload(): Promise<void> {
    await this.page.evaluate(() => {
      const address = new URL(location.href);
      const payload: string[][] = JSON.parse(address.searchParams.get('payload') ?? '[]');
      address.searchParams.set('payload', JSON.stringify(payload.filter(([key]) => key !== 'openFile')));
      history.replaceState(null, '', address);
    });
    await Promise.all([this.page.waitForEvent('load'), this.runCommand('Reload Window')]);
  }

  /** The page inside the visible webview. */
  webview(): FrameLocator {
    return this.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  }

  /** Saves .test-output/NAME.png, or docs/images/NAME.png when UPDATE_IMAGES is set and `forDocs` is given. */
  async screenshot(name: string, { forDocs = false } = {}): Promise<void> {
    const folder = join(PROJECT_ROOT, forDocs && process.env.UPDATE_IMAGES ? 'docs/images' : '.test-output');
    mkdirSync(folder, { recursive: true });
    await this.page.screenshot({ path: join(folder, `${name}.png`) });
  }

  async close(): Promise<void> {
    await this.workbench.close();
    remove(this.home);
  }

  /** It may need opening again: it lists commands only as it opens, and its rows move while files are still found. */
  private async pick(query: string, label: string, outcome?: Locator): Promise<void> {
    const row = this.page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first();
    for (let attemptsLeft = 15; ; attemptsLeft--) {
      try {
        await this.page.locator('.command-center-center').click({ timeout: 4000 });
        await this.page.locator('.quick-input-widget input').fill(query, { timeout: 4000 });
        await row.click({ timeout: 4000 });
        return await outcome?.waitFor({ timeout: 10_000 });
      } catch (error) {
        if (attemptsLeft === 0) throw error;
        await this.page.keyboard.press('Escape');
      }
    }
  }
}

function prepare({ files, open, workspaceFile, settings, viewport, ...rest }: EditorOptions) {
  const home = temporaryFolder({ 'data/User/settings.json': JSON.stringify({ ...QUIET_WORKBENCH, ...settings }) });
  const folder = join(home, 'tasks');
  mkdirSync(folder);
  writeFiles(folder, files);
  const launch: Launch = {
    ...rest,
    home,
    workspace: join(folder, workspaceFile ?? ''),
    open: open && join(folder, open),
    viewport: viewport ?? { width: 1400, height: 900 },
  };
  return { launch, folder };
}

function remove(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
