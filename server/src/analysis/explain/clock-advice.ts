// Rounding or binning a local time, or giving a time a zone, raises where the result is a time that the clocks skip or repeat.
import { gridOf, type Grid } from '../../time/grid';
import { DAY, MINUTE } from '../../time/units';
import { meetsClockChange, type Zone } from '../../time/zone';
import type { Call } from '../machine/call';
import { AT_CLOCK_CHANGES, spellLength } from './bin-advice';
import { rewrite, setKeyword } from './rewrites';

export function reportRoundingAtClockChange(call: Call, zone: Zone, length: number): void {
  // Bins no longer than the change can be drawn in UTC, and a floor of them never lands in the skipped hour.
  const isShort = zone.clockChange % length === 0;
  const { keywords, name } = call;
  const isHandled = keywords.has('ambiguous') && (keywords.has('nonexistent') || (isShort && name === 'floor'));
  if (isHandled || !meetsClockChange(zone, gridOf(length, 0))) return;

  const rounding = `${name === 'normalize' ? 'floor' : name}('${spellLength(length)}'`;
  const inUtc = isShort && zone.offset % length === 0;
  const code = inUtc
    ? `tz_convert('UTC').${rounding}).tz_convert('${zone.name}')`
    : `${rounding}, ${AT_CLOCK_CHANGES})`;
  const message = `${call.label()} stops with an error when the clocks change in ${zone.name}, because it gives a time that is skipped or happens twice. Write \`${code}\`.`;
  const rewrites =
    isShort || name !== 'floor' || keywords.has('ambiguous') || keywords.has('nonexistent')
      ? []
      : rewrite(
          'Say what happens when the clocks change (one bin is then longer or shorter)',
          setKeyword(call, 'ambiguous', 'True'),
          setKeyword(call, 'nonexistent', "'shift_forward'"),
        );
  call.context.report({
    rule: 'clock-change-error',
    span: call.site.span,
    message,
    recipes: [length < DAY ? 'Shift mean' : 'Local day'],
    rewrites: () => rewrites,
  });
}

/** `times` holds all the naive times that are given the zone, where that is known. */
export function reportLocalizingAtClockChange(
  call: Call,
  zone: Zone,
  times: Grid | undefined,
  areLocal: boolean,
): void {
  const { keywords } = call;
  // A time that came from the zone was not skipped there.
  const isHandled = keywords.has('ambiguous') && (areLocal || keywords.has('nonexistent'));
  if (isHandled || !meetsClockChange(zone, times ?? gridOf(MINUTE, 0))) return;
  const cure = areLocal
    ? `Give it \`${AT_CLOCK_CHANGES}\`, or keep the zone on the timestamps.`
    : `Stream's timestamps are in UTC, so for local time write \`tz_localize('UTC').tz_convert('${zone.name}')\`.`;
  const message = `${call.label()} stops with an error when the clocks change in ${zone.name}, on a time that is skipped or happens twice. ${cure}`;
  call.context.report({ rule: 'clock-change-error', span: call.site.span, message, rewrites: () => [] });
}

/** pandas looks for the start of the first and last day that it is given, which the clocks may skip or repeat. */
export function reportBinningAtClockChange(call: Call, zone: Zone, dayStart: number): void {
  if (!meetsClockChange(zone, gridOf(DAY, dayStart))) return;
  const message = `${call.label()} can stop with an error when the clocks change in ${zone.name}, because the time at which its day starts is skipped or happens twice. For bins longer than an hour, take the zone off first, and put it back afterwards with \`${AT_CLOCK_CHANGES}\`. For an hour or less, resample in UTC and convert to local time afterwards.`;
  call.context.report({ rule: 'clock-change-error', span: call.site.span, message, rewrites: () => [] });
}
