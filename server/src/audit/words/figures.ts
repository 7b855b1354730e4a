// Numbers and times as an audit prints them.
import { DateTime } from 'luxon';
import { formatCount } from '../../text/count';

const DIGITS = 5;
const MOST_DECIMALS = 9;

/** With as many decimals as suit `scale`, so that a column lines up. */
export function formatAmount(value: number, scale = value, digits = DIGITS): string {
  const size = Math.abs(scale) || 1;
  if (Math.abs(value) >= 1e15 || size < 10 ** -MOST_DECIMALS) return value.toExponential(digits - 1);
  const decimals = Math.min(Math.max(digits - 1 - Math.floor(Math.log10(size)), 0), MOST_DECIMALS);
  const [whole, fraction] = Math.abs(value).toFixed(decimals).split('.');
  const text = formatCount(Number(whole)) + (fraction ? `.${fraction}` : '');
  return value < 0 && /[1-9]/.test(text) ? `-${text}` : text;
}

/** With the same decimals for all, and enough of them to tell the first two apart. NaN is no value. */
export function formatColumn(values: readonly number[]): string[] {
  const scale = Math.max(...values.map((value) => Math.abs(value) || 0));
  const format = (digits: number): string[] =>
    values.map((value) => (Number.isNaN(value) ? 'none' : formatAmount(value, scale, digits)));
  let digits = DIGITS;
  while (digits < 15 && new Set(format(digits).slice(0, 2)).size === 1) digits++;
  return format(digits);
}

export function formatSigned(value: number, scale = value): string {
  const text = formatAmount(value, scale);
  if (!/[1-9]/.test(text)) return '0';
  return value > 0 ? `+${text}` : text;
}

/** What was written, as a share above or below the true amount. Empty where that amount is 0. */
export function formatShare(written: number, truth: number): string {
  const share = (100 * (written - truth)) / Math.abs(truth);
  if (!Number.isFinite(share)) return '';
  if (Math.abs(share) < 0.005) return '0%';
  return `${share > 0 ? '+' : ''}${formatAmount(share, Math.max(Math.abs(share), 1), 3)}%`;
}

export function formatLocal(time: number, zone: string, format?: string): string {
  const local = DateTime.fromMillis(time, { zone, locale: 'en-US' });
  return local.toFormat(format ?? (local.second === 0 ? 'yyyy-MM-dd HH:mm' : 'yyyy-MM-dd HH:mm:ss'));
}
