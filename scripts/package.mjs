// Packs what `npm run build` left in dist/ as a .vsix: `node scripts/package.mjs [OUT.vsix]`.
import { createVSIX } from '@vscode/vsce';

await createVSIX({
  packagePath: process.argv[2] ?? 'windowlint.vsix',
  // Everything is bundled.
  dependencies: false,
  // The README's links stay relative until the project has a public home.
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
