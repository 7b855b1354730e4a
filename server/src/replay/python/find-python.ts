import { resolve } from 'node:path';
import which from 'which';
import { PythonError } from '../errors';

const USUAL_NAMES = process.platform === 'win32' ? ['python', 'py'] : ['python3', 'python'];

/** An absolute path, since the script runs in its own folder. Links stay, as a virtual environment's Python is one. */
export async function findPython(chosen: string | undefined): Promise<string> {
  for (const name of chosen ? [chosen] : USUAL_NAMES) {
    const path = await which(name, { nothrow: true });
    if (path) return resolve(path);
  }
  const problem = chosen ? `There is no Python program at ${chosen}.` : 'There is no Python on PATH.';
  throw new PythonError(`${problem} Install Python 3.9 or later and pandas, or choose an interpreter that has them.`);
}
