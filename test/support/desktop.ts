// Desktop VS Code, for machines where code-server cannot be fetched.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath, runTests } from '@vscode/test-electron';
import { _electron } from 'playwright-core';
import { TOOLS_FOLDER } from '../../scripts/tools.mjs';
import type { Launch, Workbench } from './launch';
import { PROJECT_ROOT } from './toolchain';

const download = () => downloadAndUnzipVSCode({ version: '1.114.0', cachePath: join(TOOLS_FOLDER, 'vscode') });

const foldersOf = (home: string) => [
  `--user-data-dir=${join(home, 'data')}`,
  `--extensions-dir=${join(home, 'extensions')}`,
];

export async function launchDesktop({ home, workspace, open, vsix, untrusted, viewport }: Launch): Promise<Workbench> {
  const executablePath = await download();
  const args = [...foldersOf(home), '--no-sandbox', '--disable-updates', '--skip-release-notes', workspace];
  if (open !== undefined) args.push(open);
  if (!untrusted) args.push('--disable-workspace-trust');
  if (vsix === undefined) {
    args.push(`--extensionDevelopmentPath=${PROJECT_ROOT}`);
  } else {
    const cli = resolveCliPathFromVSCodeExecutablePath(executablePath);
    execFileSync(cli, [...foldersOf(home), '--install-extension', vsix], { shell: process.platform === 'win32' });
  }
  const application = await _electron.launch({ executablePath, args });
  const page = await application.firstWindow();
  await page.setViewportSize(viewport);
  return { page, close: () => application.close() };
}

export async function runSuiteOnDesktop({ home, workspace }: Launch, suite: string): Promise<void> {
  await runTests({
    vscodeExecutablePath: await download(),
    extensionDevelopmentPath: PROJECT_ROOT,
    extensionTestsPath: suite,
    launchArgs: [...foldersOf(home), workspace],
  });
}
