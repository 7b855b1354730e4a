// What a reader of a replay's counts must also know.
import { WHY_SINGLE_ROW } from '../advice/advise';
import { listNames } from '../align/quote';
import { isFiniteNeed, type Need } from '../analysis/result';
import { formatDuration } from '../time/duration';
import type { Bench } from './bench';
import { decays, isKnown, lengthOf } from './reach';
import { isClean, type Trial } from './result';
import { lineOf, type ReplayTask } from './task';

/** The recommended offsets are a promise, so a wrong value under them is never just a count. */
export function alarmFor(task: ReplayTask, recommended: Trial): string | undefined {
  // Such a task is cured by a Discrete channel, and no offset claims otherwise.
  const isBeyondOffsets = task.advice.singleRow && recommended.causes.every(({ cause }) => cause === 'held');
  if (isClean(recommended) || isBeyondOffsets) return undefined;
  const { wrong, missing } = recommended;
  const fact = `THE RECOMMENDED OFFSETS ARE NOT SAFE: they gave ${wrong} wrong and ${missing} missing values. Do not rely on them.`;
  return `${fact} ${likeliestFault(task)}`;
}

function likeliestFault(task: ReplayTask): string {
  const { usedDeclarations, needs } = task.analysis;
  const [declaration] = usedDeclarations;
  if (declaration) return `The reach declared on line ${lineOf(task, declaration.span)} may be too short.`;
  if (decays(needs)) {
    return 'A later step, such as a threshold, may magnify what a decaying filter leaves out: lower the tolerance.';
  }
  return 'windowlint has misread this script: measure its offsets, and please report it.';
}

export function notesOn(bench: Bench, current: Trial): string[] {
  const { task, timetable } = bench;
  return [
    onEmptyOutputs(task, current),
    onLuck(task, current),
    onFailedRuns(current),
    onIgnoredHoldBack(task),
    onShortExport(bench),
    onVersion(bench),
    timetable.note,
  ].filter((note) => note !== undefined);
}

function onEmptyOutputs({ analysis }: ReplayTask, { series }: Trial): string | undefined {
  const empty = series.filter(({ times }) => times.length === 0).map(({ name }) => name);
  const absent = analysis.outputs
    .map(({ name }) => name)
    .filter((name) => !series.some(({ output }) => output === name));
  const names = [...empty, ...absent];
  return names.length > 0 ? `Nothing was compared for ${listNames(names)}: no value, or only NaN.` : undefined;
}

function onLuck({ analysis: { needs } }: ReplayTask, current: Trial): string | undefined {
  if (!isClean(current)) return undefined;
  const isShort = (need: Need, offset: number): boolean => isFiniteNeed(need) && offset < need.least;
  if (isShort(needs.history, current.offsets.startOffset) || isShort(needs.future, current.offsets.holdBack)) {
    return "These offsets are shorter than the script's reach. They pass on this data at these run times, and can fail on others.";
  }
  return isKnown(needs) ? undefined : "The script's reach has no known bound, so other data may still fail.";
}

function onFailedRuns({ runs }: Trial): string | undefined {
  const failures = runs.flatMap(({ failure }) => failure ?? []);
  const [first] = failures;
  if (!first) return undefined;
  const where = first.line === undefined ? '' : ` on line ${first.line}`;
  return `${failures.length} of ${runs.length} runs failed and wrote nothing; the first${where}, with ${first.message}`;
}

function onIgnoredHoldBack({ advice: { singleRow }, settings }: ReplayTask): string | undefined {
  return singleRow && settings.holdBack ? `Stream ignores the hold-back here. ${WHY_SINGLE_ROW[singleRow]}` : undefined;
}

function onShortExport({ task, feed: { extent } }: Bench): string | undefined {
  const reach = lengthOf(task.analysis.needs);
  const length = extent.to - 1 - extent.from;
  if (length >= 2 * reach) return undefined;
  return `The export covers only ${formatDuration(length)}, and the script's window is ${formatDuration(reach)}, so this proves little.`;
}

function onVersion({ task, runner: { python } }: Bench): string | undefined {
  const { pandas } = task.settings;
  if (pandas === undefined || python.pandas.startsWith(`${pandas}.`)) return undefined;
  return `The settings say that Stream runs pandas ${pandas}, but this replay ran on ${python.pandas}.`;
}
