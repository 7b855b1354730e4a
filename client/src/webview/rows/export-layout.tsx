// How the export is read, shown over its first rows as an import dialog does.
import './export-layout.css';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ROLES } from '../../../../server/src/align/export/layout/layout';
import { EXPORT_FIELDS } from '../../../../server/src/align/export/options';
import type { Change, LayoutView } from '../../../../server/src/preview/view';
import type { ColumnRole } from '../../../../server/src/task/settings';
import { formatCount } from '../../../../server/src/text/count';
import { Icon, Link, Select } from '../controls/elements';
import { SelectField, TextField } from '../controls/fields';
import { useHost } from '../host';

const COLUMNS_AT_A_TIME = 40;
const optionsOf = <T extends string>(values: readonly T[]): { value: T; label: string }[] =>
  values.map((value) => ({ value, label: value[0]!.toUpperCase() + value.slice(1) }));
const ROLE_OPTIONS = optionsOf(ROLES);
const SEPARATOR_OPTIONS = optionsOf(['comma', 'semicolon', 'tab', 'bar', 'space']);

export function withRole({ statedRoles }: LayoutView, key: string, role: ColumnRole): Change {
  return { roles: [...statedRoles.filter(([other]) => other !== key), [key, role]] };
}

export function ExportLayout({ layout }: { layout: LayoutView }): JSX.Element {
  const unused = layout.columns.filter(({ role }) => role === 'unused').map(({ name, key }) => name || `column ${key}`);
  return (
    <details class="export-layout" open>
      <summary>
        <Icon name="chevron-down" />
        <h3>How the file is read</h3>
        {unused.length > 0 && <span class="quiet">Unused: {unused.join(', ')}</span>}
      </summary>
      <Source layout={layout} />
      {layout.rows.length > 0 && <FirstRows layout={layout} />}
    </details>
  );
}

/** Another sheet, separator or header makes other columns, so the roles that were given go. */
function Source({ layout }: { layout: LayoutView }): JSX.Element {
  const host = useHost();
  const { sheets, sheet, separator, headerRow, goodQuality = '', columns } = layout;
  const forget = (): void => void host.change(Object.fromEntries(EXPORT_FIELDS.map((field) => [field, null])));
  return (
    <div class="layout-fields">
      {sheets.length > 1 && (
        <SelectField
          setting="sheet"
          label="Sheet"
          value={sheet!}
          options={sheets.map((name) => ({ value: name, label: name }))}
          onChange={(name) => host.change({ sheet: name, headerRow: null, roles: null })}
        />
      )}
      {separator && (
        <SelectField
          setting="separator"
          label="Separator"
          value={separator}
          options={SEPARATOR_OPTIONS}
          onChange={(mark) => host.change({ separator: mark, roles: null })}
        />
      )}
      <TextField
        setting="headerRow"
        label="Header row"
        value={String(headerRow)}
        problemWith={(text) => (/^\d{0,4}$/.test(text) ? undefined : 'Give a line number, or 0 for no header.')}
        onCommit={(text) => host.change({ headerRow: text === '' ? null : Number(text), roles: null })}
      />
      {columns.some(({ role }) => role === 'quality') && (
        <TextField
          setting="goodQuality"
          label="Good quality codes"
          placeholder="Good, 192…"
          value={goodQuality}
          onCommit={(text) => host.change({ goodQuality: text || null })}
        />
      )}
      {layout.hasOwnChoices && (
        <Link title="Remove from the script all that it says about how to read this file" onClick={forget}>
          Forget my choices
        </Link>
      )}
    </div>
  );
}

function FirstRows({ layout }: { layout: LayoutView }): JSX.Element {
  const host = useHost();
  const [limit, setLimit] = useState(COLUMNS_AT_A_TIME);
  const { rows, headerRow, statedRoles } = layout;
  const width = layout.columns.length || Math.max(...rows.map(({ cells }) => cells.length));
  // Where no timestamp was found, the user can still say which column has them.
  const columns = Array.from({ length: Math.min(width, limit) }, (_, index) => {
    const key = String(index + 1);
    return layout.columns[index] ?? { key, name: '', role: new Map(statedRoles).get(key) ?? 'unused' };
  });
  return (
    <>
      <div class="first-rows" tabIndex={0}>
        <table aria-label="The first rows of the export">
          <thead>
            <tr>
              <td />
              {columns.map(({ key, role }) => (
                <td key={key}>
                  <Select
                    label={`Role of ${key}`}
                    value={role}
                    options={ROLE_OPTIONS}
                    onChange={(chosen) => host.change(withRole(layout, key, chosen))}
                  />
                </td>
              ))}
            </tr>
            <tr>
              <td class="line">{(layout.columns.length > 0 && headerRow) || ''}</td>
              {columns.map(({ key, name, role }) => (
                <th key={key} class={role} title={name}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ line, cells }) => (
              <tr key={line}>
                <td class="line">{line}</td>
                {columns.map(({ key, role }, index) => (
                  <td key={key} class={role} title={cells[index]}>
                    {cells[index]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {width > limit && <Link onClick={() => setLimit(2 * limit)}>Show more of the {formatCount(width)} columns</Link>}
    </>
  );
}
