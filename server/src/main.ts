// The entry of the one server bundle. Each command is loaded on demand, so that none pays for another's start-up.

/** Gives the exit code, or nothing for a command that stays alive. */
async function run([command, ...argv]: string[]): Promise<number | void> {
  const wantsHelp = argv.includes('--help') || argv.includes('-h');
  if (command === 'server' && !wantsHelp) return (await import('./lsp/start')).startServer();
  if (command === 'preview-worker') return (await import('./preview/worker')).startPreviewWorker();

  process.stdout.on('error', stopOnClosedPipe);
  switch (command) {
    case 'check':
      return (await import('./cli/check')).runCheck(argv);
    case 'report':
      return (await import('./cli/report')).runReport(argv);
    case 'align':
      return (await import('./cli/align')).runAlign(argv);
    case 'replay':
      return (await import('./cli/replay')).runReplay(argv);
    case 'help':
      return run([...argv.slice(0, 1).filter((name) => name !== 'help'), '--help']);
    default:
      return (await import('./cli/usage')).runUsage(command === undefined ? [] : [command, ...argv]);
  }
}

/** A reader such as `head` may leave early. That is no fault, but a full disk is. */
function stopOnClosedPipe(error: NodeJS.ErrnoException): void {
  if (error.code === 'EPIPE') process.exit();
  process.stderr.write(`windowlint: cannot write the output: ${error.message}\n`);
  process.exit(2);
}

run(process.argv.slice(2)).then(
  (exitCode) => {
    if (exitCode !== undefined) process.exitCode = exitCode;
  },
  (error: unknown) => {
    process.stderr.write(`windowlint: internal error: ${error instanceof Error ? error.message : String(error)}\n`);
    process.exitCode = 2;
  },
);
