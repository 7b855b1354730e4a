import { getSystemErrorMap } from 'node:util';

/** The system's own words, such as `permission denied`, without Node's code and path. */
export function describeFileError(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

export function cannotRead(error: unknown): string {
  return `Cannot read it: ${describeFileError(error)}.`;
}
