// When the clocks go back, each local time of that hour comes twice.
import { textOf } from '../domain/plain';
import { CONSTANT, gapless, type Signal } from '../domain/signal';
import type { Timeline } from '../domain/timeline';
import type { Call } from '../machine/call';
import { inTableOrder, overWindow } from './windows';

/** What `duplicated()` gives for times that have been stripped of a zone with a clock change. */
export function repeatedWallClock(call: Call, timeline: Timeline, { meaning }: Signal): Signal | undefined {
  const change = meaning?.kind === 'stamp' && meaning.isWallClock ? meaning.zone?.clockChange : undefined;
  if (!change) return undefined;
  const given = call.keywords.get('keep') ?? call.args.at(-1);
  const asked = given ? textOf(given) : 'first';
  const keep = timeline.order.isShuffled ? undefined : asked;
  const window = inTableOrder(timeline, keep === 'last' ? 0 : change, keep === 'first' ? 0 : change);
  const step = call.step('looks for the same local time, which comes twice when the clocks go back');
  return gapless(overWindow(call.context, timeline, CONSTANT, window, step).reach);
}
