// What may give another value in each run: the clock, random numbers, and a time with no date.
import { unknown } from '../../domain/obstacles';
import { textOf } from '../../domain/plain';
import { NO_REACH, obstaclesOf } from '../../domain/reach';
import { NotUnderstood, type Call, type Site } from '../../machine/call';
import type { Context } from '../../machine/context';
import { partsOf } from '../../machine/dependence';
import { isCallable, itemsOf, type Value } from '../../machine/values';
import type { Obstacle } from '../../result';
import { isForeign } from './libraries';

/** By their names, whichever module or object they belong to. */
const DRAWS =
  /(?:^|\.)(?:rand|samples?$)|rvs|bootstrap|permutation|monte_carlo|goodness_of_fit|qmc\.|kmeans|_evolution|annealing|basinhopping|(?:^|\.)(?:urandom|uuid\d)$/;
const READS_CLOCK = /(?:^|\.)(?:now|utcnow|today)$|^time\.(?!sleep|strptime)/;
const NOW = /^(?:now|today)$/i;

export function isVarying(path: string): boolean {
  return DRAWS.test(path) || READS_CLOCK.test(path);
}

export function refuseIfVarying(call: Call, path: string): void {
  const { context, site, name } = call;
  const parts = [...partsOf(...call.args, ...call.keywords.values())];
  const asksForNow = /date|time|period/i.test(path) && parts.some((part) => NOW.test(textOf(part) ?? ''));
  const mayVary = (part: Value): boolean =>
    part.kind === 'library' && (isVarying(part.path) || (isForeign(part.path) && isCallable(part)));
  // A density's `resample` draws from it, and a table's takes a frequency.
  const draws = DRAWS.test(path) || (path === 'resample' && !parts.some((part) => textOf(part) !== undefined));
  if (!asksForNow && !draws && !READS_CLOCK.test(path) && !parts.some(mayVary)) return;
  const obstacle = unknown(
    site.span,
    `${name}() may give another value in each run.`,
    "Use a constant or the rows' own timestamps. If it is the same in every run, add the comment `# windowlint: history=0 future=0`.",
  );
  // What is drawn may make any later line of a `try` block raise.
  if (draws && context.raising.isWatched)
    context.raising.pass({ site, reach: context.obstruct(NO_REACH, obstacle), isWide: false });
  throw new NotUnderstood({ ...obstacle, isDrawn: draws });
}

/** For a divisor or a key. One that is drawn at random may stop any run. */
export function noteChance({ raising }: Context, site: Site, value: Value): void {
  const reach = value.kind === 'opaque' ? value.signal.reach : NO_REACH;
  if (!obstaclesOf(reach).some(({ isDrawn }) => isDrawn)) return;
  const reason = 'This stops with an error on some values, and it is given a random number.';
  raising.pass({ site, reach, isWide: true, isDoubtful: true, lack: { reason, advice: 'Use a constant.' } });
}

/** As a timestamp, pandas puts it on the day of the run. */
export function isOfToday(text: string): boolean {
  return NOW.test(text) || /^\s*\d\d?(?::\d\d|\s*[ap]m)/i.test(text);
}

export function ofToday({ span }: Site): Obstacle {
  return unknown(
    span,
    'A time with no date falls on the day of the run.',
    'Give it a date. Or compare times of day alone.',
  );
}

/** For a call of pandas or numpy. A list that holds 'now' may be cast to times later. */
export function refuseIfToday({ site, name, args, keywords }: Call): void {
  const given = [...args, ...keywords.values()];
  const listed = given.flatMap((value) => itemsOf(value) ?? []).map((item) => textOf(item) ?? '');
  const texts =
    name === 'date_range'
      ? given.map((value) => textOf(value) ?? '')
      : /^(?:DatetimeIndex|to_datetime)$/.test(name) && !keywords.has('format')
        ? listed
        : [];
  if (texts.some(isOfToday) || listed.some((text) => NOW.test(text))) throw new NotUnderstood(ofToday(site));
}
