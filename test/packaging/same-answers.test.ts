// The build rewrites spreads and enums, and most tests run the source.
import { expect, test } from 'vitest';
import { checkScript } from '../../server/src/check/check-script';
import { readExamples } from '../analysis/spec';
import { checkJson, project } from '../cli/run';
import { GRID, script } from '../rules/check';

test('the bundle says what the source says, of every example in the specification', () => {
  const files = Object.fromEntries(readExamples().map((example, at) => [`${at}.py`, script(GRID, example.script)]));
  const fromBundle = checkJson(project(files)).files;
  expect(fromBundle).toHaveLength(Object.keys(files).length);
  for (const { path, outputs, diagnostics } of fromBundle) {
    const result = checkScript(files[path]);
    if (result.kind !== 'task') throw new Error(`${path} is ${result.kind}`);
    expect(diagnostics.map(({ message }) => message)).toEqual(result.findings.map(({ message }) => message));
    expect(
      outputs.flatMap(({ history, future }) => [history, future].map(({ kind, seconds }) => seconds ?? kind)),
    ).toEqual(
      result.analysis.outputs.flatMap(({ history, future }) =>
        [history, future].map((need) => ('duration' in need ? need.duration / 1000 : need.kind)),
      ),
    );
  }
});
