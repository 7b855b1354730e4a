// `check --fix`.
import type { CheckFailure } from '../check/check-script';
import { readScript, textOf } from '../files/read-script';
import { describeFileError } from '../files/file-error';
import { FolderDefaultsCache } from '../files/folder-defaults';
import { replaceFile } from '../files/replace-file';
import type { OffsetChange } from '../rules/rule';
import { editSettings } from '../task/edit-block';
import { applyEdits } from '../text/span';
import { checkBatch } from './check-batch';
import { joinOutcomes, type Outcome } from './file-outcome';

const BYTE_ORDER_MARK = Buffer.from('\uFEFF');

/** Each file is read and checked afresh, because it may have changed since the run began. */
export async function fixFiles(found: Outcome): Promise<Outcome> {
  const folders = new FolderDefaultsCache();
  const outcomes: Outcome[] = [{ ...found, tasks: [] }];
  for (const task of found.tasks) {
    const { path } = task;
    if (task.fixable)
      outcomes.push(await fixScript(path, readScript(path), folders, (fixed) => replaceFile(path, fixed)));
    else outcomes.push({ tasks: [task], failures: [], others: 0 });
  }
  return joinOutcomes(outcomes);
}

export async function fixScript(
  path: string,
  script: Buffer | CheckFailure,
  folders: FolderDefaultsCache,
  save: (fixed: Buffer) => Promise<void>,
): Promise<Outcome> {
  const check = (bytes: typeof script): Outcome => checkBatch([{ path, text: textOf(bytes) }], folders);
  const before = check(script);
  const change = before.tasks[0]?.fixable;
  if (change === undefined || !Buffer.isBuffer(script)) return before;

  const notFixed = (cause: string): Outcome => ({
    ...before,
    failures: [{ path, message: `Not fixed, and left as it was: ${cause}.` }],
  });
  let fixed: Buffer | undefined;
  try {
    fixed = withOffsets(script, change);
    if (fixed === undefined) return notFixed('its "# /// script" block is not valid TOML');
    await save(fixed);
  } catch (error) {
    return notFixed(describeFileError(error));
  }
  const after = check(fixed);
  return { ...after, tasks: after.tasks.map((task) => ({ ...task, fixed: change })) };
}

/** The edit is ASCII, so it is made with one character for each byte. Even a byte that is not UTF-8 then survives. */
function withOffsets(bytes: Buffer, change: OffsetChange): Buffer | undefined {
  const mark = bytes.subarray(0, bytes.subarray(0, 3).equals(BYTE_ORDER_MARK) ? 3 : 0);
  const text = bytes.toString('latin1', mark.length);
  const edits = editSettings(text, change);
  return edits && Buffer.concat([mark, Buffer.from(applyEdits(text, edits), 'latin1')]);
}
