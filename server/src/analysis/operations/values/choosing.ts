import { EDGE_GAPS, eitherGaps, NO_GAPS, withEdge } from '../../domain/gaps';
import { isWhole } from '../../domain/held-as';
import { numberOf, textOf } from '../../domain/plain';
import { guardedBy, rangeOf, rangeOfOptions, withTies } from '../../domain/range';
import { union, withRisks } from '../../domain/reach';
import type { Rows } from '../../domain/rows';
import { BLANK, combine, gapless, oneOf, type Facts, type Signal } from '../../domain/signal';
import { isTest, partsIn, testOf, truthWhen } from '../../domain/term';
import type { Call } from '../../machine/call';
import { signalOf } from '../../machine/dependence';
import { itemsOf, type Value } from '../../machine/values';
import { rowwise } from '../pairing/alignment';
import { inShortGaps } from '../rows/short-gaps';
import { chosenByClock } from '../stamps/clock-keys';
import { clockFrom, codeOf, gapsOfMask } from '../stamps/clock-patterns';
import { asFiller } from '../trouble/risks';

/** One of two values, as the mask says. */
export function choose(
  { context }: Pick<Call, 'context'>,
  rows: Rows | undefined,
  mask: Signal,
  ifTrue: Signal,
  ifFalse: Signal,
): Signal {
  const arms = [ifTrue, ifFalse].map((arm, at) =>
    asFiller({ span: context.current }, guardedBy(inShortGaps(context, arm, mask, at === 0), mask, at === 0)),
  );
  const facts = {
    reach: union(withRisks(mask.reach, []), oneOf(arms).reach),
    meaning: chosenByClock(mask, ifTrue, ifFalse),
    range: rangeOfOptions(arms.map(rangeOf)),
    term: { op: 'choice', operands: [mask, ifTrue, ifFalse] },
  } as const;
  if ((ifTrue === BLANK) === (ifFalse === BLANK)) {
    const either = oneOf(arms, arms.every(isWhole) && !arms.some(isTest) ? { ...facts, heldAs: 'whole' } : facts);
    // The mask may pick the blank of a run's first row in one run and not in another.
    const [blank, ...others] = [ifTrue, ifFalse].filter(({ gaps }) => gaps.atEdge);
    const isBlankToo = (): boolean => [...partsIn(mask)].some(({ gaps }) => gaps.atEdge === 'every run');
    const isByChance = blank && others.length === 0 && truthWhen(mask, blank, NaN) === undefined && !isBlankToo();
    return isByChance ? either.restated({ gaps: withEdge(either.gaps, 'some runs') }) : either;
  }
  const kept = ifTrue === BLANK ? ifFalse : ifTrue;
  const blanked = gapsOfMask(context, rows?.timeline, mask, kept === ifTrue);
  // A test that keeps every row which is written can still go the other way at the edge.
  const atEdge = blanked.kind === 'none' && mask.reach.lineage ? EDGE_GAPS : NO_GAPS;
  return combine([kept], { ...facts, gaps: [kept.gaps, blanked, atEdge].reduce(eitherGaps) });
}

/** Each choice is taken only where its own mask is true and the earlier ones are false. */
export function selected({ site }: Call, masks: readonly Signal[], choices: readonly Signal[]): Partial<Facts> {
  const arms = choices.map((choice, at) =>
    masks.slice(0, at + 1).reduce((arm, mask, which) => guardedBy(arm, mask, which === at), asFiller(site, choice)),
  );
  const { reach, gaps, heldAs } = oneOf(arms);
  return {
    reach: union(withRisks(combine(masks).reach, []), reach),
    // The masks may pick the blank of a run's first row in one run and not in another.
    gaps: withEdge(gaps, gaps.atEdge && 'some runs'),
    range: withTies(rangeOfOptions(arms.map(rangeOf))),
    heldAs: arms.every(isWhole) && !arms.some(isTest) ? 'whole' : heldAs,
  };
}

export function amongValues(call: Call, value: Value, options: Value): Value | Rows {
  if (options.kind === 'table')
    return call.refuse('isin() against a table looks through all of its rows, which windowlint cannot follow.');
  return rowwise(call.context, call.site, [value, options], (signals) => {
    const [clock, list] = signals.map(({ meaning }) => meaning);
    const names = itemsOf(options)?.map(textOf);
    const codes = names?.every((name) => name !== undefined) ? names.map(codeOf) : undefined;
    const numbers =
      list?.kind === 'vector'
        ? list.numbers
        : clock?.kind === 'clock' && clock.field?.name === 'day_name'
          ? codes
          : undefined;
    if (clock?.kind !== 'clock' || !(clock.at ?? clock.inMonth) || !numbers)
      return equalToAny(signals[0], options) ?? gapless(withRisks(combine(signals).reach, []));
    return gapless(combine(signals).reach, {
      meaning: clockFrom([{ meaning: clock }], ([value = NaN]) => Number(numbers.includes(value))),
    });
  });
}

/** Of a longer list, it is not worth knowing the items. */
const MAX_LISTED = 16;

function equalToAny(signal: Signal | undefined, options: Value): Signal | undefined {
  const items = itemsOf(options) ?? [];
  const areKnown = items.every((item) => textOf(item) !== undefined || Number.isFinite(numberOf(item)));
  if (!signal || !areKnown || items.length === 0 || items.length > MAX_LISTED) return undefined;
  return items.map((item) => testOf('==', [signal, signalOf(item)])).reduce((a, b) => testOf('|', [a, b]));
}
