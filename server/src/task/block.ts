import { lineAt, startOfNextLine } from '../text/lines';
import type { Span } from '../text/span';

/** A PEP 723 `script` block. */
export interface Block {
  /** From the `#` of the opening line to the end of the last line. */
  readonly span: Span;
  readonly opener: Span;
  /** The lines between the fences, with their `#`. */
  readonly content: Span;
  /** The content with each leading `#` turned into a space, so that `content.start` maps its offsets to the script. */
  readonly toml: string;
  readonly isClosed: boolean;
}

const OPENER = /(?<=^\uFEFF?)#[ \t]*\/\/\/[ \t]*script[ \t]*(?:#.*)?$/gim;
const FENCE = /^#[ \t]*\/\/\/[ \t]*([\w-]*)[ \t]*$/;
const COMMENT_OR_QUOTE = /#|\\(?:\r\n|[^])|"""|'''|["'\r\n]/g;
/** One block is right and a second is reported, so more need not be found. */
const MAX_BLOCKS = 8;

export function findBlocks(text: string): Block[] {
  const blocks: Block[] = [];
  if (!text.includes('///')) return blocks;
  const isInString = stringTest(text);
  for (const { index, 0: opener } of text.matchAll(OPENER)) {
    if (!isInString(index)) blocks.push(readBlock(text, { start: index, end: index + opener.length }));
    if (blocks.length === MAX_BLOCKS) break;
  }
  return blocks;
}

/** The last fence in a run of comments closes the block. Blank lines before the first are forgiven. */
function readBlock(text: string, opener: Span): Block {
  const start = startOfNextLine(text, opener);
  let closer: Span | undefined;
  let last = opener;
  for (let at = start; at < text.length;) {
    const line = lineAt(text, at);
    const code = text.slice(line.start, line.end);
    const fence = FENCE.exec(code);
    if (fence?.[1]) break;
    if (fence !== null) closer = line;
    if (code.startsWith('#')) last = line;
    else if (closer !== undefined || code.trim() !== '') break;
    at = startOfNextLine(text, line);
  }
  const content = { start, end: closer?.start ?? startOfNextLine(text, last) };
  const toml = text
    .slice(content.start, content.end)
    .replaceAll(/\r(?!\n)/g, '\n')
    .replaceAll(/(?<=^|\n)#/g, ' ');
  return { span: { start: opener.start, end: (closer ?? last).end }, opener, content, toml, isClosed: !!closer };
}

/** A block quoted in a docstring is not the script's own. Ask about line starts, in rising order. */
function stringTest(text: string): (offset: number) => boolean {
  const tokens = new RegExp(COMMENT_OR_QUOTE);
  let quote: string | undefined;
  let at = 0;
  return (offset) => {
    while (at < offset) {
      tokens.lastIndex = at;
      const match = tokens.exec(text);
      if (match === null || match.index >= offset) break;
      const [token] = match;
      const isComment = quote === undefined && token === '#';
      at = isComment ? lineAt(text, match.index).end : match.index + token.length;
      if (quote === undefined) quote = /^["']/.test(token) ? token : undefined;
      else if (token.startsWith(quote) || (quote.length === 1 && /^[\r\n]/.test(token))) quote = undefined;
    }
    at = offset;
    return quote !== undefined;
  };
}
