import { createConnection } from 'vscode-languageserver/node';

export function startServer(): void {
  createConnection(process.stdin, process.stdout).listen();
}
