import type { PandasVersion } from '../../time/pandas-version';

/**
 * The parameters of a modelled call, in Python's order, with spaces between them: `'a|x axis ~order * @out'`.
 *
 * | Written | Means |
 * |---|---|
 * | `axis` | The model reads it by name. If it does not, a call that gives it is unknown. |
 * | `a\|x` | It has several names. The model may use any. |
 * | `+other` | The result depends on it as on any operand. `Call.operands` lists these. |
 * | `~order` | It changes no reach, so long as the data has no part in it. |
 * | `@out` | The binder applies it: `out`, `where`, `dtype`, `inplace` or `copy`. |
 * | `^axis` | Only pandas 2 has it. What follows can be given by position only if the version is recorded. |
 * | `*`, `*args`, `**` | As in Python. What the last two gather must be handed on with `Call.rest`. |
 */
export interface Signature {
  readonly parameters: readonly Parameter[];
  /** Those that may be given by position. */
  readonly positional: readonly Parameter[];
  readonly byName: ReadonlyMap<string, Parameter>;
  readonly takesArgs: boolean;
  readonly takesKeywords: boolean;
}

export interface Parameter {
  readonly names: readonly string[];
  readonly isOld: boolean;
  readonly role: 'read' | 'operand' | 'inert' | 'effect';
}

const ROLES = new Map<string, Parameter['role']>([
  ['+', 'operand'],
  ['~', 'inert'],
  ['@', 'effect'],
]);
const PARSED = new Map<string, Signature>();

export function signatureOf(written: string): Signature {
  const signature = PARSED.get(written) ?? parse(written);
  PARSED.set(written, signature);
  return signature;
}

export function positionsOn({ positional }: Signature, versions: readonly PandasVersion[]): readonly Parameter[] {
  const firstOld = positional.findIndex(({ isOld }) => isOld);
  if (firstOld < 0 || !versions.includes(3)) return positional;
  return versions.includes(2) ? positional.slice(0, firstOld) : positional.filter(({ isOld }) => !isOld);
}

function parse(written: string): Signature {
  const parts = written.split(/\s+/).filter((part) => part !== '');
  const parameters = parts
    .filter((part) => !part.startsWith('*'))
    .map((part): Parameter => {
      const [, old, mark = '', names = ''] = /^(\^?)(\W?)(.*)$/.exec(part) ?? [];
      return { isOld: old === '^', role: ROLES.get(mark) ?? 'read', names: names.split('|') };
    });
  const star = parts.findIndex((part) => part.startsWith('*'));
  return {
    parameters,
    positional: star < 0 ? parameters : parameters.slice(0, star),
    byName: new Map(parameters.flatMap((parameter) => parameter.names.map((name) => [name, parameter]))),
    takesArgs: parts.includes('*args'),
    takesKeywords: parts.includes('**'),
  };
}
