/** A replay that could not be done. The message is for the user, and names no option of any one front end. */
export class ReplayError extends Error {}

/** No usable Python, or no pandas in it. The message says what to install. */
export class PythonError extends ReplayError {}

/** The script raised, exited, hung or ran out of memory, or its outputs cannot be written. */
export class ScriptError extends ReplayError {
  constructor(
    message: string,
    /** Counted from 1. */
    readonly line?: number,
  ) {
    super(message);
  }
}
