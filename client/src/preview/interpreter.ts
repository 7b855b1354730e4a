import { PVSC_EXTENSION_ID, PythonExtension } from '@vscode/python-extension';
import { extensions, type LogOutputChannel, type Uri, workspace } from 'vscode';
import { expandInterpreter } from './interpreter-path';

/** The setting, else the Python extension's choice. With neither, the replay looks on PATH. */
export async function chooseInterpreter(script: Uri, log: LogOutputChannel): Promise<string | undefined> {
  const setting = workspace.getConfiguration('windowlint', script).get<string>('python')?.trim();
  if (setting) {
    const folder = workspace.getWorkspaceFolder(script) ?? workspace.workspaceFolders?.[0];
    return expandInterpreter(setting, folder?.uri.fsPath);
  }
  if (!extensions.getExtension(PVSC_EXTENSION_ID)) return undefined;
  try {
    const { environments } = await PythonExtension.api();
    const environment = await environments.resolveEnvironment(environments.getActiveEnvironmentPath(script));
    return environment?.executable.uri?.fsPath;
  } catch (error) {
    log.warn('The Python extension did not name an interpreter.', error);
    return undefined;
  }
}
