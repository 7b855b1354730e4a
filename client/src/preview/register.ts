import type { ExtensionContext } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';

export function registerPreview(_context: ExtensionContext, _languageClient: LanguageClient): void {}
