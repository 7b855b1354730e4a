import { type MarkupContent, MarkupKind } from 'vscode-languageserver';

/** All the marks that the server's own Markdown uses: an escape, code, bold, a line break and a rule. */
const MARKS = /\\(.)|(`+)( ?)(.+?)\3\2(?!`)|\*\*| +$|^---\n\n/gm;

/** `formats` are those that the editor takes, best first. One that names none takes plain text. */
export function markupOf(markdown: string, formats: readonly MarkupKind[] | undefined): MarkupContent {
  if (formats?.[0] === MarkupKind.Markdown) return { kind: MarkupKind.Markdown, value: markdown };
  return { kind: MarkupKind.PlainText, value: markdown.replaceAll(MARKS, '$1$4') };
}
