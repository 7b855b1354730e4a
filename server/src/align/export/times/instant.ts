import { AlignError } from '../../errors';
import { quote } from '../../quote';
import { Clock } from './clock';
import { DateReader } from './dates';
import type { DateOrder } from '../options';
import { StampReader } from './stamps';

/** A time that the user typed, in any form that an export may use and that has only one meaning. */
export function parseInstant(text: string, timeZone?: string, dateOrder?: DateOrder): number {
  const dates = new DateReader(dateOrder);
  const probe = new StampReader(dates);
  const refuse = (fault: string): never => {
    throw new AlignError(`${quote(text)} ${fault}. Write it like 2026-03-17T08:00:00Z.`);
  };
  if (!probe.isStamp(text.trim()) || probe.hasAbbreviation) refuse('is not a time');

  const meanings = (dateOrder ? [dateOrder] : dates.possibleOrders()).map((order) =>
    new StampReader(new DateReader(order)).read(text, 1),
  );
  const [shown = NaN] = meanings;
  if (meanings.some((other) => other !== shown)) refuse('does not show which number is the day');
  if (!Number.isNaN(probe.offset)) return shown - probe.offset;
  if (timeZone === undefined) return shown;

  const clock = new Clock(timeZone);
  if (clock.repeatAfter(shown) > 0) refuse(`occurs twice in ${timeZone}`);
  const time = clock.toUtc(shown);
  return Number.isNaN(time) ? refuse(`does not occur in ${timeZone}`) : time;
}
