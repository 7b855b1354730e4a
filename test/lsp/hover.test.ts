import fc from 'fast-check';
import { marked, type Token } from 'marked';
import { describe, expect, test } from 'vitest';
import { code, escaped } from '../../server/src/lsp/hover/markdown';
import { SETTINGS } from '../../server/src/task/schema';
import { type ClientOptions, openScript, withSettings } from '../support/language-client';

const GRID = ['mode = "interval"', 'interval = "5min"', 'functions = { x1 = "discrete" }'];

/** As it reads, without the marks for bold and code. */
async function hover(script: string, options?: ClientOptions): Promise<string | undefined> {
  return (await (await openScript(script, options)).hover())?.replaceAll(/\*\*|`| +$/gm, '');
}

function tokensOf(markdown: string): Token[] {
  const tokens: Token[] = [];
  void marked.walkTokens(marked.lexer(markdown), (token) => void tokens.push(token));
  return tokens;
}

describe('on a window call', () => {
  test('the side, an example, the arithmetic, the two values and the lag', async () => {
    const text = await hover(withSettings(['realtime-offset = "2min"'], "y1 = x1.res‸ample('1h').mean()"));
    expect(text).toContain('The value stamped T describes time after T.');
    expect(text).toContain('the mean of 09:00–10:00 is stamped 09:00');
    expect(text).toContain('Future 1h from line 5');
    expect(text).toContain('Enter in Stream: Start offset 0, Output hold-back 1h.');
    expect(text).toContain('The newest value will be 1h2min behind now: realtime offset 2min + hold-back 1h.');
  });

  test('the example follows the arguments', async () => {
    const text = await hover("width = '15' + 'min'\ny1 = x1.resample(width, label='ri‸ght').max()");
    expect(text).toContain('describes time before T');
    expect(text).toContain('09:00–09:15 is stamped 09:15');
    expect(text).toContain('add no lag');
  });

  test('chained windows add, line by line', async () => {
    const text = await hover("a = x1.rolling('23h').mean()\n\ny1 = a.roll‸ing('1h').max()");
    expect(text).toContain('History 24h = 23h from line 1 + 1h from line 3');
  });

  test('calls that share a line are named', async () => {
    const text = await hover("y1 = x1.roll‸ing('2h').mean().rolling('1h').max()");
    expect(text).toContain("History 3h = 2h from rolling('2h') on line 1 + 1h from rolling('1h') on line 1");
  });

  test('a step in a loop counts once, with its total', async () => {
    expect(await hover("y1 = x1\nfor _ in range(20):\n    y1 = y1.roll‸ing('1h').mean()")).toContain(
      'History 20h from line 3',
    );
  });

  test('a long chain is cut short, and still adds up', async () => {
    const text = await hover(`y1 = x1.roll‸ing('1h').mean()${"\ny1 = y1.rolling('1h').mean()".repeat(11)}`);
    expect(text).toMatch(/History 12h = (1h from line \d \+ ){8}4h from 4 other steps/);
  });

  test('with both sides, the start offset is shown as their sum', async () => {
    const text = await hover("y1 = x1.rol‸ling('2h', center=True).mean()");
    expect(text).toContain('describes time both before and after T');
    expect(text).toContain('Start offset 2h = 1h of history + 1h of hold-back');
  });

  test('the wait for an Interpolated channel is shown', async () => {
    const settings = ['mode = "interval"', 'interval = "5min"', 'max-gap = "10min"'];
    const text = await hover(withSettings(settings, "y1 = x1.res‸ample('1h').mean()"));
    expect(text).toContain('Hold-back 1h10min = 1h of future + 10min of max-gap');
  });

  test('without max-gap, that wait is said to be missing', async () => {
    const code = "y1 = x1.res‸ample('1h').mean()";
    expect(await hover(withSettings(['mode = "interval"', 'interval = "5min"'], code))).toContain('Record max-gap');
    expect(await hover(withSettings(GRID, code))).not.toContain('max-gap');
  });

  test("a step's own chain is told apart from the whole task", async () => {
    const text = await hover("a = x1.roll‸ing('1h').mean()\ny1 = a - x1.rolling('8h').mean()");
    expect(text).toContain('Up to this step: 1h history. For the whole task:\nHistory 8h from line 2');
  });

  test('while a setting that shapes the reach cannot be read, no figure is given', async () => {
    const script = withSettings([...GRID, 'tolerance = "tiny"'], 'y1 = x1.e‸wm(span=12).mean()');
    expect(await hover(script)).toMatch(
      /^Start offset and Output hold-back: cannot tell until the settings are corrected.\n\n---\n\n(?![^]*(?:---|History))/,
    );
    expect(await (await openScript(script)).hinted()).not.toContain('‹');
  });

  test('a decaying filter says what it leaves out', async () => {
    expect(await hover(withSettings([...GRID, 'tolerance = 0.01'], 'y1 = x1.e‸wm(span=12).mean()'))).toContain(
      'at most 1%',
    );
  });

  test('where there is no number, it gives the line and none', async () => {
    const text = await hover("import vendor\na = x1.rol‸ling('1h').mean()\ny1 = vendor.smooth(a)");
    expect(text).toContain('Start offset and Output hold-back: cannot tell, because of line 3');
    expect(text).not.toMatch(/Start offset \d|newest value/);
  });

  test('a window that reaches no output says so', async () => {
    const text = await hover("unused = x1.rol‸ling('1h').mean()\ny1 = x1 * 2");
    expect(text).toContain('No output uses its result');
    expect(text).toContain('Start offset 0');
  });

  test('a call in a function shows each window that it makes', async () => {
    const text = await hover("def smooth(w):\n    return x1.rol‸ling(w).mean()\ny1 = smooth('1h') - smooth('8h')");
    expect(text).toContain("rolling('1h')");
    expect(text).toContain("rolling('8h')");
  });
});

test('on an output: its own reach, and the offsets of the whole task', async () => {
  const text = await hover("y‸1 = x1.rolling('3h').mean()\ny2 = x1.resample('1h').mean()");
  expect(text).toContain('The value of y1 stamped T describes time before T.');
  expect(text).toMatch(/For example, .*\d\d:\d\d/);
  expect(text).toContain('History 3h from line 1');
  expect(text).toContain('Enter in Stream: Start offset 4h, Output hold-back 1h.');
});

describe('on a setting', () => {
  test.each(SETTINGS)('$key', async ({ key, example, label, doc }) => {
    const text = await hover(withSettings([`‸${key} = ${example}`], "y1 = x1.resample('1h').mean()"));
    expect(text).toContain(`${label} = `);
    expect(text).toContain(doc.replaceAll('`', ''));
    expect(text).toMatch(/Start offset.* Output hold-back/);
  });

  test('how the value was read, what it overrides, and what is needed instead', async () => {
    const files = { 'pyproject.toml': '[tool.windowlint]\nhold-back = "2h"' };
    const text = await hover(withSettings(['hold-back = "01:‸30:00"'], "y1 = x1.resample('1h').mean()"), { files });
    expect(text).toContain('Output hold-back = "1h30min"');
    expect(text).toMatch(/overrides "2h" in .*pyproject\.toml/);
    expect(text).toContain('describes time after T');
    expect(text).toContain('Output hold-back 1h (1h30min recorded)');
  });

  test('what the chosen value means', async () => {
    expect(await hover(withSettings(['mode = "Merge ‸Union"'], 'y1 = x1'))).toContain('Each event of any channel');
  });
});

test('elsewhere there is none', async () => {
  expect(await hover("a = 2‸0\ny1 = x1.rolling('1h').mean() * a")).toBeUndefined();
});

describe("the script's text stays text", () => {
  const HOSTILE = '`[a](command:x) <img src=x> ![b](y) www.example.com';

  test.each([withSettings([`col‸umn = "${HOSTILE}"`], 'y1 = x1'), `y‸1 = x1.resample('1h').agg('${HOSTILE}')`])(
    'in %j',
    async (script) => {
      const markdown = (await (await openScript(script)).hover())!;
      expect(markdown).toContain('img src=x');
      expect(tokensOf(markdown).filter(({ type }) => ['link', 'image', 'html'].includes(type))).toEqual([]);
    },
  );

  test('whatever it holds', () => {
    const pieces = [...'`*_[]()<>#-+=!&|~\\\n 1.a'.split(''), 'https://a.b', 'www.a.b', 'a@b.co', '&amp;', '```'];
    const texts = fc.string({ unit: fc.constantFrom(...pieces) }).filter((text) => text.trim() !== '');
    const property = fc.property(texts, (text) => {
      const plain = text.replaceAll(/\s+/g, ' ').trim();
      const [paragraph, ...inline] = tokensOf(escaped(text));
      expect(paragraph?.type).toBe('paragraph');
      expect(inline.map((it) => (it.type === 'text' || it.type === 'escape' ? it.text : it.type)).join('')).toBe(plain);
      expect(tokensOf(code(text))).toMatchObject([{ type: 'paragraph' }, { type: 'codespan', text: plain }]);
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

test('a directive that the advice quotes is set as code', async () => {
  const markdown = await (await openScript('import lib\ny‸1 = lib.smooth(x1)')).hover();
  expect(tokensOf(markdown!)).toContainEqual(
    expect.objectContaining({ type: 'codespan', text: expect.stringMatching(/^# windowlint: history=/) }),
  );
});
