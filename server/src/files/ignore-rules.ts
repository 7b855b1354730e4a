import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';

interface IgnoreFile {
  /** The absolute folder that its patterns count from. */
  readonly base: string;
  readonly patterns: Ignore;
}

/** The ignore files that git would consult in one folder, weakest first. */
export class IgnoreRules {
  private constructor(private readonly files: readonly IgnoreFile[]) {}

  /** Those of the folders above, up to the root of the repository. A folder that is itself ignored inherits none. */
  static above(folder: string): IgnoreRules {
    const none = new IgnoreRules([]);
    const chain = [folder];
    for (let at = folder; !existsSync(join(at, '.git')); at = dirname(at)) {
      if (dirname(at) === at) return none;
      chain.unshift(dirname(at));
    }
    let rules = none;
    for (const [index, at] of chain.slice(0, -1).entries()) {
      rules = rules.within(at, (name) => existsSync(join(at, name)));
      const child = chain[index + 1]?.slice(join(at, sep).length) ?? '';
      if (rules.ignores(at, child, true)) return none;
    }
    return rules;
  }

  /** Adds the folder's own. A repository starts afresh. */
  within(folder: string, has: (name: string) => boolean): IgnoreRules {
    const userConfig = process.env['XDG_CONFIG_HOME'] || join(homedir(), '.config');
    const paths = has('.git') ? [join(userConfig, 'git', 'ignore'), join(folder, '.git', 'info', 'exclude')] : [];
    if (has('.gitignore')) paths.push(join(folder, '.gitignore'));
    if (paths.length === 0) return this;

    const patterns = ignore({ ignorecase: false, allowRelativePaths: true }).add(paths.map(readPatterns).join('\n'));
    return new IgnoreRules([...(has('.git') ? [] : this.files), { base: join(folder, sep), patterns }]);
  }

  ignores(folder: string, name: string, isFolder: boolean): boolean {
    for (const { base, patterns } of this.files.toReversed()) {
      const path = join(folder, name).slice(base.length).replaceAll(sep, '/');
      const { ignored, unignored } = patterns.test(isFolder ? `${path}/` : path);
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}

/** As for git, a file that cannot be read ignores nothing. */
function readPatterns(path: string): string {
  try {
    return readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
  } catch {
    return '';
  }
}
