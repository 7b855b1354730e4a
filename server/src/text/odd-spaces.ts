/** No-break, wide and zero-width spaces, as pasted from a web page or a chat. TOML and Python refuse them. */
const ODD_SPACE = /[\xA0\u2000-\u200B\u202F\u3000]/g;

export const RETYPE_SPACES = 'A no-break or invisible space is in the way. Type the spaces again.';

export function hasOddSpace(text: string): boolean {
  return text.search(ODD_SPACE) >= 0;
}

/** Keeps every offset. */
export function withPlainSpaces(text: string): string {
  return text.replaceAll(ODD_SPACE, ' ');
}
