/**
 * Advice is plain text, but for code that stands between spaces in backticks. Any other backtick is the script's own.
 * Gives the text in parts, of which every second one is such code.
 */
export function splitAtCode(text: string): string[] {
  return text.split(/(?<= )`([^`]+)`(?=[ ,.]|$)/);
}
