// snippets/recipes.json is generated from docs/recipes.md. After changing a recipe, run `npx vitest run test/recipes --update`.
import { expect, test } from 'vitest';
import { RULES } from '../../server/src/rules/all-rules';
import { rulePage } from '../../server/src/rules/rule-page';
import { check } from '../rules/check';
import { anchorOf, PAGE, RECIPES } from './recipes';

test('every script on the page is read as a recipe', () => {
  expect(RECIPES).toHaveLength(PAGE.match(/```python/g).length);
});

test.each(RECIPES)('$title is fine, with no finding and on no one’s word', ({ script }) => {
  expect(check(script)).toMatchObject({ status: 'fine', basis: 'analysed', findings: [] });
});

test('each recipe is a snippet', async () => {
  const snippets = RECIPES.map(({ name, title, summary, script }) => [
    title,
    { prefix: `recipe-${name}`, description: summary, body: script.replaceAll(/[$\\]/g, '\\$&').split('\n') },
  ]);
  const json = `${JSON.stringify(Object.fromEntries(snippets), undefined, 2)}\n`;
  await expect(json).toMatchFileSnapshot('../../snippets/recipes.json');
});

test("the page's own links, and the rules' links to it, lead to a heading and miss none", () => {
  const headings = new Set([...PAGE.matchAll(/^## (.+)/gm)].map(([, heading]) => anchorOf(heading)));
  const anchorsIn = (text: string, link: RegExp) => new Set([...text.matchAll(link)].map(([, anchor]) => anchor));
  expect(anchorsIn(PAGE, /\]\(#(.+?)\)/g)).toEqual(headings);
  expect(anchorsIn(RULES.map(rulePage).join(), /recipes\.md#(.+?)\)/g)).toEqual(headings);
});
