import { readFileSync } from 'node:fs';

export const PAGE = readFileSync(new URL('../../docs/recipes.md', import.meta.url), 'utf8');

export function anchorOf(heading: string) {
  return heading.toLowerCase().replaceAll(' ', '-');
}

/** The page is the one source: a recipe is a heading, one sentence and a script. */
export const RECIPES = [...PAGE.matchAll(/^## (.+)\n\n(.+)\n\n```python\n([^]*?)```/gm)].map(
  ([, title, summary, script]) => ({ name: anchorOf(title), title, summary, script }),
);
