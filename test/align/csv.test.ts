// A file is read a piece at a time, and a piece may end anywhere.
import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { readRows } from '../../server/src/align/cells/read-rows';

test('the cells and their lines come back as they were written', async () => {
  const cell = fc.constantFrom('', '7.5', 'Kühler €', '😀', 'a,b', 'say "x"', 'two\nlines');
  const tail = fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 8 });
  const forms = fc.tuple(
    fc.constantFrom('\n', '\r\n', '\r'),
    fc.constantFrom('utf8' as const, 'utf16le' as const),
    fc.boolean(),
  );
  const property = fc.asyncProperty(fc.nat(120), tail, forms, async (slack, tail, [newline, encoding, quotes]) => {
    const padding = 'x'.repeat((encoding === 'utf8' ? 16_384 : 8192) - slack);
    const written = [['a', 'b', padding], ...tail];
    const text = `\ufeff${Papa.unparse(written, { newline: '\n', quotes })}\n`.replaceAll('\n', newline);
    let next = 1;
    const expected = written.map((cells) => {
      const line = next;
      next += cells.join().split('\n').length;
      return { cells, line };
    });
    expect(await readRows(Buffer.from(text, encoding))).toEqual(expected);
  });
  await fc.assert(property, { seed: 4, numRuns: 500 });
});
