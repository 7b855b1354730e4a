// Builds every bundle into dist/, or only those named: `node esbuild.mjs programs`.
import { mkdir } from 'node:fs/promises';
import { build } from 'esbuild';
import writeFileAtomic from 'write-file-atomic';
import { thirdPartyNotices } from './scripts/notices.mjs';

/** Pyright's messages in other languages are most of its parser's weight. */
const englishOnly = {
  name: 'english-only',
  setup(plugin) {
    plugin.onLoad({ filter: /package\.nls\..*\.json$/ }, ({ path }) =>
      path.endsWith('.en-us.json') ? undefined : { contents: '{}', loader: 'json' },
    );
  },
};

const forNode = { platform: 'node', target: 'node20', mainFields: ['module', 'main'] };

const bundles = {
  launcher: {
    ...forNode,
    entryPoints: { windowlint: 'server/src/main.ts' },
  },
  programs: {
    ...forNode,
    entryPoints: ['check', 'commands', 'server'].map((name) => `server/src/programs/${name}.ts`),
    loader: { '.py': 'text' },
    plugins: [englishOnly],
  },
  client: {
    ...forNode,
    entryPoints: { extension: 'client/src/extension.ts' },
    external: ['vscode'],
  },
  webview: {
    platform: 'browser',
    target: 'chrome122',
    format: 'iife',
    entryPoints: { webview: 'client/src/webview/main.tsx' },
    loader: { '.ttf': 'file' },
    assetNames: '[name]',
    minify: true,
  },
};

async function bundle(name) {
  const common = { outdir: 'dist', bundle: true, metafile: true, write: false, legalComments: 'none' };
  const { outputFiles, metafile } = await build({ ...common, ...bundles[name] });
  for (const { path, contents } of outputFiles) {
    // A server that starts during a build must never read half a file.
    await writeFileAtomic(path, Buffer.from(contents), { mode: name === 'launcher' ? 0o755 : 0o644, fsync: false });
  }
  return metafile;
}

const named = process.argv.slice(2);
const unknown = named.find((name) => !Object.hasOwn(bundles, name));
if (unknown !== undefined) {
  console.error(`There is no part "${unknown}". The parts are ${Object.keys(bundles).join(', ')}.`);
  process.exit(1);
}
await mkdir('dist', { recursive: true });
const results = await Promise.allSettled((named.length > 0 ? named : Object.keys(bundles)).map(bundle));
for (const { reason } of results.filter(({ status }) => status === 'rejected')) {
  // esbuild has printed its own errors.
  if (reason.errors === undefined) console.error(reason);
  process.exitCode = 1;
}
if (!process.exitCode && named.length === 0) {
  await writeFileAtomic('dist/third-party-notices.txt', thirdPartyNotices(results.map(({ value }) => value)));
}
