import { listNames, quote } from '../align/quote';

export type Found = { readonly path: string; readonly problem?: undefined } | { readonly problem: string };

/** Finds the script that a cell names. Letter case, the kind of slash, `.py` and the folders before it may be left out or differ. */
export class ScriptFinder {
  private readonly byName = new Map<string, string[]>();

  /** `paths` count from the sheet's folder. */
  constructor(paths: readonly string[]) {
    for (const path of paths) {
      const name = partsOf(path).at(-1)!;
      this.byName.set(name, [...(this.byName.get(name) ?? []), path]);
    }
  }

  find(typed: string): Found {
    const wanted = partsOf(typed);
    const named = this.byName.get(wanted.at(-1) ?? '') ?? [];
    const endsWith = (long: string[], short: string[]): boolean => `/${long.join('/')}`.endsWith(`/${short.join('/')}`);
    const tests = [
      (path: string): boolean => path === typed,
      (path: string): boolean => partsOf(path).join('/') === wanted.join('/'),
      (path: string): boolean => endsWith(partsOf(path), wanted),
      // A whole path, as it was on the machine of whoever typed it.
      (path: string): boolean => /^(?:[a-z]:)?[\\/]/i.test(typed) && endsWith(wanted, partsOf(path)),
    ];
    const found = tests.map((test) => named.filter(test)).find(({ length }) => length > 0) ?? [];
    if (found.length === 1) return { path: found[0]! };
    if (found.length > 1)
      return { problem: `${quote(typed)} could be any of ${listNames(found)}. Give its folder too.` };
    return { problem: `There is no script ${quote(typed)} in the sheet's folder or below it.` };
  }
}

function partsOf(path: string): string[] {
  const parts = path.normalize().toLowerCase().replace(/\.py$/, '').split(/[\\/]/);
  return parts.filter((part) => part !== '' && part !== '.');
}
