// Fetches the tests' tools into .tools/. What is already there, as asked for, is left alone.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ENVIRONMENTS, fetchedProgram, installedChromium, programOnPath, TOOLS_FOLDER } from './tools.mjs';

const run = (program, ...args) => execFileSync(program, args, { stdio: 'inherit' });
const micromamba = programOnPath('micromamba');

for (const [name, routes] of Object.entries(ENVIRONMENTS)) {
  const packages = micromamba ? routes.conda : routes.pip;
  // The tests then drive desktop VS Code, which they download themselves, and the Neovim on PATH.
  if (packages === undefined) continue;

  const folder = join(TOOLS_FOLDER, name);
  const receipt = join(folder, 'fetched.txt');
  if (existsSync(receipt) && readFileSync(receipt, 'utf8') === packages.join(' ')) continue;

  console.log(`Fetching ${packages.join(', ')} into .tools/${name}`);
  rmSync(folder, { recursive: true, force: true });
  if (micromamba) {
    run(
      micromamba,
      'create',
      '--yes',
      '--quiet',
      '-p',
      folder,
      '--override-channels',
      '-c',
      'conda-forge',
      ...packages,
    );
  } else {
    run(process.platform === 'win32' ? 'python' : 'python3', '-m', 'venv', folder);
    run(fetchedProgram(name, 'python'), '-m', 'pip', 'install', '--quiet', ...packages);
  }
  writeFileSync(receipt, packages.join(' '));
}

// code-server needs a browser, and conda-forge has no Chromium. Root on Debian is a build container, so install it there.
if (micromamba && installedChromium() === undefined && process.getuid?.() === 0 && programOnPath('apt-get')) {
  console.log("Installing Debian's chromium");
  process.env.DEBIAN_FRONTEND = 'noninteractive';
  run('apt-get', 'update', '-qq');
  run('apt-get', 'install', '-qq', '--no-install-recommends', 'chromium', 'fonts-dejavu-core', 'fonts-liberation');
}
