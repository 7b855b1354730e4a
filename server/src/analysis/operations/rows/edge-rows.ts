// A row that a script adds at the first or last timestamp of a run, to open or close a step chart, say.
import type { Meaning } from '../../domain/meaning';
import { union } from '../../domain/reach';
import { isCalled, type Rows } from '../../domain/rows';
import { gapless } from '../../domain/signal';
import type { Call } from '../../machine/call';
import { signalOf } from '../../machine/dependence';
import { itemsOf, type Value } from '../../machine/values';
import { againstEdge } from '../stamps/edge-stamps';
import { stampsOf } from './labels';

type EdgeRow = Extract<Meaning, { kind: 'edge-row' }>;

/** What a table of constants or statistics is, if this is its index. A row after the last reading is a forecast, and no such thing. */
export function edgeRowOn(index: Value | undefined): EdgeRow | undefined {
  const [only, another] = itemsOf(index) ?? [];
  const at = only && !another ? signalOf(only).meaning : undefined;
  return at?.kind === 'edge-stamp' && (at.end === 'front' || at.latest <= 0) ? { kind: 'edge-row', at } : undefined;
}

export function edgeRowIn(piece: Value): EdgeRow | undefined {
  const meaning = piece.kind === 'opaque' ? signalOf(piece).meaning : undefined;
  return meaning?.kind === 'edge-row' ? meaning : undefined;
}

/** `body` is what the other pieces make end to end. Such a row is never written, so its value does not matter. */
export function withEdgeRows(call: Call, pieces: readonly Value[], body: Rows): Rows {
  const firstTable = pieces.findIndex((piece) => !edgeRowIn(piece));
  const lastTable = pieces.findLastIndex((piece) => !edgeRowIn(piece));
  let { timeline } = body;
  for (const [place, piece] of pieces.entries()) {
    const at = edgeRowIn(piece)?.at;
    if (at === undefined || piece.kind !== 'opaque') continue;
    const fits =
      body.form === 'frame'
        ? piece.fields?.every(({ name }) => body.columns.some((column) => isCalled(column, name)))
        : piece.fields === undefined;
    const { edges } = timeline;
    const isOpen = body.labels === 'time' && !timeline.descending && !timeline.group && !edges.isDated;
    // A row before the first is as near to the edge as the first is.
    const inside = { ...at, latest: at.end === 'front' ? Math.max(0, at.latest) : at.latest };
    const clear = againstEdge(
      call.context,
      call.site,
      '!=',
      stampsOf(body),
      gapless(timeline.existence, { meaning: inside }),
    );
    if (!fits || !isOpen || !clear)
      return call.refuse(`windowlint cannot follow ${call.name}() of this row with these tables.`);
    const isInPlace = at.end === 'front' ? place < firstTable && at.latest <= 0 : place > lastTable && at.earliest >= 0;
    timeline = (isInPlace ? timeline : timeline.shuffled()).restated({
      existence: union(timeline.existence, clear.reach),
      edges: { ...edges, [at.end]: edges[at.end] - 1, fixedLength: undefined },
    });
  }
  return { ...body, timeline };
}
