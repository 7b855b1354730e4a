import { describeFileError } from '../files/file-error';
import { type Output, stderr, stdout } from './output';

export const EXIT = { clean: 0, findings: 1, failure: 2 } as const;

/** The command gives its exit code, or nothing if it stays alive. Whatever goes wrong, the user sees no stack. */
export async function runCommand(command: () => Promise<number | void>): Promise<void> {
  try {
    process.exitCode = (await command()) ?? undefined;
  } catch (error) {
    stderr.write(`windowlint: internal error: ${error instanceof Error ? error.message : String(error)}\n`);
    process.exitCode = EXIT.failure;
  }
  if (await isCutShort(stdout)) {
    stderr.write(`windowlint: The output is cut short: ${describeFileError(stdout.fault)}.\n`);
    process.exitCode = EXIT.failure;
  }
  if (await isCutShort(stderr)) process.exitCode = EXIT.failure;
}

/** A reader such as `head` may leave early. That is no fault, but a full disk is. */
async function isCutShort(output: Output): Promise<boolean> {
  return !(await output.isWhole()) && output.fault?.code !== 'EPIPE';
}
