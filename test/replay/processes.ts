import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** One line of Python that starts a child, and writes both ids to `pids` in the script's folder. */
export const START_CHILD =
  "import os, pathlib, subprocess, sys; pathlib.Path('pids').write_text(f\"{os.getpid()} {subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)']).pid}\")";

export function recordedIds(folder): string[] {
  const path = join(folder, 'pids');
  return existsSync(path) ? readFileSync(path, 'utf8').split(' ').filter(Boolean) : [];
}

/** A zombie has ended, and only waits to be reaped. */
export function stillRunning(folder): string[] {
  const ids = recordedIds(folder);
  if (ids.length === 0) throw new Error('The script never started.');
  return ids.filter((id) => {
    const { stdout, error } = spawnSync('ps', ['-o', 'stat=', '-p', id], { encoding: 'utf8' });
    if (error) throw error;
    return /^\s*[^Z\s]/.test(stdout);
  });
}
