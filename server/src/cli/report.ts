import { Command, Option } from 'commander';
import { checkPaths } from './check-paths';
import { parseArguments } from './command';
import { exitCodeOf } from './file-outcome';
import { formatCsv, formatTable } from './formats/task-list';
import { describeFailures, hasColour } from './formats/terminal';
import { stderr, stdout } from './output';

const EXAMPLES = `
Examples:
  windowlint report tasks                       one line for each task, worst first
  windowlint report --format csv > tasks.csv    the same for a spreadsheet, with the reasons

Exit codes: 0 nothing is wrong; 1 a task has a warning or an error; 2 a file could not be checked.`;

export async function runReport(argv: readonly string[]): Promise<number> {
  const command = new Command('windowlint report')
    .description('Lists each task with its status, its recorded and recommended offsets and its lag, worst first.')
    .argument('[path...]', 'scripts or folders (default: this folder)')
    .addOption(new Option('--format <format>', 'how to print the list').choices(['table', 'csv']).default('table'))
    .addHelpText('after', EXAMPLES);
  const exitCode = parseArguments(command, argv);
  if (exitCode !== undefined) return exitCode;

  const outcome = await checkPaths(command.args.length > 0 ? command.args : ['.'], {});
  const isCsv = command.opts<{ format: string }>().format === 'csv';
  stderr.write(describeFailures(outcome));
  stdout.write(isCsv ? formatCsv(outcome) : await formatTable(outcome, { colour: hasColour(stdout) }));
  return exitCodeOf(outcome);
}
