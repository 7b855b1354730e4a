// The command line, installed the ways that the docs give, and run outside the checkout.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import { temporaryFolder } from '../support/folders';
import { PROJECT_ROOT } from '../support/toolchain';

const HOURLY = "y1 = x1.resample('1h').mean()\n";

// Without what `npm test` adds: the checkout's own programs on PATH, and its settings.
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_(registry|cache))|GIT_)/.test(name)),
  ),
  PATH: process.env.PATH?.replaceAll(/[^:;]*node_modules[^:;]*[:;]/g, ''),
};

const shell = process.platform === 'win32';

let folder: string;

function run(cwd: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd: join(folder, cwd), env, shell, encoding: 'utf8', stdio: 'pipe' });
}

function expectWorking(program: string): void {
  expect(run('work', program, '--version')).toContain(version);
  const { status, stdout } = spawnSync(program, ['check', '--format', 'json'], {
    cwd: join(folder, 'work'),
    env,
    shell,
    encoding: 'utf8',
  });
  expect(JSON.parse(stdout).files).toMatchObject([
    { path: 'hourly.py', recommended: { startOffset: 0, holdBack: 3600 } },
  ]);
  expect(status).toBe(1);
}

// A repository of the working tree as it stands, so that nothing is built in the checkout while other tests run.
beforeAll(() => {
  folder = temporaryFolder({ 'work/hourly.py': HOURLY, 'work/package.json': '{}' });
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: PROJECT_ROOT,
    encoding: 'utf8',
  });
  for (const path of listed.split('\0').filter((it) => it !== '' && existsSync(join(PROJECT_ROOT, it)))) {
    cpSync(join(PROJECT_ROOT, path), join(folder, 'repository', path));
  }
  run('repository', 'git', 'init');
  run('repository', 'git', 'add', '.');
  run(
    'repository',
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@localhost',
    'commit',
    '--no-gpg-sign',
    '-m',
    'Copy',
  );
});

afterAll(() => rmSync(folder, { recursive: true }));

describe('installed', { timeout: 300_000 }, () => {
  test('globally, from a packed tarball', () => {
    run('repository', 'npm', 'ci', '--prefer-offline', '--no-audit');
    run('repository', 'npm', 'pack');
    run('.', 'npm', 'install', '--global', '--prefix', 'global', `./repository/windowlint-${version}.tgz`);
    expectWorking(join(folder, 'global', shell ? '' : 'bin', 'windowlint'));
  });

  test('in a project, from a git URL, with the rule pages and without the sources', () => {
    const url = `git+${pathToFileURL(join(folder, 'repository')).href}`;
    run('work', 'npm', 'install', '--prefer-offline', '--no-audit', url);
    expectWorking(join(folder, 'work', 'node_modules', '.bin', 'windowlint'));

    const installed = (path: string) => readdirSync(join(folder, 'work', 'node_modules', path));
    expect(installed('.').filter((name) => !name.startsWith('.'))).toEqual(['windowlint']);
    expect(installed('windowlint')).toEqual(['CHANGELOG.md', 'LICENSE', 'README.md', 'dist', 'docs', 'package.json']);
    // npm packs a manifest's `main` whatever it is told.
    expect(installed('windowlint/dist')).toEqual([
      'check.js',
      'commands.js',
      'extension.js',
      'server.js',
      'third-party-notices.txt',
      'windowlint.js',
    ]);
    expect(installed('windowlint/docs/rules')).toContain('short-hold-back.md');
  });
});
