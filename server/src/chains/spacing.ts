// How far apart a task's written values are, and what that means for the tasks that read them.
import { advise } from '../advice/advise';
import { analyse } from '../analysis/analyse';
import { type Analysis, isFiniteNeed, SIDES } from '../analysis/result';
import type { Task } from '../rules/rule';
import { parseScript } from '../syntax/parse';
import type { TaskRecord } from '../task/read-settings';
import type { TaskSettings } from '../task/settings';
import { type Feed, type Spacing, spacingOf, type Upstream } from './upstream';

/**
 * The longest gap in an output is the history that `shift()` would need on it. So the script is analysed with that
 * step added, once on all the rows and once on those that are not blank.
 */
export function spacingOfOutput(task: Task, output: string): Spacing | undefined {
  const { text, settings, analysis, advice, directives } = task;
  if (advice.singleRow !== undefined) {
    return settings.mode === 'interval' && settings.interval ? { gap: settings.interval, mayBeBlank: true } : undefined;
  }
  if (!analysis.outputs.some(({ name }) => name === output)) return undefined;
  const feeds = [...task.spacedBy, ...spacingFeeds(settings, analysis, task.upstream)];
  const onRows = `${text}\n_rows = ${output}.shift()\n`;
  const onValues = `${onRows}_values = ${output}.dropna().shift()\n`;
  const probe = { ...withGapOf(feeds, settings), outputs: ['_values'] };
  const probed = analyse(parseScript(onValues), probe, directives.declarations);
  const gapAt = (from: number, to: number): number | undefined => {
    const shifts = probed.windows().filter(({ step }) => from <= step.span.start && step.span.end < to);
    const need = shifts.at(-1)?.own.history;
    return need && isFiniteNeed(need) && need.duration > 0 ? need.duration : undefined;
  };
  const gap = gapAt(text.length, onRows.length);
  if (gap === undefined) return undefined;
  const mayBeBlank =
    gapAt(onRows.length, onValues.length) !== gap ||
    probed.conditions.length > 0 ||
    feeds.some((feed) => spacingOf(feed)?.mayBeBlank);
  return { gap, mayBeBlank };
}

/** `alone` is the analysis with the settings as they are recorded. */
export function withUpstreamSpacing(
  { settings, unreadable }: TaskRecord,
  alone: Analysis,
  upstream: Upstream,
): { settings: TaskSettings; spacedBy: readonly Feed[] } {
  const feeds = unreadable.has('maxGap') ? [] : spacingFeeds(settings, alone, upstream);
  const spacedBy = feeds.length > 0 && (settings.maxGap !== undefined || needsGap(alone, settings)) ? feeds : [];
  return { settings: withGapOf(spacedBy, settings), spacedBy };
}

/** A task needs no `max-gap` if others write all its inputs, and one that is shorter than their spacing cannot be true. */
function spacingFeeds({ maxGap }: TaskSettings, { inputs }: Analysis, { feeds }: Upstream): Feed[] {
  const wider = feeds.filter((feed) => (spacingOf(feed)?.gap ?? 0) > (maxGap ?? 0));
  if (maxGap !== undefined) return wider;
  const areAll = wider.length === feeds.length && inputs.every(({ name }) => feeds.some(({ input }) => input === name));
  return areAll ? wider : [];
}

function withGapOf(feeds: readonly Feed[], settings: TaskSettings): TaskSettings {
  const maxGap = feeds.reduce((longest, feed) => Math.max(longest, spacingOf(feed)?.gap ?? 0), 0);
  return maxGap > 0 ? { ...settings, maxGap } : settings;
}

function needsGap(analysis: Analysis, settings: TaskSettings): boolean {
  const obstacles = SIDES.map((side) => analysis.needs[side]).flatMap((it) => (isFiniteNeed(it) ? [] : it.obstacles));
  return (
    [...obstacles, ...analysis.conditions].some((it) => it.settings?.includes('max-gap')) ||
    advise(analysis, settings).interpolated.length > 0
  );
}
