import { build } from 'esbuild';

/** Pyright's messages in other languages are most of its parser's weight. */
const englishOnly = {
  name: 'english-only',
  setup(plugin) {
    plugin.onLoad({ filter: /package\.nls\.(?!en\.).*\.json$/ }, () => ({ contents: '{}', loader: 'json' }));
  },
};

await build({
  entryPoints: { windowlint: 'server/src/main.ts' },
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  loader: { '.py': 'text' },
  banner: { js: '#!/usr/bin/env node' },
  plugins: [englishOnly],
  logLevel: 'warning',
});
