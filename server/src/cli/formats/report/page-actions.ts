// The part of the report's page that says who must do what, in the order in which to do it.
import { hasNumbers } from '../../../advice/advise';
import { CHEAPER_WAY, costInBrief, costInWords, isExtreme } from '../../../advice/cost';
import { isSurelyWrong } from '../../../chains/upstream';
import { OFFSET_FIELDS } from '../../../rules/shared/offset-changes';
import { SCHEMA } from '../../../task/schema';
import { counted } from '../../../text/count';
import { type Html, html, type HtmlPart } from '../../../text/html';
import { type TaskOutcome, unknownModeOf } from '../../checking/file-outcome';
import { figuresOf, show, type Step, troublesOf } from './listing';
import { prose, table } from './page-parts';

export interface Action {
  readonly title: string;
  readonly count: number;
  readonly who: string;
  readonly lead: string;
  readonly body: Html;
}

type NameOf = (path: string) => string;

const MAX_REASONS = 2;
const HEAVIER = 1.5;

export function actionsFor(tasks: readonly TaskOutcome[], steps: ReadonlyMap<string, Step>, nameOf: NameOf): Action[] {
  const subject = ({ path, settings: { assets = 1 } }: TaskOutcome): Html =>
    html`<b>${nameOf(path)}</b>${assets > 1 && html`<br /><span class="quiet">${counted(assets, 'asset')}</span>`}`;
  const listOf = (
    chosen: readonly TaskOutcome[],
    names: string[],
    cellsOf: (task: TaskOutcome) => HtmlPart[],
  ): Pick<Action, 'count' | 'body'> => ({
    count: chosen.length,
    body: table(
      'actions',
      ['Task', ...names],
      chosen.map((task) => [subject(task), ...cellsOf(task)]),
    ),
  });
  const actions: Action[] = [
    {
      title: 'Change the offsets in Stream',
      who: 'Whoever looks after Stream',
      lead: "Enter these on each task's Time Alignment tab. Lag is how far behind now the task's newest value is.",
      ...listOf(
        tasks.filter(({ fixable }) => fixable),
        ['What to enter, and why'],
        (task) => [[valuesToEnter(task), html`<div class="quiet">${reasons(task, true)}</div>`, loadWarning(task)]],
      ),
    },
    {
      title: 'Record the missing settings',
      who: 'Whoever looks after Stream',
      lead: "Look these up on each task's Time Alignment tab, and record them in its script. windowlint can then give the offsets.",
      ...listOf(
        tasks.filter((task) => task.status === 'needs-setting' || unknownModeOf(task)),
        ['What is missing'],
        (task) => {
          const mode = unknownModeOf(task);
          return [mode ? prose(mode.message) : reasons(task, false)];
        },
      ),
    },
    {
      title: 'Look into the scripts',
      who: "Each script's author",
      lead: 'No offset is known to make these right. The script must change, or windowlint must be told more about it.',
      ...listOf(tasks.filter(needsAuthor), ['Why, and what to do'], (task) => [reasons(task, false)]),
    },
    {
      title: 'Recompute what was written wrongly',
      who: 'Whoever looks after the historian',
      lead: 'A new offset does not correct old values. Once a task is right, recompute it. "windowlint audit" shows which days are wrong, and by how much.',
      ...recomputing(tasks, steps, nameOf),
    },
    {
      title: 'Lighten the heaviest tasks',
      who: "Each script's author",
      lead: `Each reads the same rows over and over. ${CHEAPER_WAY}`,
      ...listOf(
        tasks.filter(({ costs }) => isExtreme(costs)),
        ['Load'],
        ({ costs }) => [costs && prose(costInWords(costs))],
      ),
    },
    {
      title: 'Decide whether these troubles can happen',
      who: 'Whoever knows the plant',
      lead: 'With the recommended offsets these are right on healthy data. "windowlint check" gives the cure for each.',
      ...listOf(
        tasks.filter((task) => troublesOf(task).length > (unknownModeOf(task) ? 1 : 0)),
        ['Right unless'],
        (task) => [troublesOf(task).map(prose)],
      ),
    },
  ];
  return actions.filter(({ count }) => count > 0);
}

function needsAuthor({ status, advice, realtimeNeeded, fixable, diagnostics }: TaskOutcome): boolean {
  if (status === 'needs-setting') return false;
  if (status === 'cannot-be-right' || status === 'not-understood') return true;
  const isStuck = status === 'wrong-values' && !fixable && diagnostics.some(({ severity }) => severity !== 'hint');
  return isStuck || !hasNumbers(advice) || realtimeNeeded === undefined;
}

function valuesToEnter(task: TaskOutcome): Html {
  const {
    fixable,
    settings,
    listed: { lag },
  } = task;
  const values = OFFSET_FIELDS.filter((field) => fixable?.[field] !== undefined).map(
    (field) =>
      html`<li>
        ${SCHEMA[field].label} ${show(settings[field], 'none')} → <b>${show(fixable?.[field] ?? 0, '')}</b>
      </li>`,
  );
  const isLagChanged = lag.recommended !== undefined && lag.recommended !== lag.recorded;
  return html`<ul class="values">
    ${values}${isLagChanged && html`<li class="lag">Lag ${figuresOf(task).lag}</li>`}
  </ul>`;
}

/** An offset may have been cut short on purpose, to spare the server. */
function loadWarning({ costs }: TaskOutcome): HtmlPart {
  const isHeavier = costs?.recommended?.isExtreme && costs.recommended.timesRead > HEAVIER * costs.recorded.timesRead;
  return (
    isHeavier &&
    html`<p class="heavy">This adds load, in rows a day: ${costInBrief(costs)}. Think of lightening the task first.</p>`
  );
}

function reasons({ diagnostics, reason, conditions, fixable }: TaskOutcome, areCuredByOffsets: boolean): Html[] {
  const found = diagnostics.filter(
    ({ severity, shortfall, message }) =>
      severity !== 'hint' &&
      (shortfall !== undefined && fixable !== undefined) === areCuredByOffsets &&
      !conditions.some((it) => message.startsWith(it.message)),
  );
  const texts = found.map(({ start, message }) => (areCuredByOffsets ? message : `Line ${start.line}: ${message}`));
  const more = texts.length > MAX_REASONS ? [`"windowlint check" lists ${texts.length - MAX_REASONS} more.`] : [];
  return (texts.length > 0 ? [...texts.slice(0, MAX_REASONS), ...more] : [reason ?? '']).map(prose);
}

/** The tasks of a chain keep its order. */
function recomputing(
  tasks: readonly TaskOutcome[],
  steps: ReadonlyMap<string, Step>,
  nameOf: NameOf,
): Pick<Action, 'count' | 'body'> {
  const wrong = tasks.filter(({ status }) => isSurelyWrong(status));
  const chains = new Map<number, string[]>();
  for (const { chain, path, task } of steps.values()) {
    if (!task || !isSurelyWrong(task.status)) continue;
    if (!chains.has(chain)) chains.set(chain, []);
    chains.get(chain)!.push(nameOf(path));
  }
  const alone = wrong.filter(({ path }) => !steps.has(path)).map(({ path }) => nameOf(path));
  const rows = [
    ...[...chains].map(([chain, names]) => [html`<b>Chain ${chain}, in this order</b>`, prose(names.join(' → '))]),
    ...(alone.length > 0 ? [[html`<b>In any order</b>`, prose(alone.toSorted().join(', '))]] : []),
  ];
  return { count: wrong.length, body: table('actions', ['Order', 'Tasks'], rows) };
}
