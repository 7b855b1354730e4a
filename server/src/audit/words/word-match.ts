import { counted, formatCount } from '../../text/count';
import type { MatchReport } from '../report';
import type { Match } from '../result';
import { formatColumn, formatLocal } from './figures';

export function wordMatch(match: Match, zone: string): MatchReport {
  const { compared, same, faultsForeseen, storedRight, notStored, storedWrong, bothWrong, differing } = match;
  if (!differing) {
    const sentence =
      faultsForeseen > 0
        ? `It foresaw the ${counted(faultsForeseen, 'wrong or missing value')} exactly, so on this task Stream runs as windowlint assumes.`
        : 'None is wrong, so this says little about how Stream cuts its runs.';
    const headline = `The simulation matches the historian on all ${counted(compared, 'value')}`;
    return { isSame: true, headline, sentences: [sentence] };
  }

  const kinds = [
    [notStored, 'not in the historian at all. Was the task stopped, or did its runs fail?'],
    [
      storedRight,
      'right in the historian, and wrong in the simulation. Were they recomputed, or written under other offsets?',
    ],
    [
      storedWrong,
      'wrong in the historian, and right in the simulation. Did readings come late, or did the script change?',
    ],
    [bothWrong, 'wrong in both, but not in the same way. Are the schedule and the offsets the real ones?'],
  ] as const;
  const rows = match.examples.map(({ tag, time, stored, simulated, truth }) => {
    const cells = formatColumn([stored ?? NaN, simulated ?? NaN, truth ?? NaN]);
    return [formatLocal(time, zone), tag, ...cells];
  });
  return {
    isSame: false,
    headline: `The simulation does NOT match the historian: ${formatCount(compared - same)} of ${counted(compared, 'value')} differ`,
    sentences: [
      ...kinds.flatMap(([count, words]) => (count > 0 ? `${counted(count, 'value')}: ${words}` : [])),
      `The first is at ${formatLocal(differing.from, zone)}, and the last at ${formatLocal(differing.to - 1, zone)}.${same > 0 ? ` The other ${formatCount(same)} match.` : ''}`,
      'If nothing explains this, your Stream does not run as windowlint assumes, and the recommended offsets may be wrong too. ' +
        'The counts and totals here are those of the historian, so they hold either way.',
    ],
    table: { header: [`Timestamp (${zone})`, 'Tag', 'Stored', 'Simulated', 'True'], firstNumber: 2, rows },
  };
}
