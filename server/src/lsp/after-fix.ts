// What follows a quick fix: a reminder that Stream has not changed, or a blank selected for typing over.
import {
  type Command,
  type Connection,
  type ExecuteCommandParams,
  MessageType,
  type Range,
  ShowMessageNotification,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Finding, Fix, OffsetChange } from '../rules/rule';
import { OFFSET_FIELDS } from '../rules/shared/offset-changes';
import { SCHEMA } from '../task/schema';
import { applyEdits } from '../text/span';
import { formatDuration } from '../time/duration';
import type { Client } from './client';
import { rangeOf } from './positions';

export const AFTER_FIX = 'windowlint.afterFix';

interface AfterFix {
  readonly uri: string;
  readonly reminder?: string;
  readonly selection?: Range;
}

export function afterFixCommand(document: TextDocument, { offsets }: Finding, fix: Fix): Command | undefined {
  const { uri } = document;
  const { kind, edits, blank } = fix;
  const edited = (): TextDocument => TextDocument.create(uri, 'python', 0, applyEdits(document.getText(), edits));
  const after: AfterFix = {
    uri,
    reminder: kind === 'offsets' ? offsets && reminderOf(offsets) : undefined,
    selection: blank && rangeOf(edited(), blank),
  };
  return after.reminder || after.selection
    ? { title: 'After the fix', command: AFTER_FIX, arguments: [after] }
    : undefined;
}

export async function afterFix(params: ExecuteCommandParams, connection: Connection, client: Client): Promise<null> {
  const { uri, reminder, selection }: Partial<AfterFix> = params.arguments?.[0] ?? {};
  if (reminder)
    await connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Info, message: reminder });
  if (uri && selection && client.showsDocuments)
    await connection.window.showDocument({ uri, selection, takeFocus: true });
  return null;
}

function reminderOf(change: OffsetChange): string | undefined {
  const values = OFFSET_FIELDS.flatMap((field) => {
    const duration = change[field];
    return duration === undefined ? [] : `${SCHEMA[field].label} to ${formatDuration(duration ?? 0)}`;
  });
  if (values.length === 0) return undefined;
  return `Now set ${values.join(' and ')} on this task's Time Alignment tab in Stream. The script only keeps a record.`;
}
