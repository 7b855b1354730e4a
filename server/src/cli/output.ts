// The one way in which a command writes. `runCommand` waits for both streams, and reports what was cut short.
import { writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import type { Writable } from 'node:stream';

type Data = string | Uint8Array;

export class Output {
  /** Why it takes no more. */
  fault: NodeJS.ErrnoException | undefined;
  private written: Promise<void> = Promise.resolve();

  constructor(readonly fd: 1 | 2) {}

  /** Never throws. After a fault it writes nothing, so that the output has no hole in it. */
  write(data: Data): void {
    if (this.fault || data.length === 0) return;
    const stream: Writable = this.fd === 1 ? process.stdout : process.stderr;
    if (stream instanceof Socket) this.writeToPipeOrTerminal(stream, data);
    else this.writeToFile(data);
  }

  /** For long output: it keeps pace with the reader, and stops at a fault. */
  async writeAll(pieces: Iterable<Data>): Promise<void> {
    for (const piece of pieces) {
      this.write(piece);
      if (!(await this.isWhole())) return;
    }
  }

  /** Waits until the system has taken, or refused, all that was written so far. */
  async isWhole(): Promise<boolean> {
    await this.written;
    return this.fault === undefined;
  }

  private writeToPipeOrTerminal(stream: Socket, data: Data): void {
    // The callback is told of the fault too. With no listener, Node would crash.
    if (!stream.listeners('error').includes(ignore)) stream.on('error', ignore);
    this.written = new Promise((resolve) => {
      stream.write(data, (error) => {
        this.fault ??= error ?? undefined;
        resolve();
      });
    });
  }

  /** For a file, `process.stdout` takes a short write, as on a full disk, for success. */
  private writeToFile(data: Data): void {
    try {
      writeFileSync(this.fd, data);
    } catch (error) {
      this.fault = error as NodeJS.ErrnoException;
    }
  }
}

export const stdout = new Output(1);
export const stderr = new Output(2);

function ignore(): void {}
