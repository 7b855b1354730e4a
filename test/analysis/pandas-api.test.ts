import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { ATTRIBUTES, FAMILIES, FUNCTIONS, METHODS } from '../../server/src/analysis/library/registry';
import { OF_FRAMES } from '../../server/src/analysis/library/table-members';
import { DELIBERATELY_UNKNOWN } from '../../server/src/analysis/library/unmodelled';
import { pythonWithPandas } from '../support/toolchain';

const LIST_MEMBERS = `
import json, pandas as pd
from pandas.api import typing
classes = {
    'Series and DataFrame': [pd.Series, pd.DataFrame],
    'DatetimeIndex': [pd.DatetimeIndex],
    'Resampler': [typing.Resampler],
    'Rolling': [typing.Rolling],
    'ExponentialMovingWindow': [typing.ExponentialMovingWindow],
    'GroupBy': [typing.SeriesGroupBy, typing.DataFrameGroupBy],
}
print(json.dumps({name: sorted({m for c in group for m in dir(c) if m[0] != '_'}) for name, group in classes.items()}))
`;

const LIST_MISSING = `
import json, pydoc, sys
print(json.dumps([path for path in sys.argv[1:] if pydoc.locate(path) is None]))
`;

type Owner = keyof typeof DELIBERATELY_UNKNOWN;

function python<T>(version: 2 | 3, program: string, ...args: string[]): T {
  return JSON.parse(
    execFileSync(pythonWithPandas(version), ['-W', 'ignore', '-c', program, ...args], { encoding: 'utf8' }),
  );
}

function modelled(owner: Owner): Set<string> {
  const own = FAMILIES.flatMap(({ members }) => [...(members?.[owner] ?? [])]);
  const isTable = owner === 'Series and DataFrame' || owner === 'DatetimeIndex';
  return new Set(isTable ? [...own, ...METHODS.keys(), ...ATTRIBUTES.keys()] : own);
}

const real = ([2, 3] as const).map((version) => python<Record<Owner, string[]>>(version, LIST_MEMBERS));

describe.each(Object.keys(DELIBERATELY_UNKNOWN) as Owner[])('%s', (owner) => {
  const members = new Set(real.flatMap((version) => version[owner]));
  const unknown = DELIBERATELY_UNKNOWN[owner];

  it('has no public member that is neither modelled nor deliberately unknown', () => {
    const shared = owner === 'DatetimeIndex' ? DELIBERATELY_UNKNOWN['Series and DataFrame'] : unknown;
    expect(
      [...members].filter((name) => !modelled(owner).has(name) && !unknown.has(name) && !shared.has(name)),
    ).toEqual([]);
  });

  it('has each member that is listed as unknown, and none of those is modelled', () => {
    expect([...unknown].filter((name) => !members.has(name) || modelled(owner).has(name))).toEqual([]);
  });
});

it.each([2, 3] as const)("the attributes that are taken for a frame's are those of pandas %i", (version) => {
  const members = python<string[]>(version, 'import json, pandas; print(json.dumps(dir(pandas.DataFrame)))');
  expect(new Set([...ATTRIBUTES.keys()].filter((name) => members.includes(name)))).toEqual(OF_FRAMES);
});

it('every function that is modelled exists', () => {
  const paths = [...FUNCTIONS.keys()].filter((path) => /^(?:numpy|scipy|pandas|math|statistics)\./.test(path));
  const [old = [], current = []] = ([2, 3] as const).map((version) =>
    python<string[]>(version, LIST_MISSING, ...paths),
  );
  // numpy and scipy have removed trapz and cumtrapz, and Stream may run older ones.
  expect(old.filter((path) => current.includes(path) && !path.endsWith('trapz'))).toEqual([]);
});
