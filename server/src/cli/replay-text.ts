import colours from 'picocolors';
import { explainValue } from '../replay/explain';
import { isClean, type Measurement, type Replay, type Trial, Verdict } from '../replay/result';
import { counted, formatCount } from '../text/count';
import { positionsIn } from '../text/lines';
import { formatDuration } from '../time/duration';
import { formatInstant } from '../time/format-instant';
import { printable } from './formats/terminal';

export function replayAsText(path: string, text: string, replay: Replay): string {
  const { current, recommended, alarm, notes, measurement, maxGap } = replay;
  const gapNote = maxGap
    ? [`The recommendation takes in the export's longest gap: max-gap = "${formatDuration(maxGap)}".`]
    : [];
  const paragraphs = [
    [printable(heading(path, replay))],
    describeTrial(recommended === current ? 'Current offsets, as recommended' : 'Current offsets', current),
    recommended && recommended !== current ? describeTrial('Recommended offsets', recommended) : [],
    measurement ? describeMeasurement(text, measurement) : [],
    [...gapNote, ...notes].map((note) => printable(`Note: ${note}`)),
    alarm ? [colours.bold(colours.red(alarm))] : [],
  ];
  return `${paragraphs.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}

function heading(path: string, { current: { runs }, isGenerated, python }: Replay): string {
  const count = runs.at(-1)!.number;
  const pages = runs.length > count ? ` in ${formatCount(runs.length)} pages` : '';
  const period = `${formatInstant(runs[0]!.write.from)} to ${formatInstant(runs.at(-1)!.read.to)} UTC`;
  const data = isGenerated ? 'generated data' : 'the export';
  return `${path}: ${counted(count, 'run')}${pages} on ${data}, ${period}, pandas ${python.pandas}`;
}

function describeTrial(title: string, trial: Trial): string[] {
  const { startOffset, holdBack, realtimeOffset } = trial.offsets;
  const offsets = `start offset ${formatDuration(startOffset)}, output hold-back ${formatDuration(holdBack)}, realtime offset ${formatDuration(realtimeOffset)}`;
  const counts = `${formatCount(trial.written)} written, ${formatCount(trial.wrong)} wrong, ${formatCount(trial.missing)} missing`;
  const causes = trial.causes.flatMap(({ count, reason, cure }) => [
    `${counted(count, 'value')}: ${reason}`,
    `  ${cure}`,
  ]);
  return [
    `${colours.bold(title)}: ${offsets}`,
    `  ${(isClean(trial) ? colours.green : colours.red)(counts)}; lag ${formatDuration(trial.lag)}`,
    ...[...describeWorst(trial), ...causes].map((line) => printable(`  ${line}`)),
  ];
}

function describeWorst(trial: Trial): string[] {
  if (!trial.worst) return [];
  const { what, who, seen } = explainValue(trial, trial.worst);
  const { written, truth, verdicts, labels } = trial.series[trial.worst.series]!;
  const { index } = trial.worst;
  const error = Number(Math.abs(written[index]! - truth[index]!).toPrecision(3));
  const lead = verdicts[index] === Verdict.wrong && !labels ? `Worst error ${error}` : 'For example';
  return [`${lead}: ${what}`, `  ${who}`, `  ${seen}`];
}

function describeMeasurement(text: string, { summary, declaration }: Measurement): string[] {
  const positionOf = positionsIn(text);
  const edits = (declaration?.edits ?? []).map(
    (edit) => `  To declare it, at line ${positionOf(edit.start).line}: ${edit.text.trim()}`,
  );
  return [`${colours.bold('Measured')}: ${summary}`, ...edits];
}
