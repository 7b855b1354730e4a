/**
 * Advice is plain text, but for a directive that it quotes in backticks. Any other backtick is the script's own.
 * Gives the text in parts, of which every second one is such a directive.
 */
export function splitAtDirectives(text: string): string[] {
  return text.split(/`(# windowlint:[^`]*)`/);
}
