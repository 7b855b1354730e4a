// The levels that `groupby` puts in the index, before and after the stamps.
import { numberOf, textOf } from '../../domain/plain';
import { isExactName, type Column, type Rows } from '../../domain/rows';
import type { Call } from '../../machine/call';
import { itemsOf, type Value } from '../../machine/values';

export interface Level extends Column {
  readonly isBeforeStamps?: boolean;
}

/** The levels that a call takes out of the index, and the table without them. The stamps must stay. */
export function withoutLevels(call: Call, rows: Rows, which: Value): { taken: Level[]; rest: Rows } {
  const levels: readonly Level[] = rows.levels ?? [];
  const all = [...levels.filter((it) => it.isBeforeStamps), undefined, ...levels.filter((it) => !it.isBeforeStamps)];
  const named = (name: string | undefined): Level | undefined =>
    name === undefined || name === rows.indexName
      ? undefined
      : (levels.find((level) => level.name === name) ?? levels.find((level) => !isExactName(level.name)));
  const taken = (itemsOf(which) ?? [which]).map((key) => {
    const position = numberOf(key);
    const level = position === undefined ? named(textOf(key)) : all.at(position);
    return level && rows.labels === 'time'
      ? level
      : call.refuse(`windowlint can follow ${call.name}() only for the keys that groupby adds to the timestamps.`);
  });
  const left = levels.filter((level) => !taken.includes(level));
  return { taken, rest: { ...rows, levels: left.length > 0 ? left : undefined } };
}
