/** The line that the cursor is on, cut at the cursor. */
export interface Cursor {
  readonly offset: number;
  readonly before: string;
  readonly after: string;
}

export interface Suggestions {
  /** How many characters they replace on each side of the cursor. */
  readonly replaces: { readonly before: number; readonly after: number };
  /** Best first. */
  readonly items: readonly Suggestion[];
}

export interface Suggestion {
  readonly kind: 'key' | 'value' | 'block';
  readonly label: string;
  /** What is inserted, if not the label. */
  readonly text?: string;
  /** Takes the place of `text` in an editor that has snippets. */
  readonly snippet?: string;
  readonly detail?: string;
  /** Markdown. */
  readonly doc?: string;
}

/** The word that the cursor is in. */
export function wordAt({ before, after }: Cursor): Suggestions['replaces'] {
  let start = before.length;
  while (/[\w-]/.test(before.charAt(start - 1))) start--;
  return { before: before.length - start, after: /^[\w-]*/.exec(after)?.[0].length ?? 0 };
}
