/** Data or settings that cannot be aligned. The message is for the user, and names no option of any one front end. */
export class AlignError extends Error {}

/** Input past one of the stated limits. */
export class LimitError extends AlignError {}

/** An export that cannot be read. */
export class ExportError extends AlignError {}

/** The reading option that would settle an ambiguity. */
export type Question = 'dateOrder' | 'decimal' | 'timeZone';

/** An export that can be read in more than one way. Ask the user, then read it again with the answer. */
export class AmbiguousExportError extends ExportError {
  constructor(
    message: string,
    readonly question: Question,
    /** A cell that shows the doubt. */
    readonly example: string,
  ) {
    super(message);
  }
}
