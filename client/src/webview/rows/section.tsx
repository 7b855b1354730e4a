import './rows.css';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { RowAddress, SheetView, TaskView } from '../../../../server/src/preview/view';
import { counted, formatCount } from '../../../../server/src/text/count';
import { formatInstant } from '../../../../server/src/time/format-instant';
import { useZoom, ZoomButtons } from '../chart/zoom';
import { Checkbox, Icon, Link } from '../controls/elements';
import { Notice, Section } from '../controls/layout';
import { useHost } from '../host';
import { DataSource } from './data-source';
import { ModeSettings } from './mode-settings';
import { Modes } from './modes';
import { RowsTable } from './table';
import { Tags } from './tags';
import { Timeline } from './timeline';

export function RowsSection({ task }: { task: TaskView }): JSX.Element {
  const host = useHost();
  const { data, alignment, sheet, replay } = task;
  const needsAnswer = data.kind === 'question' || (data.kind === 'export' && !sheet);
  return (
    <Section title="Rows" summary="what the script is given" news={needsAnswer ? data.kind : undefined}>
      <DataSource data={data} isInherited={task.isDataInherited} />
      {data.kind === 'export' && <Tags inputs={alignment.inputs} />}
      {sheet && <Modes alignment={alignment} />}
      {sheet && <ModeSettings alignment={alignment} />}
      {replay.kind === 'done' && !replay.isStale && (
        <Checkbox isChecked={replay.areOutputsShown} onChange={(isShown) => host.showOutputs(isShown)}>
          {replay.isGenerated
            ? 'Show the replay’s longer channels, with the outputs'
            : 'Show the outputs of the replay'}
        </Checkbox>
      )}
      {sheet && <LinkedViews sheet={sheet} />}
    </Section>
  );
}

/** The timeline and the table share one selected row. */
function LinkedViews({ sheet }: { sheet: SheetView }): JSX.Element {
  const host = useHost();
  const zoom = useZoom(sheet.extent, sheet.openingSpan);
  const [selection, setSelection] = useState<{ sheet: string; row: RowAddress }>();
  const selected = selection?.sheet === sheet.id ? selection.row : undefined;
  const select = async (found: Promise<RowAddress | undefined>): Promise<void> => {
    const row = await found;
    if (!row) return;
    setSelection({ sheet: sheet.id, row });
    zoom.reveal(row.time);
  };
  const selectIndex = (index: number): void => void select(host.rowAddress(index));
  const selectTime = (time: number): void => void select(host.nearestRow(time));

  return (
    <>
      <div class="heading">
        <h3>Timeline</h3>
        <span class="quiet">from {formatInstant(Math.floor(zoom.visible.from / 1000) * 1000)} UTC</span>
        <ZoomButtons state={zoom} anchor={selected?.time} />
      </div>
      <Timeline sheet={sheet} zoom={zoom} selected={selected} onSelectIndex={selectIndex} onSelectTime={selectTime} />
      {sheet.problem ? (
        <Notice level="warning" isBoxed>
          No rows. {sheet.problem}
        </Notice>
      ) : (
        <>
          <div class="heading">
            <h3 aria-live="polite">{counted(sheet.rows - sheet.outputOnlyRows, 'row')}</h3>
            {sheet.outputOnlyRows > 0 && (
              <span class="quiet">and {formatCount(sheet.outputOnlyRows)} with only an output</span>
            )}
            <span class="tools">
              <Link onClick={() => void host.exportRows()}>
                <Icon name="export" /> Export as CSV…
              </Link>
            </span>
          </div>
          <RowsTable sheet={sheet} selected={selected} onSelect={selectIndex} />
        </>
      )}
    </>
  );
}
