import { RULES } from './all-rules';
import type { Rule } from './rule';

/** docs/rules/NAME.md */
export function rulePage({ name, doc, cannotBeSuppressed }: Rule): string {
  const suppression = cannotBeSuppressed
    ? 'A comment cannot silence this rule.'
    : `To accept a finding, put \`# windowlint: ignore[${name}] reason\` on its line or on the line above.`;
  return `${[
    `# ${name}`,
    doc.summary,
    `**Level:** ${doc.level}`,
    '## Why it matters',
    doc.why,
    '## Example',
    `\`\`\`python\n${doc.wrong}\`\`\``,
    ...(doc.reader ? ['The finding is in this task, which reads from it:', `\`\`\`python\n${doc.reader}\`\`\``] : []),
    '## What to do',
    doc.cure,
    `\`\`\`python\n${doc.right}\`\`\``,
    suppression,
  ].join('\n\n')}\n`;
}

/** docs/rules/README.md */
export function ruleIndex(): string {
  const rows = RULES.map(({ name, doc }) => `| [${name}](${name}.md) | ${doc.summary} |`);
  return `${[
    '# Rules',
    'A correct task has no warning or error. Hints never change the exit code.',
    ['| Rule | Fires when |', '| --- | --- |', ...rows].join('\n'),
    'These pages are generated from `server/src/rules/`. After changing a rule, run `npx vitest run test/rules --update`.',
  ].join('\n\n')}\n`;
}
