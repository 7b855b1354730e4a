// Reasons not to trust a measurement. Each is whole sentences.
import { unvaried } from '../data/find-thresholds';
import type { Offsets } from '../result';
import { tryTroubles } from '../runs/trouble-trials';
import type { ReportProgress, Simulation } from '../simulation';
import { describeUnvaried } from '../words/notes';

/** Code that the data never exercised can hide any reach. */
export async function doubtAboutData({ fit, runner, feed, judge }: Simulation): Promise<string | undefined> {
  const survey = fit?.survey ?? (await runner.survey(feed.all));
  if (!survey.tests) return 'Its comparisons could not be watched, so some branch may never have run.';
  const [test] = unvaried(survey);
  if (test) return `${describeUnvaried(test)} Give an export in which it goes both ways.`;
  const flat = judge.truth.find(({ values }) => values.every((value) => value === values[0]));
  return flat && `${flat.name} never changed. Give an export in which it does.`;
}

/** A declaration makes the task read "fine", so the offsets have to hold in trouble too. */
export async function doubtFromTrouble(
  simulation: Simulation,
  offsets: Offsets,
  report: ReportProgress,
): Promise<string | undefined> {
  if (!simulation.fit) return undefined;
  const spells = await tryTroubles(simulation, simulation.fit, offsets, report);
  // A held channel and pandas' sums say nothing of the script's own window.
  const failed = spells.filter(({ causes }) => causes.some(({ cause }) => cause === 'history' || cause === 'future'));
  if (failed.length === 0) return undefined;
  const labels = failed.map(({ label }) => label).join('; ');
  return `But they fail in trouble (${labels}), so the plant decides what is needed. Measure on an export that holds its worst spells.`;
}
