import { isAscii, isUtf8 } from 'node:buffer';
import { editSettings, type SettingsChange } from '../task/edit-block';
import { applyEdits } from '../text/span';

const BYTE_ORDER_MARK = Buffer.from('\uFEFF');

/**
 * Keeps every other byte. A script that is not UTF-8 is edited with one character for each byte, which suits only ASCII
 * values. Gives nothing while its block is not valid TOML.
 */
export function withSettings(bytes: Buffer, change: SettingsChange): Buffer | undefined {
  const mark = bytes.subarray(0, bytes.subarray(0, 3).equals(BYTE_ORDER_MARK) ? 3 : 0);
  const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
  if (encoding === 'latin1' && !editSettings('', change)?.every(({ text }) => isAscii(Buffer.from(text)))) {
    throw new Error('a setting has letters that need the script to be saved as UTF-8');
  }
  const text = bytes.toString(encoding, mark.length);
  const edits = editSettings(text, change);
  return edits && Buffer.concat([mark, Buffer.from(applyEdits(text, edits), encoding)]);
}
