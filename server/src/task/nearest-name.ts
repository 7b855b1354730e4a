import { distance } from 'fastest-levenshtein';

const MAX_LENGTH = 60;

/** The name that was probably meant, if any is close. */
export function nearestName<Name extends string>(typed: string, names: readonly Name[]): Name | undefined {
  if (typed.length > MAX_LENGTH) return undefined;
  const lower = typed.toLowerCase();
  let nearest: Name | undefined;
  let least = Math.max(2, Math.floor(lower.length / 3)) + 1;
  for (const name of names) {
    const edits = distance(lower, name);
    if (edits < least) [nearest, least] = [name, edits];
  }
  return nearest ?? (lower.length > 3 ? names.find((name) => name.includes(lower) || lower.includes(name)) : undefined);
}
