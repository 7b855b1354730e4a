import { scaleLinear } from 'd3-scale';
import { curveLinear, curveStepAfter, line } from 'd3-shape';
import type { JSX } from 'preact';
import { Origin } from '../../../../server/src/align/rows';
import type { Lane, Point, RowAddress, SheetView } from '../../../../server/src/preview/view';
import { type Scale, TimeAxis } from '../chart/time-axis';
import { useWidth } from '../chart/use-width';
import { valueScale } from '../chart/value-scale';
import { handleChartKey, useGestures, type Zoom, ZOOM_KEYS } from '../chart/zoom';
import { formatValue } from '../format';
import { useAnswer, useHost } from '../host';
import { Glyph, GlyphLegend, ORIGINS } from './glyph';

const LANE_HEIGHT = 62;
const LABEL_HEIGHT = 24;
const AXIS_HEIGHT = 29;
const MARGIN = 10;

interface TimelineProps {
  sheet: SheetView;
  zoom: Zoom;
  selected: RowAddress | undefined;
  onSelectIndex: (index: number) => void;
  onSelectTime: (time: number) => void;
}

export function Timeline({ sheet, zoom, selected, onSelectIndex, onSelectTime }: TimelineProps): JSX.Element {
  const host = useHost();
  const [ref, width] = useWidth();
  useGestures(ref, zoom, MARGIN, width - MARGIN);
  const { from, to } = zoom.visible;
  // The last answer is drawn on the new scale until the next one comes, so that dragging never waits.
  const timeline = useAnswer(() => host.timeline({ from, to, pixels: width }), [sheet.id, from, to, width]);
  const { lanes = [], rows = [], areRowsDense = false } = timeline ?? {};
  const x = scaleLinear([from, to], [MARGIN, width - MARGIN]);
  const axisAt = Math.max(1, lanes.length) * LANE_HEIGHT;
  const step = (direction: 1 | -1): void => (selected ? onSelectIndex(selected.index + direction) : onSelectTime(from));

  return (
    <figure>
      <div
        ref={ref}
        class="chart timeline"
        tabIndex={0}
        role="application"
        aria-label={`Timeline. The arrows choose a row. ${ZOOM_KEYS}`}
        onKeyDown={(event) => handleChartKey(event, zoom, selected?.time, step)}
        onClick={({ clientX, currentTarget }) =>
          onSelectTime(x.invert(clientX - currentTarget.getBoundingClientRect().left))
        }
      >
        <svg width={width} height={axisAt + AXIS_HEIGHT} aria-hidden="true">
          {!areRowsDense && <path class="row-lines" d={rows.map((time) => `M${x(time)},0V${axisAt}`).join('')} />}
          {selected && (
            <rect class="selection" x={x(selected.time) - 7.5} y={0.5} width={15} height={axisAt + 11} rx={3} />
          )}
          {lanes.map((lane, position) => (
            <LaneShapes key={lane.name} lane={lane} x={x} top={position * LANE_HEIGHT} width={width} />
          ))}
          <TimeAxis x={x} y={axisAt} width={width} labelsAt={23} />
          {areRowsDense ? (
            <path class="dense-rows" d={rows.map((time) => `M${x(time)},${axisAt + 1}v7`).join('')} />
          ) : (
            rows.map((time) => <Glyph key={time} name="row" x={x(time)} y={axisAt + 5} />)
          )}
          {areRowsDense && (
            <text x={width - 4} y={14} text-anchor="end">
              Zoom in to see single rows
            </text>
          )}
        </svg>
      </div>
      <GlyphLegend />
    </figure>
  );
}

function LaneShapes({ lane, x, top, width }: { lane: Lane; x: Scale; top: number; width: number }): JSX.Element {
  const { name, events, cells, isDense, isStepped } = lane;
  const y = valueScale(
    events.map(([, value]) => value),
    top + LABEL_HEIGHT,
    top + LANE_HEIGHT - 9,
  );
  // Past its last event a channel holds its value.
  const [lastTime = 0, lastValue] = events.at(-1) ?? [];
  const end = x.invert(width - MARGIN);
  const held: Point[] = lastValue !== undefined && lastTime < end ? [[end, lastValue]] : [];
  const path = line<Point>(
    ([time]) => x(time),
    ([, value]) => y(value),
  ).curve(isStepped && !isDense ? curveStepAfter : curveLinear);
  const range = [...new Set(y.domain().map((value) => formatValue(value, 5)))].join(' to ');

  return (
    <g class="lane">
      {top > 0 && <line class="lane-rule" x2={width} y1={top + 0.5} y2={top + 0.5} />}
      <path class={isDense ? 'trace dense' : 'trace'} d={path([...events, ...held]) ?? ''} />
      {cells.map(({ time, value, origin, eventTime }) => {
        // Under Merge Align and Snapshot, the fresh event may be older than its row.
        const at = origin === Origin.fresh ? eventTime : time;
        return (
          <g key={time}>
            {at < time && <path class="taken" d={`M${x(at) + 6},${y(value)}H${Math.max(x(at) + 6, x(time))}m0,-4v8`} />}
            <Glyph name={ORIGINS[origin].glyph!} x={x(at)} y={y(value)} />
          </g>
        );
      })}
      {!isDense && events.map(([time, value]) => <Glyph key={time} name="event" x={x(time)} y={y(value)} />)}
      <text class="lane-label" x={4} y={top + 14}>
        <tspan class="lane-name">{name}</tspan>
        {events.length > 0 && <tspan dx={8}>{range}</tspan>}
      </text>
    </g>
  );
}
