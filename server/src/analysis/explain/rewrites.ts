import { ArgCategory, spanOf, type ArgumentNode } from '../../syntax/tree';
import type { TextEdit } from '../../text/span';
import type { Site } from '../machine/call';
import type { Rewrite } from '../result';

/** Gives a keyword argument this value, whether or not the call has it yet. */
export function setKeyword({ node }: Site, title: string, name: string, value: string): Rewrite[] {
  if (node === undefined) return [];
  const { args } = node.d;
  const present = args.find((arg) => arg.d.name?.d.value === name);
  if (present) return [{ title, edits: [{ ...spanOf(present.d.valueExpr), text: value }] }];
  // The keyword may be inside `**options`, and giving it twice would raise.
  if (args.some((arg) => arg.d.argCategory !== ArgCategory.Simple)) return [];

  const last = args.at(-1);
  const at = last ? spanOf(last).end : spanOf(node).end - 1;
  return [{ title, edits: [{ start: at, end: at, text: `${last ? ', ' : ''}${name}=${value}` }] }];
}

export function dropKeyword({ node }: Site, title: string, name: string): Rewrite[] {
  const args = node?.d.args ?? [];
  const at = args.findIndex((arg) => arg.d.name?.d.value === name);
  const edit = removal(args[at - 1], args[at], args[at + 1]);
  return edit ? [{ title, edits: [edit] }] : [];
}

function removal(
  before: ArgumentNode | undefined,
  arg: ArgumentNode | undefined,
  after: ArgumentNode | undefined,
): TextEdit | undefined {
  if (arg && before) return { start: spanOf(before).end, end: spanOf(arg).end, text: '' };
  return arg && after && { start: arg.start, end: after.start, text: '' };
}

/** Puts a call in front of this method's. */
export function callFirst({ node, span }: Site, title: string, call: string): Rewrite[] {
  return node ? [{ title, edits: [{ start: span.start, end: span.start, text: `${call}.` }] }] : [];
}
