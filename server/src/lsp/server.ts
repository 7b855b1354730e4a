import {
  type Connection,
  DocumentDiagnosticReportKind,
  type InitializeParams,
  type ServerCapabilities,
  type TextDocumentIdentifier,
  TextDocuments,
  TextDocumentSyncKind,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { version } from '../../../package.json';
import { DefaultsChangedNotification, TaskRequest, TasksRequest } from '../protocol';
import { AFTER_FIX, afterFix } from './after-fix';
import { type Client, describeClient } from './client';
import { codeActions, resolveCodeAction } from './code-actions';
import { codeLenses } from './code-lens';
import { completions, TRIGGER_CHARACTERS } from './completion/completion';
import { diagnosticsOf, type RuleLinks, ruleLinks } from './diagnostics';
import { hover } from './hover/hover';
import { inlayHints } from './inlay-hints';
import { OpenScripts, type TaskDocument } from './open-scripts';
import { summaryOf } from './summary';
import { workspaceTasks } from './workspace-tasks';

const CAPABILITIES: ServerCapabilities = {
  diagnosticProvider: { identifier: 'windowlint', interFileDependencies: false, workspaceDiagnostics: false },
  codeActionProvider: { codeActionKinds: ['quickfix'], resolveProvider: true },
  executeCommandProvider: { commands: [AFTER_FIX] },
  hoverProvider: true,
  codeLensProvider: {},
  inlayHintProvider: true,
  completionProvider: { triggerCharacters: TRIGGER_CHARACTERS },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
};

/** Many editors watch no files, and none watches above its workspace, where the nearest pyproject.toml may be. */
const DEFAULTS_POLL_INTERVAL = 1000;

interface Session {
  readonly connection: Connection;
  readonly client: Client;
  readonly scripts: OpenScripts;
  readonly links: RuleLinks;
  /** Once it is aborted, nothing more may be sent. */
  readonly shutdown: AbortSignal;
}

/** `rulePages` is the folder that holds a Markdown page for each rule. */
export function serve(connection: Connection, rulePages: string): void {
  connection.onInitialize((params) => {
    const client = describeClient(params);
    const scripts = new OpenScripts((message) => connection.console.error(message));
    const stop = new AbortController();
    connection.onShutdown(() => stop.abort());
    const session = { connection, client, scripts, links: ruleLinks(client, rulePages), shutdown: stop.signal };
    followDocuments(session);
    followDefaults(session);
    answerAboutDocuments(session);
    answerAboutWorkspace(session, params);
    connection.console.info(`windowlint ${version} has started, on Node ${process.version}.`);
    const diagnosticProvider = client.pullsDiagnostics ? CAPABILITIES.diagnosticProvider : undefined;
    return { capabilities: { ...CAPABILITIES, diagnosticProvider }, serverInfo: { name: 'windowlint', version } };
  });
  connection.listen();
}

function followDocuments(session: Session): void {
  const { connection, client, scripts } = session;
  const waiting = new Set<string>();
  const pushSoon = (uri: string): void => {
    if (client.pullsDiagnostics || waiting.has(uri)) return;
    waiting.add(uri);
    // Edits that have queued up are taken in first, so that only the newest text is checked.
    setTimeout(() => waiting.delete(uri) && push(session, uri));
  };

  const documents = new TextDocuments(TextDocument);
  documents.onDidChangeContent(({ document }) => {
    scripts.update(document);
    pushSoon(document.uri);
  });
  documents.onDidClose(({ document }) => {
    scripts.close(document.uri);
    pushSoon(document.uri);
  });
  documents.listen(connection);
}

function followDefaults(session: Session): void {
  const { connection, client, scripts } = session;
  const reread = (): void => {
    const changed = scripts.rereadDefaults();
    if (changed.length === 0) return;
    if (!client.pullsDiagnostics) for (const uri of changed) push(session, uri);
    void Promise.allSettled([
      client.refreshesDiagnostics && connection.languages.diagnostics.refresh(),
      client.refreshesLenses && connection.sendRequest('workspace/codeLens/refresh'),
      client.refreshesHints && connection.languages.inlayHint.refresh(),
      client.hasCommands && connection.sendNotification(DefaultsChangedNotification),
    ]);
  };
  const poll = setInterval(reread, DEFAULTS_POLL_INTERVAL).unref();
  connection.onDidChangeWatchedFiles(reread);
  session.shutdown.addEventListener('abort', () => clearInterval(poll));
}

function push({ connection, scripts, links, shutdown }: Session, uri: string): void {
  if (shutdown.aborted) return;
  const checked = scripts.checked(uri);
  const diagnostics = checked ? diagnosticsOf(checked, links) : [];
  void connection.sendDiagnostics({ uri, version: checked?.document.version, diagnostics });
}

/** Every answer is worked out without a pause, so no edit can come between the text and the answer. */
function answerAboutDocuments({ connection, client, scripts, links }: Session): void {
  const forTask =
    <P extends { textDocument: TextDocumentIdentifier }, R>(feature: (script: TaskDocument, params: P) => R) =>
    (params: P): R | null => {
      const script = scripts.task(params.textDocument.uri);
      return script ? feature(script, params) : null;
    };

  connection.languages.diagnostics.on(({ textDocument }) => {
    const checked = scripts.checked(textDocument.uri);
    return { kind: DocumentDiagnosticReportKind.Full, items: checked ? diagnosticsOf(checked, links) : [] };
  });
  connection.onCodeAction(forTask((script, params) => codeActions(script, params, client, links)));
  connection.onCodeActionResolve((action) => resolveCodeAction(action, scripts));
  connection.onExecuteCommand((params) => afterFix(params, connection, client));
  connection.onHover(forTask((script, { position }) => hover(script, position)));
  connection.onCodeLens(forTask((script) => codeLenses(script, client)));
  connection.languages.inlayHint.on(forTask((script, { range }) => inlayHints(script, range)));
  connection.onCompletion(forTask((script, { position }) => completions(script, position, client)));
  connection.onRequest(TaskRequest, ({ uri }) => {
    const checked = scripts.checked(uri);
    return (checked && summaryOf(checked)) ?? null;
  });
}

function answerAboutWorkspace({ connection, client, scripts }: Session, params: InitializeParams): void {
  const folders = new Set(params.workspaceFolders?.map(({ uri }) => uri) ?? (params.rootUri ? [params.rootUri] : []));
  connection.onInitialized(() => {
    if (!client.changesFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      for (const { uri } of removed) folders.delete(uri);
      for (const { uri } of added) folders.add(uri);
    });
  });
  connection.onRequest(TasksRequest, (cancellation) => workspaceTasks([...folders], scripts, cancellation));
}
