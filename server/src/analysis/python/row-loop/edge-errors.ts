// A step that raises on a row at the edge stops every run alike, unless the data decides whether that row comes to it.
import { OWN_ROW, stepsOf, type Reach } from '../../domain/reach';
import type { Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import type { Failure } from '../../machine/raising';

export const RAISES_AT_EDGE = {
  reason:
    'This loop can stop with an error on a row at the edge of what a run reads, which lacks the rows before or after it.',
  advice: 'Skip the rows that lack them, and let the run go on.',
};

/** A test that looks at a value which is incomplete at an edge is taken to guard what is done with it. */
export function looksAt(tested: Reach, value: Reach): boolean {
  const [seen, steps] = [stepsOf(tested), [...stepsOf(value)]];
  return steps.length > 0 && steps.every((step) => seen.has(step));
}

export function noteEdgeError({ raising }: Context, site: Site, reach: Reach, error?: Failure['error']): void {
  if (raising.isUnderTestOfData && !looksAt(raising.testedData, reach))
    raising.pass({ error, site, reach: OWN_ROW, isWide: false, isDoubtful: true, lack: RAISES_AT_EDGE });
}
