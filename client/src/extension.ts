import { window, type ExtensionContext } from 'vscode';
import { registerPreview } from './preview/register';

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel('windowlint', { log: true });
  registerPreview(context, log);
}
