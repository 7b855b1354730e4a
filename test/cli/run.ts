import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { rmSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import { type Files, temporaryFolder } from '../support/folders';
import { WINDOWLINT } from '../support/toolchain';

/** A folder that lasts for one test. */
export function project(files: Files = {}) {
  const folder = temporaryFolder(files);
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function windowlint(cwd: string, args: string[], options: SpawnSyncOptions = {}) {
  const env = { PATH: process.env.PATH, XDG_CONFIG_HOME: `${cwd}/.config`, ...options.env };
  const { status, stdout, stderr } = spawnSync(process.execPath, [WINDOWLINT, ...args], {
    cwd,
    maxBuffer: Infinity,
    ...options,
    env,
    encoding: 'utf8',
  });
  return { status, stdout, stderr };
}

export function checkJson(cwd: string, ...args: string[]) {
  return JSON.parse(windowlint(cwd, ['check', '--format', 'json', ...args]).stdout);
}
