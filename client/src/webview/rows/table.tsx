import type { JSX, RefObject } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { RowAddress, SheetView, TableRow } from '../../../../server/src/preview/view';
import { formatCount } from '../../../../server/src/text/count';
import { formatStamp, formatValue } from '../format';
import { useAnswer, useHost } from '../host';
import { GlyphIcon, ORIGINS } from './glyph';
import {
  firstRowAt,
  firstRowShowing,
  lastFirstRow,
  ROW_HEIGHT,
  ROWS_IN_VIEW,
  scrollLength,
  shareAt,
} from './table-scroll';

/** The block in view is fetched with the one on either side, so that ordinary scrolling never shows a blank. */
const BLOCK = 100;

const MOVES: Readonly<Record<string, number | undefined>> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -ROWS_IN_VIEW,
  PageDown: ROWS_IN_VIEW,
  Home: -Infinity,
  End: Infinity,
};

interface TableProps {
  sheet: SheetView;
  selected: RowAddress | undefined;
  onSelect: (index: number) => void;
}

export function RowsTable({ sheet, selected, onSelect }: TableProps): JSX.Element {
  const host = useHost();
  const id = useId();
  const { rows, columns, hasMilliseconds } = sheet;
  const { ref, first, onScroll } = useScroll(rows, selected);
  const frameHeight = useFrameHeight(ref);
  const start = Math.max(0, (Math.floor(first / BLOCK) - 1) * BLOCK);
  const fetched = useAnswer(
    async () => ({ columns: columns.length, start, rows: await host.rows(start, 3 * BLOCK) }),
    [sheet.id, start],
  );
  const rowAt = (index: number): TableRow | undefined =>
    fetched?.columns === columns.length ? fetched.rows?.[index - fetched.start] : undefined;

  const onKeyDown = (event: KeyboardEvent): void => {
    const move = MOVES[event.key];
    if (move === undefined) return;
    event.preventDefault();
    onSelect(Math.max(0, Math.min(rows - 1, (selected?.index ?? first - 1) + move)));
  };
  const inView = Array.from({ length: Math.min(rows, ROWS_IN_VIEW) }, (_, offset) => first + offset);
  const widths = `${formatCount(rows).length + 2.5}ch ${hasMilliseconds ? 25.5 : 21.5}ch`;
  return (
    <div
      ref={ref}
      class="table"
      role="grid"
      tabIndex={0}
      aria-label="Rows"
      aria-rowcount={rows + 1}
      aria-activedescendant={selected && inView.includes(selected.index) ? `${id}-${selected.index}` : undefined}
      style={{
        '--row-height': `${ROW_HEIGHT}px`,
        '--rows-in-view': ROWS_IN_VIEW,
        '--frame-height': `${frameHeight}px`,
        '--columns': `${widths} repeat(${columns.length}, minmax(14ch, 1fr))`,
      }}
      onScroll={onScroll}
      onKeyDown={onKeyDown}
    >
      <div class="table-length" role="presentation" style={{ height: `${scrollLength(rows)}px` }}>
        <div class="table-window" role="rowgroup">
          <div class="table-row head" role="row" aria-rowindex={1}>
            <span role="columnheader" aria-label="Row" />
            <span role="columnheader" class="stamp">
              Timestamp (UTC)
            </span>
            {columns.map(({ name, isOutput }) => (
              <span key={name} role="columnheader" class={isOutput ? 'output' : 'input'} title={name}>
                <span>{name}</span>
              </span>
            ))}
          </div>
          {inView.map((index) => {
            const row = rowAt(index);
            return (
              <div
                key={index}
                id={`${id}-${index}`}
                class="table-row"
                role="row"
                aria-rowindex={index + 2}
                aria-selected={index === selected?.index}
                onClick={() => onSelect(index)}
              >
                <span role="rowheader">{formatCount(index + 1)}</span>
                <span role="gridcell" class="stamp">
                  {row && formatStamp(row.time, hasMilliseconds)}
                </span>
                {row?.cells.map((cell, column) => (
                  <Cell key={column} {...cell} />
                ))}
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}

function Cell({ value, origin }: TableRow['cells'][number]): JSX.Element {
  const text = typeof value === 'number' ? formatValue(value) : (value ?? '');
  const kind = origin === undefined ? undefined : ORIGINS[origin];
  const full = [value, kind?.label].filter((part) => part !== null && part !== undefined).join(', ');
  return (
    <span role="gridcell" class={kind ? 'input' : 'output'} title={full} aria-label={full}>
      <span>{text}</span>
      {kind && <GlyphIcon name={kind.glyph} />}
    </span>
  );
}

/** The border, and the scroll bar along the bottom when there is one. */
function useFrameHeight(ref: RefObject<HTMLElement | null>): number {
  const [height, setHeight] = useState(0);
  useLayoutEffect(() => {
    const element = ref.current!;
    const observer = new ResizeObserver(() => setHeight(element.offsetHeight - element.clientHeight));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return height;
}

function useScroll(
  rows: number,
  selected: RowAddress | undefined,
): { ref: RefObject<HTMLDivElement | null>; first: number; onScroll: () => void } {
  const ref = useRef<HTMLDivElement>(null);
  const [wanted, setFirst] = useState(0);
  const first = Math.min(wanted, lastFirstRow(rows));
  // A pixel may be several rows, so a position that was set here must not be read back.
  const setTo = useRef<number | undefined>(undefined);
  const travelOf = ({ scrollHeight, clientHeight }: HTMLElement): number => Math.max(1, scrollHeight - clientHeight);

  useLayoutEffect(() => {
    const element = ref.current!;
    const next = selected ? firstRowShowing(selected.index, first, rows) : first;
    setFirst(next);
    element.scrollTop = shareAt(next, rows) * travelOf(element);
    setTo.current = element.scrollTop;
  }, [selected, rows]);

  const onScroll = (): void => {
    const element = ref.current!;
    if (element.scrollTop === setTo.current) return;
    setTo.current = undefined;
    setFirst(firstRowAt(element.scrollTop / travelOf(element), rows));
  };
  return { ref, first, onScroll };
}
