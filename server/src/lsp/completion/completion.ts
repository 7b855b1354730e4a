import {
  type CompletionItem,
  CompletionItemKind,
  InsertTextFormat,
  type Position,
  type Range,
} from 'vscode-languageserver';
import { lineAt } from '../../text/lines';
import type { Client } from '../client';
import { markupOf } from '../markup';
import type { CheckedDocument } from '../open-scripts';
import { rangeOf } from '../positions';
import { suggestBlock } from './block';
import { suggestInDirective } from './directives';
import { suggestInSettings } from './settings';
import type { Suggestion } from './suggestion';

/** Editors do not suggest by themselves inside a comment. */
export const TRIGGER_CHARACTERS = [' ', '"', "'", '[', '/'];

const KINDS: Readonly<Record<Suggestion['kind'], CompletionItemKind>> = {
  key: CompletionItemKind.Property,
  value: CompletionItemKind.EnumMember,
  block: CompletionItemKind.Snippet,
};

/** No setting or directive is this long, and the patterns that read a line need not be quick on one that is. */
const MAX_LINE_LENGTH = 1000;

export function completions(
  { document, result }: CheckedDocument,
  position: Position,
  client: Client,
): CompletionItem[] | null {
  const offset = document.offsetAt(position);
  const text = document.getText();
  const line = lineAt(text, offset);
  if (line.end - line.start > MAX_LINE_LENGTH) return null;
  const cursor = { offset, before: text.slice(line.start, offset), after: text.slice(offset, line.end) };
  // A block is what makes a new file a task, so that alone is offered in any Python.
  const found =
    suggestBlock(text, cursor) ??
    (result.kind === 'task' ? (suggestInDirective(cursor) ?? suggestInSettings(result, cursor)) : undefined);
  if (found === undefined) return null;
  const range = rangeOf(document, { start: offset - found.replaces.before, end: offset + found.replaces.after });
  return found.items.map((suggestion, rank) => itemOf(suggestion, rank, range, client));
}

function itemOf(
  { kind, label, text, snippet, detail, doc }: Suggestion,
  rank: number,
  range: Range,
  client: Client,
): CompletionItem {
  const useSnippet = client.takesSnippets && snippet !== undefined;
  return {
    label,
    kind: KINDS[kind],
    detail,
    documentation: doc === undefined ? undefined : markupOf(doc, client.completionFormats),
    sortText: String(rank).padStart(3, '0'),
    filterText: kind === 'key' ? label : (text ?? label),
    insertTextFormat: useSnippet ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
    textEdit: { range, newText: useSnippet ? snippet : (text ?? label) },
  };
}
