import { formatCount } from '../text/count';

/** Users' text inside a message: short, on one line, and with no control character left to act on a terminal. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text).replace(/\p{Cc}/gu, '\ufffd');
}

export function listNames(names: readonly string[]): string {
  const shown = names.slice(0, 8).map(quote).join(', ');
  return names.length > 8 ? `${shown} and ${formatCount(names.length - 8)} more` : shown;
}
