// Markup in which every inserted string stays text.

export interface Html {
  readonly markup: string;
}

/** `false` and `undefined` insert nothing, so that a part can be left out with `&&`. */
export type HtmlPart = Html | string | number | false | undefined | readonly HtmlPart[];

/** A string may go between tags, or in an attribute that has quotes. The template's own indentation is dropped. */
export function html(pieces: TemplateStringsArray, ...parts: readonly HtmlPart[]): Html {
  return { markup: pieces.map((piece, at) => piece.replaceAll(/\n +/g, '\n') + markupOf(parts[at])).join('') };
}

/** Only for markup that holds no text of a user's. */
export function trusted(markup: string): Html {
  return { markup };
}

function markupOf(part: HtmlPart): string {
  if (part === false || part === undefined) return '';
  if (typeof part !== 'object') return String(part).replaceAll(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return 'markup' in part ? part.markup : part.map(markupOf).join('');
}
