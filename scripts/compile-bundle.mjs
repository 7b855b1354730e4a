// `node compile-bundle.mjs BUNDLE [WORD...]` writes the bytecode of every function or, given a command, of those that
// it runs. That is less to load, and it tells V8 which functions are hot.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import writeFileAtomic from 'write-file-atomic';
import { bytecodePath } from './bytecode.mjs';

const [bundle, ...words] = process.argv.slice(2);

if (words.length === 0) setFlagsFromString('--no-lazy');
const script = new Script(readFileSync(bundle, 'utf8'), { filename: basename(bundle) });
// The flags must be those of the reader.
setFlagsFromString('--lazy');

if (words.length > 0) script.runInThisContext()(createRequire(bundle), dirname(bundle)).run(words);
process.once('exit', () => {
  // This syncs it to disk. V8 checks its length alone, and crashes on the zeros that a power cut could leave.
  writeFileAtomic.sync(bytecodePath(bundle), script.createCachedData());
  // The command's findings are no fault of the build.
  process.exitCode = 0;
});
