import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_ROOT } from './toolchain';

export interface NamedScript {
  readonly name: string;
  readonly text: string;
}

/** The scripts in these folders of test/cases. */
export function casesIn(...folders: string[]): NamedScript[] {
  return folders.flatMap((folder) => {
    const path = join(PROJECT_ROOT, 'test', 'cases', folder);
    const files = readdirSync(path).filter((file) => file.endsWith('.py'));
    return files.map((file) => ({ name: `${folder}/${file}`, text: readFileSync(join(path, file), 'utf8') }));
  });
}
