import { Command, Option } from 'commander';
import { checkPaths } from './check-paths';
import { addCiOptions, type CiOptions, onlyWhatFails, withBaseline } from './ci-options';
import { parseArguments } from './command';
import { exitCodeOf } from './file-outcome';
import { formatCsv } from './formats/report/csv';
import { formatPage } from './formats/report/page';
import { formatTable } from './formats/report/table';
import { describeFailures, hasColour } from './formats/terminal';
import { stderr, stdout } from './output';
import { EXIT } from './run-command';

const FORMATS = { table: formatTable, csv: formatCsv, html: formatPage };

interface Options extends CiOptions {
  readonly format: keyof typeof FORMATS;
}

const EXAMPLES = `
Examples:
  windowlint report tasks                       one line for each task, worst first
  windowlint report --format csv > tasks.csv    the same for a spreadsheet, with the reasons
  windowlint report --format html > site.html   a page of what to do, to send to a manager

Exit codes: 0 nothing is wrong; 1 a task has a warning or an error; 2 a file could not be checked.`;

export async function runReport(argv: readonly string[]): Promise<number> {
  const command = new Command('windowlint report')
    .description('Lists each task with its status, its recorded and recommended offsets and its lag, worst first.')
    .argument('[path...]', 'scripts or folders (default: this folder)')
    .addOption(new Option('--format <format>', 'how to print the list').choices(Object.keys(FORMATS)).default('table'))
    .addHelpText('after', EXAMPLES);
  const exitCode = parseArguments(addCiOptions(command), argv);
  if (exitCode !== undefined) return exitCode;

  const options = command.opts<Options>();
  if (options.quiet && options.format === 'html') {
    stderr.write('windowlint: The page counts every task, so it takes no --quiet.\n');
    return EXIT.failure;
  }
  const outcome = await withBaseline(options, () => checkPaths(command.args.length > 0 ? command.args : ['.'], {}));
  if (!outcome) return EXIT.failure;
  const shown = options.quiet ? onlyWhatFails(outcome) : outcome;
  stderr.write(describeFailures(outcome));
  const isSilent = options.quiet && options.format === 'table' && shown.tasks.length === 0;
  if (!isSilent) stdout.write(await FORMATS[options.format](shown, { colour: hasColour(stdout) }));
  return exitCodeOf(outcome);
}
