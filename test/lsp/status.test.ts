// The lens, the hover, the tasks view and the preview's header tell one story about a task.
import { expect, test } from 'vitest';
import { TaskRequest } from '../../server/src/protocol';
import { OpenPreview } from '../preview/support';
import { connect, openScript, withSettings } from '../support/language-client';

const GRID = ['mode = "interval"', 'interval = "5min"'];
const UNION = ['mode = "merge-union"'];
const HOURLY = "y‸1 = x1.resample('1h').mean()";

async function views(marked: string) {
  const text = marked.replace('‸', '');
  const script = await openScript(marked);
  const client = await connect();
  const { document } = await client.open(text);
  return {
    lenses: (await script.lenses()).map(({ title }) => title),
    hover: (await script.hover()).replaceAll(/\*\*|\\/g, ''),
    summary: await client.connection.sendRequest(TaskRequest, { uri: document.uri }),
    header: new OpenPreview(text).task.headline,
  };
}

test('a condition', async () => {
  const unless = 'unless a run ends between two readings of x1';
  expect(await views(withSettings([...GRID, 'hold-back = "1h"'], HOURLY))).toMatchObject({
    lenses: ['Start offset: 0', 'Output hold-back: 1h', `Right ${unless} (line 7)`],
    hover: expect.stringContaining(`These are right ${unless} (line 7).`),
    summary: { status: 'conditional', headline: `right ${unless}`, basis: 'analysed' },
    header: `right ${unless}`,
  });
});

test('a condition does not call a short offset right', async () => {
  expect(await views(withSettings([...GRID, 'hold-back = "5min"'], HOURLY))).toMatchObject({
    lenses: expect.arrayContaining([expect.stringMatching(/^These hold unless/)]),
    summary: { status: 'wrong-values', headline: 'writes wrong values' },
    header: 'writes wrong values',
  });
});

test('no mode', async () => {
  const unless = 'unless the mode is Interval, Keys or Snapshot';
  expect(await views(withSettings(['hold-back = "1h"'], HOURLY))).toMatchObject({
    lenses: ['Start offset: 0', 'Output hold-back: 1h', `Right ${unless} (none is recorded)`],
    hover: expect.stringContaining(`These are right ${unless} (none is recorded).`),
    summary: { status: 'conditional', reason: expect.stringContaining('Record the mode') },
    header: `right ${unless}`,
  });
});

test('a declaration', async () => {
  expect(
    await views(withSettings(UNION, 'import plant\ny‸1 = plant.f(x1)  # windowlint: history=0 future=0')),
  ).toMatchObject({
    lenses: expect.arrayContaining(['Basis: declared (line 6)']),
    hover: expect.stringContaining('Basis: declared. The comment on line 6 declares a window'),
    summary: { status: 'fine', basis: 'declared', reason: expect.stringContaining('line 6 declares a window') },
    header: 'fine (declared)',
  });
});

test('a live display is not said to have the offsets that it needs', async () => {
  expect(await views(withSettings(UNION, `${HOURLY}  # windowlint: ignore[short-hold-back]`))).toMatchObject({
    summary: {
      basis: 'waived',
      reason: 'The comment on line 5 accepts values that are written before they are final.',
    },
    header: 'fine (waived)',
  });
});

test('an offset that is shorter than the round figure, and long enough', async () => {
  const text = withSettings([...GRID, 'functions = { x1 = "discrete" }', 'hold-back = "55min"'], HOURLY);
  expect(await views(text)).toMatchObject({
    lenses: ['Start offset: 0', 'Output hold-back: 1h (55min recorded, which is enough)'],
    summary: { status: 'fine', offsets: [{}, { isEnough: true }], lag: { recorded: '55min', recommended: '55min' } },
    header: 'fine',
  });
});

test('a running total that unknown code may reset', async () => {
  expect(await views('import plant\ny‸1 = x1.groupby(plant.shift_of(x1.index)).cumsum()')).toMatchObject({
    lenses: expect.arrayContaining(['Start offset: cannot tell, because of line 2']),
    hover: expect.not.stringContaining('no limit'),
    summary: { status: 'not-understood' },
    header: 'not understood',
  });
});
