import { least } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import { line } from 'd3-shape';
import type { JSX } from 'preact';
import type { TimeWindow } from '../../../../server/src/align/channel';
import type { Fault, Plot, Point, RunView } from '../../../../server/src/preview/view';
import { Verdict } from '../../../../server/src/replay/result';
import { TimeAxis } from '../chart/time-axis';
import { useWidth } from '../chart/use-width';
import { valueScale } from '../chart/value-scale';
import { handleChartKey, useGestures, type Zoom, ZOOM_KEYS } from '../chart/zoom';

const HEIGHT = 170;
const AXIS_AT = HEIGHT - 20;
const MARGIN = 8;
const DIGIT_WIDTH = 7;
/** Any closer than this, and the dots of written values become a line. */
const PIXELS_PER_DOT = 4;

interface PlotProps {
  plot: Plot | undefined;
  /** All that the value axis must take in. */
  values: readonly number[];
  zoom: Zoom;
  run: RunView | undefined;
  chosen: Fault | undefined;
  onChoose: (index: number) => void;
  onStep: (direction: 1 | -1) => void;
}

export function TrialPlot({ plot, values, zoom, run, chosen, onChoose, onStep }: PlotProps): JSX.Element {
  const [ref, width] = useWidth();

  const { truth = [], written = [], faults = [], isText = false } = plot ?? {};
  const y = valueScale(values, 12, AXIS_AT - 10);
  const levels = isText ? [] : y.ticks(4).map((tick) => ({ at: y(tick), label: y.tickFormat(4)(tick) }));
  const gutter = DIGIT_WIDTH * Math.max(0, ...levels.map(({ label }) => label.length));
  const x = scaleLinear([zoom.visible.from, zoom.visible.to], [gutter + MARGIN, width - MARGIN]);
  useGestures(ref, zoom, gutter + MARGIN, width - MARGIN);
  const path = line<Point>(
    ([time]) => x(time),
    ([, value]) => y(value),
  );
  const heightOf = (fault: Fault): number => y(fault.written ?? fault.truth ?? 0);
  // Zoomed far in, a dashed outline would otherwise be millions of pixels long.
  const nearScreen = (time: number): number => Math.max(-1, Math.min(width + 1, x(time)));
  const span = ({ from, to }: TimeWindow): { x: number; width: number } => ({
    x: nearScreen(from),
    width: Math.max(0, nearScreen(to) - nearScreen(from)),
  });
  const chooseNearest = (event: MouseEvent): void => {
    const { left, top } = ref.current!.getBoundingClientRect();
    const nearest = least(faults, (fault) =>
      Math.hypot(left + x(fault.time) - event.clientX, top + heightOf(fault) - event.clientY),
    );
    if (nearest) onChoose(nearest.index);
  };

  return (
    <div
      ref={ref}
      class="chart plot"
      tabIndex={0}
      role="application"
      aria-label={`Written and true values. The arrows choose a wrong value. ${ZOOM_KEYS}`}
      onKeyDown={(event) => handleChartKey(event, zoom, chosen?.time, onStep)}
      onClick={chooseNearest}
    >
      <svg width={width} height={HEIGHT} aria-hidden="true">
        {run && <rect class="run-read" {...span(run.read)} y={0.5} height={AXIS_AT} />}
        {run && <rect class="run-write" {...span(run.write)} y={0.5} height={AXIS_AT} />}
        <path class="levels" d={levels.map(({ at }) => `M0,${at}H${width}`).join('')} />
        <path class="truth" d={path(truth) ?? ''} />
        {written.length * PIXELS_PER_DOT > width ? (
          <path class="written-line" d={path(written) ?? ''} />
        ) : (
          written.map(([time, value]) => <circle key={time} class="written-dot" cx={x(time)} cy={y(value)} r={2} />)
        )}
        {faults.map((fault) => (
          <g key={fault.index}>
            {fault.verdict === Verdict.wrong && (
              <line
                class="error-stem"
                x1={x(fault.time)}
                x2={x(fault.time)}
                y1={heightOf(fault)}
                y2={y(fault.truth ?? 0)}
              />
            )}
            <FaultMark isMissing={fault.verdict === Verdict.missing} x={x(fault.time)} y={heightOf(fault)} />
          </g>
        ))}
        {chosen && <circle class="chosen" cx={x(chosen.time)} cy={heightOf(chosen)} r={8} />}
        <rect class="gutter" width={gutter + 2} height={AXIS_AT + 1} />
        {levels.map(({ at, label }) => (
          <text key={label} x={gutter} y={at + 4} text-anchor="end">
            {label}
          </text>
        ))}
        <TimeAxis x={x} y={AXIS_AT} width={width} labelsAt={15} />
      </svg>
    </div>
  );
}

function FaultMark({ isMissing, x, y }: { isMissing: boolean; x: number; y: number }): JSX.Element {
  const shape = isMissing ? 'h6v6h-6z' : 'l6,6m0,-6l-6,6';
  return <path class="fault" d={`M${x - 3},${y - 3}${shape}`} />;
}

export function PlotLegend(): JSX.Element {
  const entries: [string, JSX.Element][] = [
    ['true', <path class="truth" d="M0,7h16" />],
    ['written', <circle class="written-dot" cx={8} cy={7} r={2.5} />],
    ['wrong', <FaultMark isMissing={false} x={8} y={7} />],
    ['missing', <FaultMark isMissing x={8} y={7} />],
    ['chosen run', <rect class="run-read run-write" x="0.5" y="1.5" width="15" height="11" />],
  ];
  return (
    <figcaption class="legend">
      {entries.map(([label, mark]) => (
        <span key={label}>
          <svg width="16" height="14" aria-hidden="true">
            {mark}
          </svg>
          {label}
        </span>
      ))}
    </figcaption>
  );
}
