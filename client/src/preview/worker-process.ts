import { type ChildProcess, fork } from 'node:child_process';
import { type BirpcReturn, createBirpc } from 'birpc';
import type { LogOutputChannel } from 'vscode';
import type { PreviewWorker, PreviewWorkerEvents } from '../../../server/src/protocol';

/** How long the worker gets to stop its Python before it is killed. */
const GRACE = 3000;

/** The process that holds the preview's data. */
export class WorkerProcess {
  readonly rpc: BirpcReturn<PreviewWorker, PreviewWorkerEvents>;
  private readonly child: ChildProcess;

  constructor(bundle: string, events: PreviewWorkerEvents, onCrash: () => void, log: LogOutputChannel) {
    const child = fork(bundle, ['preview-worker'], {
      // The extension host's own flags may name a debugging port that is taken.
      execArgv: [],
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      serialization: 'advanced',
    });
    this.child = child;
    this.rpc = createBirpc<PreviewWorker, PreviewWorkerEvents>(events, {
      post: (message) => child.connected && child.send(message),
      on: (listener) => child.on('message', listener),
      off: (listener) => child.off('message', listener),
      timeout: -1,
    });
    const end = (reason: string): void => {
      if (this.rpc.$closed) return;
      log.error(`The preview's worker stopped: ${reason}`);
      this.dispose();
      onCrash();
    };
    child.stderr?.setEncoding('utf8').on('data', (text: string) => log.error(text.trimEnd()));
    child.on('error', ({ message }) => end(message));
    child.on('exit', (code, signal) => end(signal ?? `exit code ${code}`));
  }

  dispose(): void {
    this.rpc.$close();
    if (this.child.connected) this.child.disconnect();
    setTimeout(() => this.child.kill('SIGKILL'), GRACE).unref();
  }
}
