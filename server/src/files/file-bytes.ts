import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { Bytes } from '../align/cells/grid';

/** Lends a regular file's bytes, which are read only as they are asked for. What is appended meanwhile is not seen. */
export async function withFileBytes<T>(path: string, use: (bytes: Bytes) => Promise<T>): Promise<T> {
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const subarray = (start: number, end: number): Uint8Array => {
      const piece = Buffer.allocUnsafe(Math.max(0, Math.min(end, size) - start));
      if (readSync(file, piece, 0, piece.length, start) < piece.length) throw new FileChangedError();
      return piece;
    };
    return await use({ length: size, subarray });
  } finally {
    closeSync(file);
  }
}

class FileChangedError extends Error {
  readonly syscall = 'read';
  override readonly message = 'it became shorter while it was being read';
}
