// An editor's side of LSP, for tests. In a script, ‸ marks the cursor.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { onTestFinished } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import * as lsp from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { serve } from '../../server/src/lsp/server';
import { temporaryFolder, type Files } from './folders';
import { PROJECT_ROOT } from './toolchain';

const CURSOR = '‸';

export const ACTION_LITERALS = { codeActionLiteralSupport: { codeActionKind: { valueSet: ['quickfix'] } } };

const PULLING: lsp.ClientCapabilities = { textDocument: { diagnostic: {} } };

/** What a test's editor takes unless the test says otherwise. */
const USUAL: lsp.TextDocumentClientCapabilities = {
  hover: { contentFormat: ['markdown'] },
  completion: { completionItem: { documentationFormat: ['markdown'] } },
  codeAction: ACTION_LITERALS,
};

export interface ClientOptions {
  readonly files?: Files;
  readonly capabilities?: lsp.ClientCapabilities;
  readonly initializationOptions?: unknown;
  /** The workspace's folders, among `files`. */
  readonly folders?: readonly string[];
}

/** Starts a server in this process, and sends it nothing. It is stopped when the test ends. */
export function startServer(files?: Files): TestClient {
  const [toServer, toClient] = [new PassThrough(), new PassThrough()];
  const [reader, writer] = [new lsp.StreamMessageReader(toServer), new lsp.StreamMessageWriter(toClient)];
  let server: lsp.Connection;
  serve((options) => (server = lsp.createConnection(reader, writer, options)), join(PROJECT_ROOT, 'docs', 'rules'));
  const connection = lsp.createMessageConnection(toClient, toServer);
  const client = new TestClient(connection, temporaryFolder(files));
  onTestFinished(async () => {
    // The test may have shut it down already.
    await connection.sendRequest('shutdown').catch(() => {});
    connection.dispose();
    server.dispose();
    rmSync(client.folder, { recursive: true });
  });
  return client;
}

export async function connect(options: ClientOptions = {}): Promise<TestClient> {
  const client = startServer(options.files);
  await client.initialize(options);
  return client;
}

export async function openScript(marked: string, options?: ClientOptions): Promise<OpenScript> {
  return (await connect(options)).open(marked);
}

/** A script with these lines in its settings block. The code starts on line `settings.length + 4`. */
export function withSettings(settings: readonly string[], code: string): string {
  return ['# /// script', '# [tool.windowlint]', ...settings.map((line) => `# ${line}`), '# ///', code].join('\n');
}

export class TestClient {
  capabilities: lsp.ServerCapabilities = {};
  private readonly messages: { method: string; params: unknown }[] = [];

  constructor(
    readonly connection: lsp.MessageConnection,
    readonly folder: string,
  ) {
    connection.onNotification((method, params) => void this.messages.push({ method, params }));
    connection.onRequest((method, params) => {
      this.messages.push({ method, params });
      return method === 'workspace/applyEdit' ? { applied: true } : null;
    });
    connection.listen();
  }

  async initialize({ capabilities = PULLING, initializationOptions, folders = [''] }: ClientOptions): Promise<void> {
    const workspaceFolders = folders.map((name) => ({ name, uri: this.uriOf(name) }));
    const params = {
      processId: null,
      rootUri: null,
      capabilities: { ...capabilities, textDocument: { ...USUAL, ...capabilities.textDocument } },
      initializationOptions,
      workspaceFolders,
    };
    this.capabilities = (await this.connection.sendRequest(lsp.InitializeRequest.type, params)).capabilities;
    await this.connection.sendNotification('initialized', {});
  }

  uriOf(path: string): string {
    return URI.file(join(this.folder, path)).toString();
  }

  /** The parameters of each request or notification of this kind that the server has sent. */
  received<P>(method: string): P[] {
    return this.messages.filter((message) => message.method === method).map(({ params }) => params as P);
  }

  async open(marked: string, uri = this.uriOf('task.py')): Promise<OpenScript> {
    const text = marked.replace(CURSOR, '');
    const textDocument = { uri, languageId: 'python', version: 1, text };
    await this.connection.sendNotification('textDocument/didOpen', { textDocument });
    return new OpenScript(this, TextDocument.create(uri, 'python', 1, text), marked.indexOf(CURSOR));
  }
}

export class OpenScript {
  constructor(
    readonly client: TestClient,
    readonly document: TextDocument,
    private readonly cursor: number,
  ) {}

  get text(): string {
    return this.document.getText();
  }

  /** Without a cursor, the whole script. */
  private get selection(): lsp.Range {
    const [start, end] = this.cursor < 0 ? [0, this.text.length] : [this.cursor, this.cursor];
    return { start: this.document.positionAt(start), end: this.document.positionAt(end) };
  }

  request<R>(method: string, params = {}): Promise<R> {
    return this.client.connection.sendRequest(method, { textDocument: { uri: this.document.uri }, ...params });
  }

  async diagnostics(): Promise<lsp.Diagnostic[]> {
    return (await this.request<lsp.FullDocumentDiagnosticReport>('textDocument/diagnostic')).items;
  }

  /** Each error and warning, as its rule and the text under it. */
  async squiggles(): Promise<string[]> {
    const shown = (await this.diagnostics()).filter(({ severity }) => severity !== lsp.DiagnosticSeverity.Hint);
    return shown.map(({ code, range }) => `${code}: ${this.document.getText(range)}`);
  }

  async hover(position = this.selection.start): Promise<string | undefined> {
    const hover = await this.request<{ contents: lsp.MarkupContent } | null>('textDocument/hover', { position });
    return hover?.contents.value;
  }

  async actions(context: Partial<lsp.CodeActionContext> = {}): Promise<lsp.CodeAction[]> {
    const params = { range: this.selection, context: { diagnostics: [], ...context } };
    return (await this.request<lsp.CodeAction[] | null>('textDocument/codeAction', params)) ?? [];
  }

  async completions(position = this.selection.start): Promise<lsp.CompletionItem[]> {
    return (await this.request<lsp.CompletionItem[] | null>('textDocument/completion', { position })) ?? [];
  }

  async lenses(): Promise<lsp.Command[]> {
    return ((await this.request<lsp.CodeLens[] | null>('textDocument/codeLens')) ?? []).map(({ command }) => command!);
  }

  /** The script with its inlay hints written in, between ‹ and ›. */
  async hinted(range = this.selection): Promise<string> {
    const hints =
      (await this.request<{ position: lsp.Position; label: string }[] | null>('textDocument/inlayHint', { range })) ??
      [];
    const edits = hints.map(({ position, label }) => lsp.TextEdit.insert(position, `‹${label}›`));
    return TextDocument.applyEdits(this.document, edits);
  }

  /** As an editor does: the edit, then the command. */
  async apply({ edit, command }: lsp.CodeAction): Promise<void> {
    const versioned = edit?.documentChanges?.[0] as { edits: lsp.TextEdit[] } | undefined;
    await this.edit(versioned?.edits ?? edit!.changes![this.document.uri]!);
    if (command) await this.client.connection.sendRequest('workspace/executeCommand', command);
  }

  async edit(edits: readonly lsp.TextEdit[]): Promise<void> {
    const start = ({ range }: lsp.TextEdit) => this.document.offsetAt(range.start);
    const lastFirst = edits.toSorted((a, b) => start(a) - start(b)).toReversed();
    await this.change(lastFirst.map(({ range, newText }) => ({ range, text: newText })));
  }

  /** Key by key, at the end of the script. */
  async type(keys: string): Promise<void> {
    for (const key of keys) await this.edit([lsp.TextEdit.insert(this.document.positionAt(this.text.length), key)]);
  }

  async replace(old: string, newText: string): Promise<void> {
    const at = this.text.indexOf(old);
    if (at < 0) throw new Error(`The script has no ${old}`);
    const range = { start: this.document.positionAt(at), end: this.document.positionAt(at + old.length) };
    await this.edit([{ range, newText }]);
  }

  async change(contentChanges: lsp.TextDocumentContentChangeEvent[]): Promise<void> {
    const { uri, version } = TextDocument.update(this.document, contentChanges, this.document.version + 1);
    await this.client.connection.sendNotification('textDocument/didChange', {
      textDocument: { uri, version },
      contentChanges,
    });
  }

  async close(): Promise<void> {
    await this.client.connection.sendNotification('textDocument/didClose', {
      textDocument: { uri: this.document.uri },
    });
  }
}
