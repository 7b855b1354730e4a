import { dirname, join, parse } from 'node:path';
import { type TextDocument, Uri, window, workspace } from 'vscode';
import type { Tag } from '../../../server/src/preview/view';
import { counted } from '../../../server/src/text/count';

/** The script's own folder, or for one that is not on disk the workspace's. */
export function folderOf({ uri }: TextDocument): string | undefined {
  if (uri.scheme === 'file') return dirname(uri.fsPath);
  return workspace.workspaceFolders?.find((folder) => folder.uri.scheme === 'file')?.uri.fsPath;
}

export async function askForExport(
  document: TextDocument,
  title = 'Choose a historian export',
): Promise<string | undefined> {
  const folder = folderOf(document);
  const chosen = await window.showOpenDialog({
    title,
    openLabel: 'Use in Preview',
    defaultUri: folder === undefined ? undefined : Uri.file(folder),
    filters: { Exports: ['csv', 'tsv', 'txt', 'xlsx', 'CSV', 'TSV', 'TXT', 'XLSX'], 'All files': ['*'] },
  });
  return pathOnDisk(chosen?.[0]);
}

const SAVED_FILES = {
  rows: { title: 'Export the rows', ending: 'rows.csv', filters: { CSV: ['csv'] } },
  page: { title: 'Save the audit as a page', ending: 'audit.html', filters: { HTML: ['html'] } },
  values: { title: 'Save the corrected values', ending: 'corrected.csv', filters: { CSV: ['csv'] } },
};

export async function askWhereToSave(
  document: TextDocument,
  file: keyof typeof SAVED_FILES,
): Promise<string | undefined> {
  const folder = folderOf(document);
  const { title, ending, filters } = SAVED_FILES[file];
  const name = `${parse(document.fileName).name}-${ending}`;
  const chosen = await window.showSaveDialog({
    title,
    defaultUri: folder === undefined ? undefined : Uri.file(join(folder, name)),
    filters,
  });
  return pathOnDisk(chosen);
}

export async function askForTag(input: string, tags: readonly Tag[]): Promise<string | undefined> {
  const items = tags.map(({ name, events }) => ({
    // A label turns `$(name)` into an icon.
    label: name.replaceAll('$(', '\\$('),
    // In a large export, only the script's own tags are counted.
    description: events ? counted(events, 'event') : undefined,
    name,
  }));
  return (await window.showQuickPick(items, { title: `Which tag feeds ${input}?`, placeHolder: 'Filter by name' }))
    ?.name;
}

function pathOnDisk(uri: Uri | undefined): string | undefined {
  if (uri === undefined || uri.scheme === 'file') return uri?.fsPath;
  void window.showErrorMessage('Choose a file on the disk where the workspace is.');
  return undefined;
}
