import { homedir } from 'node:os';
import { resolve } from 'node:path';

/** VS Code expands nothing in a setting. A bare name is left as it is, to be found on PATH. */
export function expandInterpreter(setting: string, workspaceFolder: string | undefined): string {
  const path = setting
    .replace(/^(?:~|\$\{userHome\})(?=[\\/])/, () => homedir())
    .replace('${workspaceFolder}', (variable) => workspaceFolder ?? variable);
  return workspaceFolder !== undefined && /[\\/]/.test(path) ? resolve(workspaceFolder, path) : path;
}
