import { chainsOf, type Extent, type Reach, type Trail } from './domain/reach';
import type { Need, Needs, Obstacle } from './result';

/** No offset cures the first, and nothing can be said of the second, so they hide the ones after them. */
const WORST_FIRST: readonly Obstacle['kind'][] = ['unbounded', 'unknown', 'data-dependent'];

/** Each rounded step adds a row. Past this many, rounding would cost the author more than it tidies. */
const MAX_ROUNDED_STEPS = 3;

export function needsOf(reach: Reach): Needs {
  return { history: needOf(reach.history), future: needOf(reach.future) };
}

function needOf(extent: Extent): Need {
  const obstacles = extent.obstacles.toSorted((a, b) => WORST_FIRST.indexOf(a.kind) - WORST_FIRST.indexOf(b.kind));
  const [worst] = obstacles;
  const hasFormula = obstacles.every(({ amount }) => amount !== undefined);
  if (worst) return { kind: worst.kind, obstacles, formula: hasFormula ? chainsOf(extent) : undefined };
  const kind = extent.approximate ? 'approximate' : 'exact';
  if (extent.span <= 0) return { kind, duration: 0, least: 0, terms: [] };

  const chain: Trail[] = [];
  for (let trail = extent.trail; trail; trail = trail.previous) chain.push(trail);
  let rounded = 0;
  const terms = chain.toReversed().map(({ step, span, slack }) => {
    const rounds = slack > 0 && rounded++ < MAX_ROUNDED_STEPS;
    return { step, duration: rounds ? span + slack : span };
  });
  const duration = terms.reduce((sum, term) => sum + term.duration, 0);
  return { kind, duration, least: extent.span, terms };
}
