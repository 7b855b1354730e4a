/** What the script does later, and matters earlier. It is thrown to start the analysis again, knowing that. */
export class Hindsight {
  constructor(
    /** A module that was put off may matter after all, so none is. */
    readonly needsEveryModule = false,
    /** The files that the script may write. A path that cannot be worked out may be any. */
    readonly written: readonly (string | undefined)[] = [],
  ) {}
}
