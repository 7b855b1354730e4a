/** Expressions and statements evaluated in one script. */
export const MAX_STEPS = 200_000;
/** Added to that, so that length alone never stops a script. */
export const STEPS_PER_CHARACTER = 2;
/** Calls and undecided branches inside one another. */
export const MAX_DEPTH = 300;
/** Items in a list, or characters in a string, that the script computes. */
export const MAX_SIZE = 10_000;

/** Ends the analysis: every output is then unknown. */
export class LimitReached extends Error {}
