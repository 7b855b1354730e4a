import { isAbsolute, relative, sep } from 'node:path';
import { EXPORT_FIELDS } from '../../../server/src/align/export/options';
import type { Change } from '../../../server/src/preview/view';
import { editSettings } from '../../../server/src/task/edit-block';
import { readSettings } from '../../../server/src/task/read-settings';
import type { TextEdit } from '../../../server/src/text/span';

/** Gives nothing while the block cannot be read. The folder's defaults are not copied into it. */
export function editsFor(text: string, { functions, channels, roles, ...plain }: Change): TextEdit[] | undefined {
  const own = readSettings(text).settings;
  return editSettings(text, {
    ...plain,
    roles: roles && new Map(roles),
    functions: functions && new Map([...(own.functions ?? []), ...functions]),
    channels: channels && new Map([...(own.channels ?? []), ...channels]),
  });
}

/** What was answered about one file says nothing of the next, and would make it read wrongly without a word. */
export const NO_EXPORT: Change = Object.fromEntries(['data', ...EXPORT_FIELDS].map((field) => [field, null]));

/** Relative and with forward slashes where it can be, so that the script works on a colleague's machine too. */
export function dataSetting(file: string, scriptFolder: string | undefined): string {
  const path = scriptFolder === undefined ? file : relative(scriptFolder, file);
  return isAbsolute(path) ? path : path.replaceAll(sep, '/');
}
