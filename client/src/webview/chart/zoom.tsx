import { scaleLinear } from 'd3-scale';
import { select } from 'd3-selection';
import { type D3ZoomEvent, zoom, zoomIdentity } from 'd3-zoom';
import type { JSX, RefObject } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { TimeWindow } from '../../../../server/src/align/channel';
import { IconButton } from '../controls/elements';
import { keepInside, panned, revealing, SHORTEST_SPAN, spanOf, zoomed } from './visible-time';

export interface Zoom {
  readonly extent: TimeWindow;
  readonly visible: TimeWindow;
  show(this: void, visible: TimeWindow): void;
  reveal(this: void, time: number): void;
}

/** It starts again at `openingSpan` whenever the extent changes. */
export function useZoom(extent: TimeWindow, openingSpan: number): Zoom {
  const key = `${extent.from} ${extent.to}`;
  const opening = useMemo(() => ({ from: extent.from, to: extent.from + openingSpan }), [key]);
  const [chosen, setChosen] = useState<{ key: string; visible: TimeWindow }>();
  const visibleFor = (state: typeof chosen): TimeWindow => (state?.key === key ? state.visible : opening);
  return {
    extent,
    visible: visibleFor(chosen),
    show: (visible) => setChosen({ key, visible: keepInside(visible, extent) }),
    reveal: (time) => setChosen((last) => ({ key, visible: keepInside(revealing(visibleFor(last), time), extent) })),
  };
}

/** Drag pans; pinching, or the wheel with Ctrl or Cmd, zooms. The plain wheel is left to scroll the page. */
export function useGestures(ref: RefObject<HTMLElement | null>, state: Zoom, left: number, right: number): void {
  const { extent, visible } = state;
  const latest = useRef(state);
  latest.current = state;
  const whole = scaleLinear([extent.from, extent.to], [left, right]);

  const behaviour = useMemo(() => {
    const corners: [[number, number], [number, number]] = [
      [left, 0],
      [right, 1],
    ];
    return zoom<HTMLElement, unknown>()
      .extent(corners)
      .translateExtent(corners)
      .scaleExtent([1, Math.max(1, spanOf(extent) / SHORTEST_SPAN)])
      .clickDistance(3)
      .wheelDelta(({ deltaY }: WheelEvent) => -Math.max(-50, Math.min(50, deltaY)) / 100)
      .filter((event: MouseEvent) => (event.type === 'wheel' ? event.ctrlKey || event.metaKey : !event.button))
      .on('zoom', ({ transform }: D3ZoomEvent<HTMLElement, unknown>) => {
        const [from = 0, to = 0] = transform.rescaleX(whole).domain();
        latest.current.show({ from, to });
      });
  }, [extent.from, extent.to, left, right]);

  useLayoutEffect(() => {
    const element = select(ref.current!).call(behaviour).on('dblclick.zoom', null);
    return () => void element.on('.zoom', null);
  }, [behaviour]);

  // Keys, buttons and the other chart move the view too. Setting the property tells d3 without raising an event.
  useLayoutEffect(() => {
    const scale = spanOf(extent) / spanOf(visible);
    const transform = zoomIdentity.translate(left - scale * whole(visible.from), 0).scale(scale);
    select(ref.current).property('__zoom', transform);
  }, [behaviour, visible.from, visible.to]);
}

export const ZOOM_KEYS = 'Plus and minus zoom, 0 shows all, and Shift with an arrow pans.';

/** The plain arrows are the caller's: `step` is told which way. */
export function handleChartKey(
  event: KeyboardEvent,
  state: Zoom,
  anchor: number | undefined,
  step: (direction: 1 | -1) => void,
): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const { visible, extent, show } = state;
  const arrow = (direction: 1 | -1): void => (event.shiftKey ? show(panned(visible, direction / 4)) : step(direction));
  const actions: Record<string, (() => void) | undefined> = {
    '+': () => show(zoomed(visible, 2, anchor)),
    '=': () => show(zoomed(visible, 2, anchor)),
    '-': () => show(zoomed(visible, 1 / 2, anchor)),
    '0': () => show(extent),
    ArrowLeft: () => arrow(-1),
    ArrowRight: () => arrow(1),
  };
  const action = actions[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

export function ZoomButtons({ state, anchor }: { state: Zoom; anchor?: number }): JSX.Element {
  const { visible, extent, show } = state;
  return (
    <span class="tools">
      <IconButton icon="zoom-in" label="Zoom in (+)" onClick={() => show(zoomed(visible, 2, anchor))} />
      <IconButton icon="zoom-out" label="Zoom out (−)" onClick={() => show(zoomed(visible, 1 / 2, anchor))} />
      <IconButton icon="screen-full" label="Show all (0)" onClick={() => show(extent)} />
    </span>
  );
}
