// Reads the specifications in spec/. Their form is described in spec/README.md.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Need, Output } from '../../server/src/analysis/result';
import { formatDuration } from '../../server/src/time/duration';

export interface Example {
  readonly file: string;
  readonly title: string;
  /** What follows the word `python` on the fence. */
  readonly world: string;
  readonly script: string;
  /** By output, what its comment says. */
  readonly expected: Record<string, string>;
}

const FOLDER = join(import.meta.dirname, 'spec');
const ASSERTION = /^\s*(?:(y\d+) = .*?)?# (?:(y\d+) )?needs: (.*)$/gm;

export const IMPORTS = 'import numpy as np\nimport pandas as pd\nfrom scipy import integrate, ndimage, signal\n';

export function readExamples(): Example[] {
  const files = readdirSync(FOLDER).filter((name) => name !== 'README.md');
  return files.flatMap((file) => {
    let heading = '';
    return [...readFileSync(join(FOLDER, file), 'utf8').matchAll(/^#+ (.*)$|^```python ?(.*)\n([^]*?)^```/gm)].flatMap(
      ([, title, world = '', code]) => {
        heading = title ?? heading;
        if (code === undefined) return [];
        const expected = Object.fromEntries(
          [...code.matchAll(ASSERTION)].map(([, assigned, named, needs]) => [named ?? assigned, needs]),
        );
        return {
          file,
          title: `${file}: ${heading}`,
          world,
          script: `${IMPORTS}s, t = x1['value'], x2['value']\n${code}`,
          expected,
        };
      },
    );
  });
}

/** The block with one output kept, under the name y1. */
export function isolate(script: string, output: string): string {
  const others = script.replaceAll(/^(y\d+) = .*# needs: .*$/gm, (line, name) => (name === output ? line : ''));
  return `${others}\ny1 = ${output}\n`;
}

export function spellAnswer({ history, future, conditions }: Output): string {
  const kinds = [...new Set(conditions.map(({ kind }) => kind))].toSorted();
  return `${spellNeed(history)}, ${spellNeed(future)}${kinds.length > 0 ? `, unless ${kinds.join(' or ')}` : ''}`;
}

export function spellNeed(need: Need): string {
  if (!('duration' in need)) return need.kind;
  return (need.kind === 'approximate' ? '~' : '') + formatDuration(need.duration);
}
