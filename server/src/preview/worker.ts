// `windowlint preview-worker`: the preview's own process, so that long loads and replays never delay diagnostics.
import { createBirpc } from 'birpc';
import type { PreviewWorker, PreviewWorkerEvents } from '../protocol';
import { PreviewSession } from './session';

export function startPreviewWorker(): void {
  if (!process.send) throw new Error('Only the editor can start the preview worker.');
  const session = new PreviewSession((view, script) => void editor.changed(view, script));
  const editor = createBirpc<PreviewWorkerEvents, PreviewWorker>(session, {
    post: (message) => process.connected && process.send?.(message),
    on: (listener) => process.on('message', listener),
    eventNames: ['changed'],
    bind: 'functions',
  });
  process.on('disconnect', () => void session.close().finally(() => process.exit()));
}
