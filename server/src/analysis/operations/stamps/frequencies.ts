import {
  modernSpelling,
  needsPandas22,
  olderSpelling,
  parseFrequency,
  parsePeriod,
  type Frequency,
} from '../../../time/frequency';
import { parseTimedelta } from '../../../time/timedelta';
import { DAY } from '../../../time/units';
import { lengthOf } from '../../domain/fold';
import { textOf } from '../../domain/plain';
import type { Timeline } from '../../domain/timeline';
import {
  dropped,
  misspelt,
  monthsForMinutes,
  newSince22,
  notAFrequency,
  notFixed,
  onOldPandas,
  type Complaint,
} from '../../explain/spelling-advice';
import { NotUnderstood, type Call } from '../../machine/call';
import { describe } from '../../machine/describe';
import type { Value } from '../../machine/values';

type KnownFrequency = Exclude<Frequency, { kind: 'custom' }>;

/** A frequency given as a string, a duration or an offset. It reports the spellings that pandas refuses. */
export function readFrequency(call: Call, value: Value, name: string): KnownFrequency {
  const frequency = frequencyOf(call, value, name);
  checkSpelling(call, textOf(value));
  return known(call, value, frequency);
}

/** A frequency where pandas takes only a fixed length, as `rolling` and `floor` do. */
export function readFixedLength(call: Call, value: Value, name: 'window' | 'frequency'): number {
  const frequency = known(call, value, frequencyOf(call, value, name));
  if (frequency.kind !== 'fixed') return invalid(call, notFixed(call, value, frequency, name === 'window'));
  checkSpelling(call, textOf(value));
  return frequency.length;
}

/** A period has spellings of its own: `M` on every version, and never `ME` or `MS`. It is given by its start. */
export function readPeriod(call: Call, value: Value, name: string): KnownFrequency {
  const text = textOf(value);
  const period = text === undefined ? undefined : parsePeriod(text);
  if (text === undefined || period === undefined) return readFrequency(call, value, name);
  if (!period.isPeriod) {
    const spelling = onOldPandas(call) ? olderSpelling(period.spelling) : period.spelling;
    invalid(call, misspelt(call, text, spelling, `in ${call.name}()`));
  }
  checkVersion(call, text, period.spelling === text.replaceAll(' ', '') ? undefined : period.spelling);
  if (call.context.settings.pandas === undefined && period.isPeriod && text === period.spelling && needsPandas22(text))
    call.context.report({ ...newSince22(text), span: call.site.span });
  return period.start;
}

/** A length given as `pandas.Timedelta` takes it. */
export function readDuration(call: Call, value: Value, name: string): number {
  const text = textOf(value);
  if (text === undefined) {
    return (
      (value.kind === 'duration' || value.kind === 'offset' ? lengthOf(value) : undefined) ?? call.unreadable(name)
    );
  }
  const spelling = text.replaceAll(/(\d\s*)T(?![A-Za-z])/g, '$1min').replaceAll(/(\d\s*)L(?![A-Za-z])/g, '$1ms');
  if (spelling !== text) checkVersion(call, text, spelling);
  return parseTimedelta(text) ?? call.refuse(`${describe(value)} cannot be read as a duration.`);
}

export function optionalDuration(call: Call, name: string): number | undefined {
  const value = call.value(name);
  return value && readDuration(call, value, name);
}

/** The frequency of new stamps for these rows. pandas has other rules for periods. */
export function readNewFrequency(call: Call, value: Value, { held, zone }: Timeline): KnownFrequency {
  if (held?.isPeriod) call.refuse(`windowlint cannot follow ${call.name}() of periods.`, 'Call to_timestamp() first.');
  if (value.kind === 'duration' && value.length % DAY === 0 && zone?.clockChange && call.context.versions.includes(2))
    call.refuse(
      'pandas 2 takes this Timedelta for local days, and pandas 3 for 24 hours each.',
      'Give the frequency as text, in days or in hours.',
    );
  return readFrequency(call, value, 'frequency');
}

function frequencyOf(call: Call, value: Value, name: string): Frequency {
  if (value.kind === 'duration') return { kind: 'fixed', length: value.length, inDays: false };
  if (value.kind === 'offset') return value.frequency;
  const text = textOf(value) ?? call.unreadable(name);
  // Nobody who writes `5m` means five months, so any number here would be the wrong one.
  if (/^\s*\d*\s*m\s*$/.test(text)) invalid(call, monthsForMinutes(call, text));
  return parseFrequency(text, 3) ?? parseFrequency(text, 2) ?? invalid(call, notAFrequency(call, text));
}

function known(call: Call, value: Value, frequency: Frequency): KnownFrequency {
  if (frequency.kind === 'custom') return call.refuse(`windowlint cannot follow the calendar of ${describe(value)}.`);
  if (frequency.kind === 'fixed' && !Number.isSafeInteger(frequency.length)) {
    return call.refuse(
      `${describe(value)} is not a whole number of milliseconds, which is as fine as windowlint counts.`,
    );
  }
  return frequency;
}

function checkSpelling(call: Call, text: string | undefined): void {
  if (text !== undefined) checkVersion(call, text, parseFrequency(text, 3) ? undefined : modernSpelling(text));
}

/** `modern` is what pandas 3 wants in its place, if it refuses the text. */
function checkVersion(call: Call, text: string, modern: string | undefined): void {
  const { context, site } = call;
  const onOld = onOldPandas(call);
  if (onOld && needsPandas22(text)) invalid(call, misspelt(call, text, olderSpelling(text), onOld));
  if (modern === undefined || !context.versions.includes(3)) return;
  if (!context.versions.includes(2)) invalid(call, misspelt(call, text, modern, 'on pandas 3'));
  context.report({ ...dropped(call, text, modern), span: site.span });
}

function invalid({ context, site: { span } }: Call, complaint: Complaint): never {
  context.report({ ...complaint, span });
  throw new NotUnderstood({
    kind: 'unknown',
    cause: 'invalid-frequency',
    span,
    reason: complaint.message,
    advice: 'Correct the frequency.',
  });
}
