import type { Disposable } from 'vscode';

/** An action that runs once its requests have paused for `delay` milliseconds. */
export class Delayed implements Disposable {
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly delay: number,
    private readonly action: () => unknown,
  ) {}

  request(): void {
    this.cancel();
    this.timer = setTimeout(this.action, this.delay);
  }

  cancel(): void {
    clearTimeout(this.timer);
  }

  dispose(): void {
    this.cancel();
  }
}
