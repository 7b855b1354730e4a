import { type ScaleLinear, scaleUtc } from 'd3-scale';
import type { JSX } from 'preact';
import { DAY, MINUTE, SECOND } from '../../../../server/src/time/units';

export type Scale = ScaleLinear<number, number>;

const PIXELS_PER_TICK = 65;
/** Half the width of a label: nearer the edge, it would be cut. */
const EDGE = 20;

export function TimeAxis({
  x,
  y,
  width,
  labelsAt,
}: {
  x: Scale;
  y: number;
  width: number;
  labelsAt: number;
}): JSX.Element {
  const [left = 0, right = 0] = x.range();
  const ticksFor = (count: number): Date[] => scaleUtc(x.domain(), x.range()).ticks(count);
  // Ticks fall on round times, so there may be twice as many as were asked for.
  const room = (right - left) / PIXELS_PER_TICK;
  const ticks = ticksFor(room).length > Math.ceil(room) ? ticksFor(room / 2) : ticksFor(room);
  return (
    <g class="axis" transform={`translate(0 ${y})`}>
      <line x1={left} x2={right} />
      {ticks.map((tick) => {
        const at = x(tick.getTime());
        return (
          <g key={tick.getTime()}>
            <line x1={at} x2={at} y2={3} />
            <text x={Math.max(EDGE, Math.min(width - EDGE, at))} y={labelsAt} text-anchor="middle">
              {labelOf(tick)}
            </text>
          </g>
        );
      })}
    </g>
  );
}

function labelOf(tick: Date): string {
  const time = tick.getTime();
  if (time % DAY === 0) return tick.toLocaleDateString('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' });
  const clock = tick.toISOString().slice(11, -1);
  if (time % MINUTE === 0) return clock.slice(0, 5);
  return time % SECOND === 0 ? clock.slice(0, 8) : clock.slice(6);
}
