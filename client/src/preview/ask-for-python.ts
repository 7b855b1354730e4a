import { join } from 'node:path';
import { PVSC_EXTENSION_ID, PythonExtension } from '@vscode/python-extension';
import { ConfigurationTarget, extensions, type QuickPickItem, type Uri, window, workspace } from 'vscode';
import which from 'which';

const ENVIRONMENT_PYTHON = process.platform === 'win32' ? join('Scripts', 'python.exe') : join('bin', 'python');

/** Offers the interpreters that can be found, and writes the choice in `windowlint.python`. Gives whether one was made. */
export async function askForPython(script: Uri): Promise<boolean> {
  const configuration = workspace.getConfiguration('windowlint', script);
  const other = { label: 'Enter a path…' };
  const items: (QuickPickItem & { path?: string })[] = [
    ...(await findInterpreters(script)).map((path) => ({ label: path, path })),
    other,
    { label: 'Clear the setting', description: "Use the Python extension's choice, or the one on PATH", path: '' },
  ];
  const title = 'Which Python should replay the script? It needs pandas.';
  const chosen = await window.showQuickPick(items, { title });
  const path =
    chosen === other ? await window.showInputBox({ title, value: configuration.get('python') }) : chosen?.path;
  if (path === undefined) return false;

  // Where it is set already, since that value would win over a wider one.
  const { workspaceFolderValue, workspaceValue } = configuration.inspect('python') ?? {};
  let target = ConfigurationTarget.Global;
  if (workspaceValue !== undefined) target = ConfigurationTarget.Workspace;
  if (workspaceFolderValue !== undefined) target = ConfigurationTarget.WorkspaceFolder;
  await configuration.update('python', path.trim() || undefined, target);
  return true;
}

async function findInterpreters(script: Uri): Promise<string[]> {
  const folder = workspace.getWorkspaceFolder(script)?.uri.fsPath;
  const own = folder === undefined ? [] : ['.venv', 'venv'].map((name) => join(folder, name, ENVIRONMENT_PYTHON));
  const found = await Promise.all(
    [...own, 'python3', 'python'].map((name) => which(name, { all: true, nothrow: true })),
  );
  const api = extensions.getExtension(PVSC_EXTENSION_ID) && (await PythonExtension.api().catch(() => undefined));
  const known = api?.environments.known.map(({ executable }) => executable.uri?.fsPath) ?? [];
  return [...new Set([...found.flat(), ...known])].filter((path) => typeof path === 'string');
}
