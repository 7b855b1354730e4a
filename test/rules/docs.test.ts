import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { RULES } from '../../server/src/rules/all-rules';
import { ruleIndex, rulePage } from '../../server/src/rules/rule-page';
import { checkAmong } from '../chains/support';
import { check, findings } from './check';
import { expectSoundFixes } from './sound-fixes';

describe.each(RULES)('$name', (rule) => {
  const { reader } = rule.doc;
  const checkExample = (text: string) => (reader ? checkAmong({ 'a.py': text, 'b.py': reader }, 'b.py') : check(text));

  test('fires on its example, with fixes that are sound', () => {
    expect(checkExample(rule.doc.wrong).findings.map((it) => it.rule)).toContain(rule.name);
    expectSoundFixes(rule.doc.wrong);
  });

  test('has a cure that leaves no finding', () => {
    expect(checkExample(rule.doc.right).findings.map((it) => it.rule)).not.toContain(rule.name);
    expect(
      findings(rule.doc.right).filter((it) => it !== 'hint held-newest-rows' || rule.name === 'held-newest-rows'),
    ).toEqual([]);
  });

  test('has its page', () => expect(rulePage(rule)).toMatchFileSnapshot(`../../docs/rules/${rule.name}.md`));
});

test('the index lists every rule', () => expect(ruleIndex()).toMatchFileSnapshot('../../docs/rules/README.md'));

test('every rule file is registered, and no page is left over', () => {
  const names = RULES.map(({ name }) => name);
  const stems = (path: string) => readdirSync(new URL(path, import.meta.url)).map((file) => file.replace(/\..*/, ''));
  const notRules = ['all-rules', 'rule', 'rule-page', 'run-rules', 'shared'];
  expect(stems('../../server/src/rules').sort()).toEqual([...names, ...notRules].sort());
  expect(stems('../../docs/rules').sort()).toEqual([...names, 'README'].sort());
});
