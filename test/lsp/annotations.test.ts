import { describe, expect, test } from 'vitest';
import { Range } from 'vscode-languageserver';
import { openScript, withSettings } from '../support/language-client';

const GRID = ['mode = "interval"', 'interval = "5min"', 'functions = { x1 = "discrete" }'];

describe('the code lens', () => {
  test.each([
    [['mode = "merge-union"', 'hold-back = "60min"'], "y1 = x1.resample('1h').mean()", '0', '1h'],
    [[], "y1 = x1.resample('1h').mean()", '0', '1h (none recorded)'],
    [['start-offset = "1h"'], "y1 = x1.rolling('24h').mean()", '24h (1h recorded)', '0'],
    [[], 'y1 = x1.cumsum()', 'no value can make this right, because of line 4', '0'],
    [[], 'import vendor\ny1 = vendor.smooth(x1)', 'cannot tell, because of line 5', 'cannot tell, because of line 5'],
    [
      ['mode = "interval"', 'interval = "soon"'],
      'y1 = x1.diff()',
      ...Array(2).fill('cannot tell until the settings are corrected'),
    ],
    [
      ['mode = "snapshot"'],
      "y1 = x1.rolling('1h').mean()",
      ...Array(2).fill('cannot help a task that sees one row at a time'),
    ],
    [[], 'a = x1', ...Array(2).fill('cannot tell without an output')],
  ])('%j %j', async (settings, code, startOffset, holdBack) => {
    const lenses = await (await openScript(withSettings(settings, code))).lenses();
    expect(lenses.map(({ title }) => title)).toEqual([`Start offset: ${startOffset}`, `Output hold-back: ${holdBack}`]);
  });

  test('copies a value or opens the preview, in a client that has the commands', async () => {
    const script = await openScript('y1 = x1.cumsum()', { initializationOptions: { hasCommands: true } });
    expect(await script.lenses()).toMatchObject([
      { command: '' },
      { command: 'windowlint.copyOffsets', arguments: [script.document.uri, 'holdBack'] },
      { command: 'windowlint.openPreview', arguments: [script.document.uri] },
    ]);
  });
});

describe('inlay hints', () => {
  test.each([
    "y1 = x1.rolling('1h')‹1h history›.mean().rolling('23h')‹24h history›.max()",
    "y1 = x1.diff()‹5min history›.resample('1h')‹5min history, 1h future›.sum()",
    'y1 = x1.cumsum()‹endless history›',
    "def smooth(s, w):\n    return s.rolling(w)‹1h history | 2h history›.mean()\ny1 = smooth(x1, '1h')\ny2 = smooth(x1, '2h')",
    'y1 = x1 * 2',
    "x1.head()\nprint(x1.mean())\ny1 = x1.rolling('1h')‹1h history›.mean()",
  ])('%s', async (hinted) => {
    const script = await openScript(withSettings(GRID, hinted.replaceAll(/‹.*?›/g, '')));
    expect(await script.hinted()).toBe(withSettings(GRID, hinted));
  });

  test('only those in the range that was asked for', async () => {
    const script = await openScript("a = x1.rolling('1h').mean()\ny1 = a.rolling('2h').mean()");
    expect((await script.hinted(Range.create(1, 0, 2, 0))).match(/‹.*?›/g)).toEqual(['‹3h history›']);
  });
});

test('once a live display waives the hold-back, the lens and the hover leave it out of both offsets', async () => {
  const script = await openScript("y1 = x1.rol‸ling('2h', center=True).mean()");
  await script.apply((await script.actions()).find(({ title }) => title.includes('live display'))!);
  expect((await script.lenses()).map(({ title }) => title)).toEqual([
    'Start offset: 1h (none recorded)',
    'Output hold-back: 0 (1h waived)',
    'Basis: waived (line 1)',
  ]);
  expect(await script.diagnostics()).toMatchObject([{ message: expect.stringMatching(/^Start offset of 1h needed/) }]);
  expect(await script.hover(script.document.positionAt(script.text.indexOf('rolling')))).toMatch(
    /^Enter in Stream: Start offset \*\*1h[^]*no lag/,
  );
});
