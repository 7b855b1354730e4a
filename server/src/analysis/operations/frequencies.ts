import { ParseNodeType, spanOf } from '../../syntax/tree';
import { modernSpelling, parseFrequency, spellFrequency, type Frequency } from '../../time/frequency';
import { parseTimedelta } from '../../time/timedelta';
import { DAY } from '../../time/units';
import { lengthOf } from '../domain/fold';
import { NotUnderstood, type Call } from '../machine/call';
import { describe } from '../machine/describe';
import { constant, textOf, type Value } from '../machine/values';
import type { FrequencyProblem, Rewrite } from '../result';

/** A frequency given as a string, a duration or an offset. It reports the spellings that pandas refuses. */
export function readFrequency(call: Call, value: Value, name: string): Exclude<Frequency, { kind: 'custom' }> {
  const text = textOf(value);
  let frequency: Frequency;
  if (text !== undefined) frequency = frequencySpelled(call, text);
  else if (value.kind === 'duration') frequency = { kind: 'fixed', length: value.length, inDays: false };
  else if (value.kind === 'offset') frequency = value.frequency;
  else return call.unreadable(name);

  if (frequency.kind === 'custom') return call.refuse(`The calendar of ${describe(value)} is not modelled.`);
  if (frequency.kind === 'fixed' && !Number.isSafeInteger(frequency.length)) {
    return call.refuse(
      `${describe(value)} is not a whole number of milliseconds, which is as fine as windowlint counts.`,
    );
  }
  return frequency;
}

/** A frequency where pandas takes only a fixed length, as `rolling` and `floor` do. */
export function readFixedLength(call: Call, value: Value, name: string): number {
  const frequency = readFrequency(call, value, name);
  if (frequency.kind === 'fixed') return frequency.length;
  const days = `'${frequency.count * Math.round(frequency.unit.longest / DAY)}D'`;
  const message = `${call.name}() takes only a fixed length, so pandas raises on ${describe(value)}.`;
  return invalid(call, message, respell(call, textOf(value), days.slice(1, -1), `Use ${days}`));
}

/** A length given as `pandas.Timedelta` takes it. */
export function readDuration(call: Call, value: Value, name: string): number {
  const text = textOf(value);
  if (text === undefined) {
    return (
      (value.kind === 'duration' || value.kind === 'offset' ? lengthOf(value) : undefined) ?? call.unreadable(name)
    );
  }
  if (/\d\s*[TL]\b/.test(text)) reportRemoved(call, text, text.replace(/T\b/, 'min').replace(/L\b/, 'ms'));
  return parseTimedelta(text) ?? call.refuse(`${describe(value)} cannot be read as a duration.`);
}

export function optionalDuration(call: Call, position: number, name: string): number | undefined {
  const value = call.value(position, name);
  return value && readDuration(call, value, name);
}

function frequencySpelled(call: Call, text: string): Frequency {
  const modern = parseFrequency(text, 3);
  if (modern) return modern;
  const quoted = describe(constant(text));
  const old = parseFrequency(text, 2);
  if (old === undefined) {
    const meant = guessSpelling(text);
    const hint = meant === undefined ? '' : ` Did you mean '${meant}'?`;
    const rewrites = meant === undefined ? [] : respell(call, text, meant, `Use '${meant}'`);
    return invalid(call, `${quoted} is not a pandas frequency, so ${call.name}() raises.${hint}`, rewrites);
  }
  if (!/^\s*\d*\s*m\s*$/.test(text)) {
    reportRemoved(call, text, modernSpelling(text));
    return old;
  }
  // Nobody who writes `5m` means five months, so any number here would be the wrong one.
  const minutes = text.trim().replace(/m$/, 'min');
  const message = `${quoted} means months on pandas 2 and raises on pandas 3. Minutes are '${minutes}'.`;
  const rewrites = respell(call, text, minutes, `Use '${minutes}' (minutes, not months)`);
  return invalid(
    call,
    message,
    rewrites,
    call.context.settings.pandas === 3 ? 'invalid-frequency' : 'version-dependent-window',
  );
}

function reportRemoved(call: Call, text: string, spelling: string): void {
  const { pandas } = call.context.settings;
  if (pandas === 2) return;
  const rewrites = respell(call, text, spelling, `Use '${spelling}'`);
  const quoted = describe(constant(text));
  if (pandas === 3) invalid(call, `${quoted} raises on pandas 3, which spells it '${spelling}'.`, rewrites);
  const message = `${quoted} works on pandas 2 but raises on pandas 3. Both take '${spelling}'.`;
  call.context.report({ rule: 'version-dependent-window', span: call.site.span, message, rewrites });
}

function guessSpelling(text: string): string | undefined {
  const length = parseTimedelta(text) ?? parseTimedelta(text.replace(/s$/i, ''));
  return length === undefined || length < 1 ? undefined : spellFrequency(length);
}

export function invalid(
  call: Call,
  message: string,
  rewrites: readonly Rewrite[],
  rule: FrequencyProblem['rule'] = 'invalid-frequency',
): never {
  const { span } = call.site;
  call.context.report({ rule, span, message, rewrites });
  throw new NotUnderstood({
    kind: 'unknown',
    cause: 'invalid-frequency',
    span,
    reason: message,
    advice: 'Correct the frequency.',
  });
}

/** Offered only where the frequency is a literal in the call itself. */
function respell({ site, context }: Call, text: string | undefined, spelling: string, title: string): Rewrite[] {
  for (const {
    d: { valueExpr },
  } of site.node?.d.args ?? []) {
    const { start, end } = spanOf(valueExpr);
    if (valueExpr.nodeType === ParseNodeType.StringList && context.text.slice(start + 1, end - 1) === text) {
      return [{ title, edits: [{ start: start + 1, end: end - 1, text: spelling }] }];
    }
  }
  return [];
}
