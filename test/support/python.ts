import { execFile } from 'node:child_process';
import { delimiter, dirname, parse } from 'node:path';
import { promisify } from 'node:util';
import { pythonWithPandas } from './toolchain';

/** Calls a function of a Python file, which may import from this folder. The arguments and the result are JSON. */
export async function callPython<Result>(pandas: 2 | 3, file: string, name: string, ...args: unknown[]) {
  const program = `import json, sys, ${parse(file).name} as module
json.dump(module.${name}(*json.load(sys.stdin)), sys.stdout)`;
  const env = { ...process.env, PYTHONPATH: [dirname(file), import.meta.dirname].join(delimiter), PYTHONUTF8: '1' };
  const running = promisify(execFile)(pythonWithPandas(pandas), ['-B', '-W', 'ignore', '-c', program], {
    env,
    maxBuffer: Infinity,
  });
  running.child.stdin!.end(JSON.stringify(args));
  return JSON.parse((await running).stdout) as Result;
}
