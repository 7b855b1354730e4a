// Builds every bundle into dist/, or only those named: `node esbuild.mjs programs`.
import { mkdir, readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { build, transform } from 'esbuild';
import writeFileAtomic from 'write-file-atomic';
import { removeBytecode, writeBytecode } from './scripts/bytecode.mjs';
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

/**
 * The parser's enums are constants in its declarations, but getters at run time, which slow every `switch` on a node.
 * Our code takes nothing else from these two modules, so it is given the declarations, for esbuild to inline.
 */
const inlineParserEnums = {
  name: 'inline-parser-enums',
  setup(plugin) {
    plugin.onResolve(
      { filter: /^@zzzen\/pyright-internal\/dist\/parser\/(parseNodes|tokenizerTypes)$/ },
      ({ path }) => ({
        path,
        namespace: 'enums',
      }),
    );
    plugin.onLoad({ filter: /./, namespace: 'enums' }, async ({ path }) => {
      const declarations = await readFile(`node_modules/${path}.d.ts`, 'utf8');
      return { contents: declarations.replaceAll('declare const enum', 'const enum'), loader: 'ts' };
    });
  },
};

/**
 * The command that decides which of a bundle's functions get bytecode; with none, all do.
 * It must have too few files for a second thread, which would change the engine's flags.
 */
const TRIAL_RUNS = { 'check.js': ['check', 'examples', 'test/cases/more'] };

/**
 * Node 20 makes a new hidden class for each `{ ...object, newKey }`, which fills the heap and slows all that reads the
 * copy. The analysis makes thousands. `Object.assign` differs only for a getter, so a file that has one is left alone.
 */
const spreadsAsAssignments = {
  name: 'spreads-as-assignments',
  setup(plugin) {
    plugin.onLoad({ filter: /[\\/]server[\\/]src[\\/]analysis[\\/].*\.ts$/ }, async ({ path }) => {
      const source = await readFile(path, 'utf8');
      if (/\bget \w+\(/.test(source)) return undefined;
      const { code } = await transform(source, { loader: 'ts', supported: { 'object-rest-spread': false } });
      return { contents: code.replaceAll(/\b__spread(?:Values|Props)\(/g, 'Object.assign('), loader: 'ts' };
    });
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
    minifySyntax: true,
    // The launcher runs each as a script, which is the only way to give Node its bytecode.
    format: 'iife',
    globalName: 'program',
    banner: { js: '(function (require, __dirname) {' },
    footer: { js: 'return program;\n})' },
    plugins: [englishOnly, inlineParserEnums, spreadsAsAssignments],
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
    removeBytecode(path);
    // A server that starts during a build must never read half a file.
    await writeFileAtomic(path, Buffer.from(contents), { mode: name === 'launcher' ? 0o755 : 0o644, fsync: false });
    if (name === 'programs') writeBytecode(path, TRIAL_RUNS[basename(path)]);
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
