export const EXIT = { clean: 0, findings: 1, failure: 2 } as const;

/** The command gives its exit code, or nothing if it stays alive. Whatever goes wrong, the user sees no stack. */
export function runCommand(command: () => Promise<number | void>): void {
  process.stdout.on('error', stopOnClosedPipe);
  // There is nowhere left to tell of this fault, and it must not change the exit code.
  process.stderr.on('error', () => {});
  command().then(
    (exitCode) => {
      if (exitCode !== undefined) process.exitCode = exitCode;
    },
    (error: unknown) => {
      process.stderr.write(`windowlint: internal error: ${error instanceof Error ? error.message : String(error)}\n`);
      process.exitCode = EXIT.failure;
    },
  );
}

/** A reader such as `head` may leave early. That is no fault, but a full disk is. */
function stopOnClosedPipe(error: NodeJS.ErrnoException): void {
  if (error.code === 'EPIPE') process.exit();
  process.stderr.write(`windowlint: cannot write the output: ${error.message}\n`);
  process.exit(EXIT.failure);
}
