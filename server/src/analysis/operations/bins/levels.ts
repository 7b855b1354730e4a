// The levels that `groupby` puts in the index, before and after the stamps.
import { numberOf, textOf } from '../../domain/plain';
import { isExactName, type Column, type Rows } from '../../domain/rows';
import type { Call } from '../../machine/call';
import { itemsOf, type Value } from '../../machine/values';

export interface Level extends Column {
  readonly isBeforeStamps?: boolean;
}

/** Nothing for the stamps, or for a level that is not known. */
function levelAt({ levels: given = [], indexName }: Rows, key: Value): Level | undefined {
  const levels: readonly Level[] = given;
  const [position, name] = [numberOf(key), textOf(key)];
  const all = [...levels.filter((it) => it.isBeforeStamps), undefined, ...levels.filter((it) => !it.isBeforeStamps)];
  if (position !== undefined) return all.at(position);
  if (name === undefined || name === indexName) return undefined;
  return levels.find((level) => level.name === name) ?? levels.find((level) => !isExactName(level.name));
}

export function mayNameKey(rows: Rows, level: Value): boolean {
  return rows.levels !== undefined && (level.kind !== 'constant' || levelAt(rows, level) !== undefined);
}

/** The levels that a call takes out of the index, and the table without them. The stamps must stay. */
export function withoutLevels(call: Call, rows: Rows, which: Value): { taken: Level[]; rest: Rows } {
  const { levels = [], labels } = rows;
  const taken = (itemsOf(which) ?? [which]).map(
    (key) =>
      (labels === 'time' ? levelAt(rows, key) : undefined) ??
      call.refuse(`windowlint can follow ${call.name}() only for the keys that groupby adds to the timestamps.`),
  );
  const left = levels.filter((level) => !taken.includes(level));
  // The rows stay listed key by key.
  const timeline =
    taken.some(({ isBeforeStamps }) => isBeforeStamps) && rows.timeline.bins ? rows.timeline.shuffled() : rows.timeline;
  return { taken, rest: { ...rows, timeline, levels: left.length > 0 ? left : undefined } };
}
