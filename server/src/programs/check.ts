// `check` and `report`, and the threads that share their files.
import { isMainThread } from 'node:worker_threads';
import { runCheck } from '../cli/check';
import { helpMainThread } from '../cli/check-threads';
import { runReport } from '../cli/report';
import { runCommand } from '../cli/run-command';

export function run([command, ...argv]: readonly string[]): void {
  if (!isMainThread) helpMainThread();
  else void runCommand(() => (command === 'check' ? runCheck(argv) : runReport(argv)));
}
