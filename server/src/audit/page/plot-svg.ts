// The audit's plot, for the HTML page and the preview alike. Each gives the colours of its classes.
import { extent } from 'd3-array';
import { type ScaleLinear, scaleLinear } from 'd3-scale';
import { line } from 'd3-shape';
import type { TimeWindow } from '../../align/channel';
import { type Html, html } from '../../text/html';
import type { Plot, PlotPoint } from '../report';

type Scale = ScaleLinear<number, number>;

const VALUES = { top: 26, bottom: 196 };
const DIFFERENCES = { top: 238, bottom: 328 };
const STRIP = { top: 338, height: 6 };
const HEIGHT = 366;
const PIXELS_PER_LETTER = 6.6;
/** With fewer points than this, each gets a dot. */
const FEW_POINTS = 64;

export function plotSvg({ period, titles, points, ticks, recompute }: Plot, width: number): Html {
  const level = scaleFor(
    points.flatMap(({ written, truth }) => [written ?? NaN, truth ?? NaN]),
    VALUES,
  );
  const gap = scaleFor([0, ...points.map(({ isFaulty, difference }) => (isFaulty ? difference : 0))], DIFFERENCES);
  const axes = [axisOf(level, 4), axisOf(gap, 3)].flat();
  const left = 10 + PIXELS_PER_LETTER * Math.max(...axes.map(({ label }) => label.length));
  const x = scaleLinear([period.from, period.to], [left, width - 1]);
  const across = ({ from, to }: TimeWindow, share = 1): Html => {
    const whole = x(to) - x(from);
    const drawn = whole > 4 ? share * whole : Math.max(whole, 1.5);
    return html`x="${round(x(from) + (whole - drawn) / 2)}" width="${round(drawn)}"`;
  };
  const middleOf = ({ from, to }: PlotPoint): number => x((from + to) / 2);
  const trace = (field: 'written' | 'truth'): Html => {
    const path = line<PlotPoint>(middleOf, (point) => level(point[field]!)).defined((point) => point[field] !== null);
    const isLone = (at: number): boolean => [at - 1, at + 1].every((it) => (points[it]?.[field] ?? null) === null);
    const dots = points
      .filter((point, at) => point[field] !== null && (points.length < FEW_POINTS || isLone(at)))
      .map((point) => html`<circle cx="${round(middleOf(point))}" cy="${round(level(point[field]!))}" r="2" />`);
    return html`<g class="${field}"><path d="${path.digits(1)(points) ?? ''}" />${dots}</g>`;
  };
  const bar = (point: PlotPoint): Html => {
    const [zero, end] = [gap(0), gap(point.difference)];
    const box = html`${across(point, 0.8)} y="${round(Math.min(zero, end))}"
    height="${round(Math.max(Math.abs(end - zero), 1))}"`;
    return html`<rect class="difference" ${box}><title>${point.label}</title></rect>`;
  };
  const room = (width - left) / (PIXELS_PER_LETTER * (ticks[0]?.[1].length ?? 1) + 18);
  const every = Math.ceil(ticks.length / room);
  const shownTicks = ticks.filter(([time, label], at) => {
    return at % every === 0 && x(time) + (PIXELS_PER_LETTER * label.length) / 2 < width;
  });

  const parts = [
    stretchesOnOutage(points).map(
      (it) => html`<rect class="outage" ${across(it)} y="${VALUES.top}" height="${VALUES.bottom - VALUES.top}" />`,
    ),
    axes.map(({ y, label }) => [
      html`<line class="grid" x1="${round(left)}" x2="${width}" y1="${y}" y2="${y}" />`,
      html`<text x="${round(left - 6)}" y="${y + 4}" text-anchor="end">${label}</text>`,
    ]),
    html`<text class="caption" x="0" y="${VALUES.top - 13}">${titles.values}</text>`,
    html`<text class="caption" x="0" y="${DIFFERENCES.top - 13}">${titles.differences}</text>`,
    trace('written'),
    trace('truth'),
    points.filter(({ isFaulty }) => isFaulty).map(bar),
    recompute.map((it) => html`<rect class="recompute" ${across(it)} y="${STRIP.top}" height="${STRIP.height}" />`),
    shownTicks.map(([time, label]) => [
      html`<line class="tick" x1="${round(x(time))}" x2="${round(x(time))}" y1="${HEIGHT - 21}" y2="${HEIGHT - 16}" />`,
      html`<text x="${round(x(time))}" y="${HEIGHT - 3}" text-anchor="middle">${label}</text>`,
    ]),
  ];
  const keys = [
    ['truth', 'True', true],
    ['written', titles.written, true],
    ['outage', 'Rests on an outage', points.some(({ isOnOutage }) => isOnOutage)],
    ['recompute', 'To recompute', recompute.length > 0],
  ] as const;
  const legend = keys.map(([name, label, isShown]) => isShown && html`<li class="${name}">${label}</li>`);
  const description = `${titles.written} and true values over time, and the difference between them`;
  return html`<svg viewBox="0 0 ${width} ${HEIGHT}" role="img" aria-label="${description}">${parts}</svg>
    <ul class="keys">
      ${legend}
    </ul>`;
}

function stretchesOnOutage(points: readonly PlotPoint[]): TimeWindow[] {
  const isEdge = (step: number) => (point: PlotPoint, at: number) => point.isOnOutage && !points[at + step]?.isOnOutage;
  const lasts = points.filter(isEdge(1));
  return points.filter(isEdge(-1)).map(({ from }, nth) => ({ from, to: lasts[nth]!.to }));
}

function scaleFor(values: readonly number[], { top, bottom }: typeof VALUES): Scale {
  const [low = 0, high = 0] = extent(values);
  return scaleLinear([low, high], [bottom, top]).nice(4);
}

function axisOf(scale: Scale, count: number): { y: number; label: string }[] {
  const format = scale.tickFormat(count, ',~f');
  const isFlat = scale.domain()[0] === scale.domain()[1];
  return scale.ticks(count).map((tick) => ({
    y: Math.round(scale(tick)),
    label: isFlat || Math.abs(tick) >= 1e12 ? String(Number(tick.toPrecision(6))) : format(tick),
  }));
}

function round(pixels: number): number {
  return Math.round(pixels * 10) / 10;
}
