// `check` and `report`, and the threads that share their files.
import { isMainThread } from 'node:worker_threads';
import { helpMainThread } from '../cli/check-threads';
import { runCommand } from '../cli/run-command';

export function run([command, ...argv]: readonly string[]): void {
  if (!isMainThread) helpMainThread();
  else if (command === 'check') runCommand(async () => (await import('../cli/check')).runCheck(argv));
  else runCommand(async () => (await import('../cli/report')).runReport(argv));
}
