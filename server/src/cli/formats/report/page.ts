// One page for a manager. It needs no other file and runs no script, so it can be sent by mail and printed.
import { dirname, relative, resolve, sep } from 'node:path';
import { costInBrief, isExtreme } from '../../../advice/cost';
import type { Status } from '../../../advice/status';
import { counted, formatCount } from '../../../text/count';
import { type Html, html, htmlPage } from '../../../text/html';
import type { Outcome, TaskOutcome } from '../../checking/file-outcome';
import { describeBaseline, describeNoTasks } from '../terminal';
import {
  chainsOf,
  countsByStatus,
  figuresOf,
  reasonOf,
  show,
  type Step,
  stepsByPath,
  worstTasksFirst,
} from './listing';
import { type Action, actionsFor } from './page-actions';
import { badge, prose, table } from './page-parts';
import { REPORT_STYLE } from './page-style';

const MEANINGS: Readonly<Record<Status, string>> = {
  'wrong-values': 'An offset is too short, or an input comes from a task that is wrong.',
  'cannot-be-right': 'No offset helps. The script or its mode must change.',
  'not-understood': 'windowlint cannot tell yet. These may be right or wrong.',
  'data-dependent': 'The offset must cover the longest gap or spell, and the script does not limit that.',
  'needs-setting': 'One fact is not recorded, such as the interval. With it, windowlint can give the offsets.',
  'no-offsets': 'It needs an offset, and what Stream has is not recorded.',
  conditional: 'Wrong in a named kind of trouble, or in a mode that the record does not rule out.',
  'needless-lag': 'Right, but later than it needs to be.',
  fine: 'Right on any data.',
};

export function formatPage(outcome: Outcome): string {
  const tasks = worstTasksFirst(outcome);
  const chains = chainsOf(outcome);
  const steps = stepsByPath(chains);
  // A page that is sent on should not give the folders away.
  const folder = commonFolder([...tasks, ...outcome.failures, ...steps.values()].map(({ path }) => resolve(path)));
  const nameOf = (path: string): string => relative(folder, resolve(path));
  const actions = actionsFor(tasks, steps, nameOf);
  const { tone, headline } = verdictOn(outcome);
  const title = 'Stream tasks';
  const failures = outcome.failures.map(
    ({ path, message }) => html`<p class="box doubt"><b>${nameOf(path)}</b>: ${message}</p>`,
  );
  const body = html`<header class="${tone}">
      <p class="subject">${title} · ${new Date().toLocaleDateString('en-GB', { dateStyle: 'long' })}</p>
      <h1>${headline}</h1>
      <p class="quiet">
        Stream runs each script on a slice of history. If the slice is too short, it stores a wrong value and gives no
        warning.
      </p>
    </header>
    ${failures} ${overview(tasks)}
    ${
      actions.length > 0 &&
      html`<h2>What to do</h2>
        <ol class="plan">
          ${actions.map(planLine)}
        </ol>
        ${actions.map(actionSection)}`
    }
    ${
      tasks.length > 0 &&
      html`<h2>Chains</h2>
        ${chainSection(chains, nameOf)}
        <h2>Every task</h2>
        ${everyTask(tasks, steps, nameOf)}`
    }
    <footer>
      <h2>How this was worked out</h2>
      <p>
        windowlint read each script and the settings that are recorded in it. It did not run the scripts, and it cannot
        see Stream: where Stream's settings differ from the record, so does the answer.
      </p>
      <p>
        A basis of "analysed" is windowlint's own finding. "Declared", "measured" and "waived" rest on a comment by the
        script's author.
      </p>
      ${describeBaseline(outcome).map(prose)}
    </footer>`;
  return htmlPage(title, REPORT_STYLE, body);
}

function verdictOn(outcome: Outcome): { tone: string; headline: string } {
  const { tasks, failures } = outcome;
  if (tasks.length === 0) return { tone: 'doubt', headline: describeNoTasks(outcome) };
  const among = (...statuses: Status[]): number => tasks.filter(({ status }) => statuses.includes(status)).length;
  const share = (count: number, one: string, many: string): string =>
    `${formatCount(count)} of ${counted(tasks.length, 'task')} ${count === 1 ? one : many}`;
  const [wrong, unsure, conditional] = [
    among('wrong-values', 'cannot-be-right'),
    among('not-understood', 'data-dependent', 'needs-setting', 'no-offsets'),
    among('conditional'),
  ];
  if (wrong > 0) {
    const others = unsure > 0 ? `, and ${formatCount(unsure)} more may` : '';
    return { tone: 'bad', headline: `${share(wrong, 'writes', 'write')} wrong values${others}` };
  }
  if (unsure > 0) return { tone: 'doubt', headline: `${share(unsure, 'is', 'are')} not yet known to be right` };
  if (failures.length > 0) return { tone: 'doubt', headline: 'Some files could not be checked' };
  if (conditional > 0)
    return { tone: 'doubt', headline: `${share(conditional, 'is', 'are')} right only under a condition` };
  const onTrust = tasks.filter(({ basis }) => basis !== 'analysed').length;
  return {
    tone: 'good',
    headline: `${share(tasks.length, 'is', 'are')} right${onTrust > 0 ? `, ${formatCount(onTrust)} on an author's word` : ''}`,
  };
}

function overview(tasks: readonly TaskOutcome[]): Html {
  const counts = countsByStatus(tasks);
  const bar = counts.map(([status, count]) => html`<span class="${status}" style="flex-grow: ${count}"></span>`);
  const key = counts.map(
    ([status, count]) =>
      html`<li><b>${formatCount(count)}</b><span>${badge(status)}</span><span>${MEANINGS[status]}</span></li>`,
  );
  return html`<div class="bar" aria-hidden="true">${bar}</div>
    <ul class="counts">
      ${key}
    </ul>`;
}

function planLine({ title, count, who }: Action, at: number): Html {
  return html`<li>
    <a href="#step-${at + 1}">${title}</a>: ${counted(count, 'task')}. <span class="quiet">${who}.</span>
  </li>`;
}

function actionSection({ title, lead, body }: Action, at: number): Html {
  return html`<h3 id="step-${at + 1}">${at + 1}. ${title}</h3>
    <p class="quiet">${lead}</p>
    ${body}`;
}

function chainSection(chains: readonly (readonly Step[])[], nameOf: (path: string) => string): Html {
  if (chains.length === 0) {
    return html`<p class="box doubt">
      No task is recorded as reading another's output. If one does, it may read too early, and this report cannot see
      that. Record <code>writes</code> and <code>channels</code> in those scripts.
    </p>`;
  }
  const card = ({ path, task, step, writers, isInCycle }: Step): Html =>
    html`<li class="${task?.status ?? ''}">
      <p><b>${step}. ${nameOf(path)}</b></p>
      <p>${task ? badge(task.status) : 'Not in this report'}</p>
      <p class="quiet">
        Reads
        ${writers.length > 0 ? writers.map(nameOf).join(', ') : 'the meter'}${isInCycle && html`, <b>in a cycle</b>`}
      </p>
      <p>Lag: <b>${show(task?.meterLag, 'not known')}</b></p>
    </li>`;
  return html`<p class="quiet">
      A task that reads another's output must wait for it, and takes on its faults. The lag is the longest time until a
      meter reading shows in the task's output, once the offsets are right.
    </p>
    ${chains.map(
      (steps) =>
        html`<h3>Chain ${steps[0]!.chain}</h3>
          <ol class="chain">
            ${steps.map(card)}
          </ol>`,
    )}`;
}

function everyTask(
  tasks: readonly TaskOutcome[],
  steps: ReadonlyMap<string, Step>,
  nameOf: (path: string) => string,
): Html {
  const rows = tasks.map((task) => {
    const { startOffset, holdBack, realtimeOffset } = figuresOf(task);
    const step = steps.get(task.path);
    const reason = reasonOf(task);
    const name = nameOf(task.path);
    return [
      reason
        ? html`<details>
            <summary>${name}</summary>
            ${prose(reason)}
          </details>`
        : html`<span class="plain">${name}</span>`,
      badge(task.status),
      task.basis,
      startOffset,
      holdBack,
      realtimeOffset,
      task.costs && html`<span class="${isExtreme(task.costs) ? 'heavy' : ''}">${costInBrief(task.costs)}</span>`,
      step?.chain,
    ];
  });
  const names = ['Task', 'Status', 'Basis', 'Start offset', 'Hold-back', 'Realtime offset', 'Rows a day', 'Chain'];
  return html`<p class="quiet">
      An arrow leads from what is recorded to what is recommended, and ? is no number. Open a task for its reason.
    </p>
    ${table('all', names, rows)}`;
}

function commonFolder(paths: readonly string[]): string {
  let folder = paths[0] === undefined ? resolve() : dirname(paths[0]);
  for (const path of paths)
    while (!path.startsWith(folder + sep) && dirname(folder) !== folder) folder = dirname(folder);
  return folder;
}
