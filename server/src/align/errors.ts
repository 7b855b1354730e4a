import type { ExportOptions } from './export/options';

/** Data or settings that cannot be aligned. The message is for the user, and names no option of any one front end. */
export class AlignError extends Error {}

/** Input past one of the stated limits. */
export class LimitError extends AlignError {}

/** More tags or readings than can be kept. Asking for fewer cures it. */
export class TooManyError extends LimitError {}

/** An export that cannot be read. */
export class ExportError extends AlignError {}

/** The reading option that would settle an ambiguity. */
export type Question = keyof ExportOptions;

/** An export that can be read in more than one way. Ask the user, then read it again with the answer. */
export class AmbiguousExportError extends ExportError {
  constructor(
    message: string,
    readonly question: Question,
    /** Answers that suit the file, the likeliest first. Each is a value for that option, as it is typed. */
    readonly choices: readonly string[] = [],
  ) {
    super(message);
  }
}
