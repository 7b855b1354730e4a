// VS Code as code-server, shown in Chromium.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { chromium as browserType } from 'playwright-core';
import { fetchedProgram, TOOLS_FOLDER } from '../../scripts/tools.mjs';
import type { Launch, Workbench } from './launch';
import { chromium, PROJECT_ROOT } from './toolchain';

const ENTRY = join(TOOLS_FOLDER, 'code-server', 'share', 'code-server', 'out', 'node', 'entry.js');

const OFFLINE_BROWSER = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-sync'];

export function hasCodeServer(): boolean {
  return fetchedProgram('code-server', 'node') !== undefined;
}

export async function launchCodeServer(launch: Launch): Promise<Workbench> {
  const browser = await browserType.launch({ executablePath: chromium(), args: OFFLINE_BROWSER });
  let server: Awaited<ReturnType<typeof startServer>> | undefined;
  const close = async () => {
    await browser.close();
    await server?.stop();
  };
  try {
    server = await startServer(launch);
    const page = await browser.newPage({
      viewport: launch.viewport,
      deviceScaleFactor: launch.scale,
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    if (launch.suite !== undefined) {
      await page.exposeFunction('codeAutomationLog', () => {});
      await page.exposeFunction('codeAutomationExit', launch.suite.onExit);
    }
    await page.goto(addressOf(server.host, launch));
    return { page, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function startServer({ home, vsix, untrusted }: Launch) {
  // code-server's own launcher takes whichever Node is on PATH, and hangs on an old one.
  const node = fetchedProgram('code-server', 'node')!;
  const folders = ['--config', join(home, 'config.yaml'), '--user-data-dir', join(home, 'data')];
  const common = [ENTRY, ...folders, '--extensions-dir', join(home, 'extensions')];
  const env = { ...process.env, EXTENSIONS_GALLERY: '{}', XDG_DATA_HOME: home };
  if (vsix !== undefined) execFileSync(node, [...common, '--install-extension', vsix], { env });

  const flags = ['--disable-telemetry', '--disable-update-check', '--disable-proxy'];
  if (!untrusted) flags.push('--disable-workspace-trust');
  // A process group of its own, so that stopping it also stops its extension hosts.
  const child = spawn(node, [...common, '--auth', 'none', '--bind-addr', '127.0.0.1:0', ...flags], {
    env,
    detached: true,
  });
  const exited = once(child, 'exit');
  const kill = () => child.exitCode === null && child.signalCode === null && process.kill(-child.pid!, 'SIGKILL');
  process.once('exit', kill);

  let output = '';
  const host = await new Promise<string>((resolve, reject) => {
    child.stderr.on('data', (chunk) => (output += chunk));
    child.stdout.on('data', (chunk) => {
      const listening = /listening on http:\/\/([\d.:]+)\//.exec((output += chunk));
      if (listening) resolve(listening[1]!);
    });
    exited.then(() => reject(new Error(`code-server stopped:\n${output}`)), reject);
  });
  return {
    host,
    async stop() {
      process.off('exit', kill);
      kill();
      await exited;
    },
  };
}

function addressOf(host: string, { workspace, open, vsix, suite }: Launch): string {
  const remote = (path: string) => `vscode-remote://${host}${path}`;
  const payload = [];
  if (vsix === undefined) payload.push(['extensionDevelopmentPath', remote(PROJECT_ROOT)]);
  if (suite !== undefined) payload.push(['extensionTestsPath', remote(suite.path)]);
  if (open !== undefined) payload.push(['openFile', remote(open)]);
  const kind = workspace.endsWith('.code-workspace') ? 'workspace' : 'folder';
  return `http://${host}/?${new URLSearchParams({ [kind]: workspace, payload: JSON.stringify(payload) }).toString()}`;
}
