// Asking for the one fact that a script cannot show: how far apart its rows are.
import { HOW_TO_MEASURE } from '../../advice/conditions';
import { changeFor, type Spacing } from '../../advice/formula';
import { namesOf, type Obstacle } from '../../analysis/result';
import { gapOf, rowMakersOf } from '../../task/gaps';
import { readSettings } from '../../task/read-settings';
import { applyEdits } from '../../text/span';
import { formatDuration } from '../../time/duration';
import { HOUR, MINUTE } from '../../time/units';
import type { Fix, Report, Task } from '../rule';
import { settingFix } from './fixes';

export const USUAL_SPACINGS: Readonly<Record<Spacing, readonly number[]>> = {
  interval: [MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR],
  'max-gap': [10 * MINUTE, HOUR],
};

/** Of the settings that would help, those that the task's mode can have. */
export function spacingsToAsk({ settings: { mode } }: Task, helpful: readonly Spacing[] = []): Spacing[] {
  return helpful.filter((it) => it !== 'interval' || mode === undefined || mode === 'interval');
}

/** Where an export can give the figure that is missing, the message ends by saying how. */
export function measurable(report: Report, isMeasurable: boolean): Report {
  return isMeasurable ? { ...report, message: `${report.message} ${HOW_TO_MEASURE}`, isMeasurable } : report;
}

/** `max-gap` is the likeliest answer, and not just one for a task that turns out to have no interval. */
export function isGapAskedFor(task: Task, helpful: readonly Spacing[] | undefined): boolean {
  return spacingsToAsk(task, helpful)[0] === 'max-gap';
}

/** For one that the outlook has as lacking. Where it names no setting, only the one that was tried is known to help. */
export function helpfulFor({ settings: { mode } }: Task, { settings }: Obstacle): readonly Spacing[] {
  return settings ?? [mode === undefined ? 'interval' : 'max-gap'];
}

/** Whole sentences. */
export function askForSpacing(task: Task, helpful: readonly Spacing[]): string {
  const { mode, interval } = task.settings;
  const asked = spacingsToAsk(task, helpful);
  if (asked.includes('interval') && interval !== undefined)
    return 'The recorded interval counts only with `mode = "interval"`, so record that too.';
  const gap = 'max-gap, the longest time between two readings';
  if (!asked.includes('interval')) {
    const unused =
      mode !== undefined && interval !== undefined ? ' The recorded interval counts only in Interval mode.' : '';
    return `Record ${gap}.${unused}`;
  }
  if (!asked.includes('max-gap')) return 'If the task is in Interval mode, record its interval.';
  return asked[0] === 'interval'
    ? `Record the task's interval. If it is not in Interval mode, record ${gap}.`
    : `Record ${gap}. For a task in Interval mode, record its interval instead.`;
}

/** A whole sentence, where `max-gap` is recorded for other inputs than those that make the rows. */
export function askForOtherGaps({ settings, analysis }: Task, obstacle: Obstacle): string | undefined {
  if (settings.maxGap === undefined || !obstacle.settings?.includes('max-gap')) return undefined;
  const missing = rowMakersOf(settings, namesOf(analysis.inputs)).filter(
    (it) => gapOf(settings.maxGap, it) === undefined,
  );
  return missing.length > 0 ? `Record max-gap for ${missing.join(' and ')} too.` : undefined;
}

/** Each value is left selected, so that another can be typed over it. */
export function spacingFixes(task: Task, helpful: readonly Spacing[] | undefined): (Fix | undefined)[] {
  return spacingsToAsk(task, helpful).flatMap((spacing) => {
    if (spacing === 'interval' && task.settings.interval !== undefined)
      return settingFix(task, 'Record that the task runs in Interval mode', { mode: 'interval' });
    return USUAL_SPACINGS[spacing].map((duration) => {
      const fix = settingFix(task, `Record ${spacingInWords(spacing, duration)}`, changeFor(spacing, duration));
      if (!fix) return undefined;
      const { table } = readSettings(applyEdits(task.text, fix.edits));
      const quoted = table?.entries.get(spacing === 'interval' ? 'interval' : 'maxGap')?.valueSpan;
      return { ...fix, isSpacing: true, blank: quoted && { start: quoted.start + 1, end: quoted.end - 1 } };
    });
  });
}

function spacingInWords(spacing: Spacing, duration: number): string {
  const time = formatDuration(duration);
  return spacing === 'interval'
    ? `Interval mode, with a row every ${time}`
    : `max-gap, at most ${time} between readings`;
}
