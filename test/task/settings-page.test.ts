import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SETTINGS } from '../../server/src/task/schema';
import { problems } from '../rules/check';

const page = (name: string) => readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), 'utf8');

test('the tables of docs/settings.md come from the schema', async () => {
  const keys = SETTINGS.map(({ key, example, doc, unset }) => `| \`${key}\` | \`${example}\` | ${doc} | ${unset} |`);
  const values = SETTINGS.flatMap(({ key, type }) =>
    (type.choices ?? []).map(
      ({ value, doc }, index) => `| ${index === 0 ? `\`${key}\`` : ''} | \`${JSON.stringify(value)}\` | ${doc} |`,
    ),
  );
  const tables = [
    '| Key | Example | Meaning | If unset |\n| --- | --- | --- | --- |',
    ...keys,
    '\n| Key | Value | Meaning |\n| --- | --- | --- |',
    ...values,
  ].join('\n');
  const generated = page('settings').replace(/(?<=<!-- Generated.*-->\n)[^]*(?=<!-- End)/, () => `\n${tables}\n\n`);
  expect(generated).toContain(tables);
  await expect(generated).toMatchFileSnapshot('../../docs/settings.md');
});

test.each(['settings', 'choosing-offsets', 'chains'])('the scripts in docs/%s.md are correct tasks', (name) => {
  const scripts = [...page(name).matchAll(/```python\n([^]*?)```/g)].map(([, code]) => code);
  expect(scripts.length).toBeGreaterThan(0);
  expect(scripts.flatMap((code) => problems(code))).toEqual([]);
});
