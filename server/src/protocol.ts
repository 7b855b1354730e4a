// Every message between the server, the VS Code client and the webview that LSP does not define.
import { NotificationType0, RequestType, RequestType0 } from 'vscode-languageserver-protocol';

export interface InitializationOptions {
  /** The client has the commands in `ClientCommand`, so lenses and links may use them. */
  readonly hasCommands?: boolean;
}

/** Each takes a script's URI as a string, except `openRulePage`, which takes a rule's name. */
export type ClientCommand = 'windowlint.copyOffsets' | 'windowlint.openPreview' | 'windowlint.openRulePage';

/** The task in an open document, or null if it is ordinary Python. */
export const TaskRequest = new RequestType<{ uri: string }, TaskSummary | null, void>('windowlint/task');

/** Every task in the workspace's folders and open documents, worst first. */
export const TasksRequest = new RequestType0<TaskSummary[], void>('windowlint/tasks');

/** An answer to `TaskRequest` or `TasksRequest` may be out of date, for a reason other than an edit. */
export const TasksChangedNotification = new NotificationType0('windowlint/tasksChanged');

export interface TaskSummary {
  readonly uri: string;
}
