import type { CheckedTask } from '../check/check-script';
import type { OffsetChange } from '../rules/rule';
import { editSettings } from '../task/edit-block';
import { applyEdits } from '../text/span';

const BYTE_ORDER_MARK = Buffer.from('\uFEFF');

/** What `--fix` would record. A hint is the author's to weigh, and a file that is not fully read is left alone. */
export function fixableOffsets({ findings }: CheckedTask): OffsetChange | undefined {
  if (findings.some(({ rule }) => rule === 'syntax-error' || rule === 'invalid-task-setting')) return undefined;
  const changes = findings.flatMap(({ severity, offsets }) => (severity === 'hint' ? [] : (offsets ?? [])));
  const change: OffsetChange = Object.assign({}, ...changes);
  return Object.keys(change).length > 0 ? change : undefined;
}

/** The edit is ASCII, so it is made with one character for each byte. Even a byte that is not UTF-8 then survives. */
export function withOffsets(bytes: Buffer, change: OffsetChange): Buffer | undefined {
  const mark = bytes.subarray(0, bytes.subarray(0, 3).equals(BYTE_ORDER_MARK) ? 3 : 0);
  const text = bytes.toString('latin1', mark.length);
  const edits = editSettings(text, change);
  return edits && Buffer.concat([mark, Buffer.from(applyEdits(text, edits), 'latin1')]);
}
