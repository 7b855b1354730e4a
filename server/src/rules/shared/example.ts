/** A script for a rule's page: settings, one to a line, and then code. */
export function example(settings: readonly string[], ...code: readonly string[]): string {
  const block = ['/// script', '[tool.windowlint]', ...settings, '///'].map((line) => `# ${line}`);
  return [...(settings.length > 0 ? block : []), ...code, ''].join('\n');
}
