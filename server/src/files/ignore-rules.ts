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

  /** Enters a folder that is not ignored, and adds its own files. A repository starts afresh. */
  within(folder: string, has: (name: string) => boolean): IgnoreRules {
    const userConfig = process.env['XDG_CONFIG_HOME'] || join(homedir(), '.config');
    const paths = has('.git') ? [join(userConfig, 'git', 'ignore'), join(folder, '.git', 'info', 'exclude')] : [];
    if (has('.gitignore')) paths.push(join(folder, '.gitignore'));

    const inherited = has('.git') ? [] : this.files.map((file) => admitting(file, folder));
    if (paths.length === 0) return new IgnoreRules(inherited);
    const patterns = noPatterns().add(paths.map(readPatterns).join('\n'));
    return new IgnoreRules([...inherited, { base: join(folder, sep), patterns }]);
  }

  ignores(folder: string, name: string, isFolder: boolean): boolean {
    for (const file of this.files.toReversed()) {
      const { ignored, unignored } = file.patterns.test(pathFrom(file, join(folder, name)) + (isFolder ? '/' : ''));
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}

/** Where a nearer file has let a folder back in, this one must no longer ignore all that is in it. */
function admitting(file: IgnoreFile, folder: string): IgnoreFile {
  const path = `${pathFrom(file, folder)}/`;
  if (!file.patterns.ignores(path)) return file;
  return {
    ...file,
    patterns: noPatterns()
      .add(file.patterns)
      .add(`!/${path.replaceAll(/[\\*?[]/g, '\\$&')}`),
  };
}

function pathFrom({ base }: IgnoreFile, path: string): string {
  return path.slice(base.length).replaceAll(sep, '/');
}

function noPatterns(): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true });
}

/** As for git, a file that cannot be read ignores nothing. */
function readPatterns(path: string): string {
  try {
    return readFileSync(path, 'utf8').replace(/^\uFEFF/, '');
  } catch {
    return '';
  }
}
