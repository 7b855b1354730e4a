import { isDeepStrictEqual } from 'node:util';
import { type CheckedTask, checkScript } from '../check/check-script';
import { gapsThatMatter } from '../replay/task/prepare-task';
import { editSettings } from '../task/edit-block';
import type { FolderDefaults } from '../task/read-settings';
import { positionsIn } from '../text/lines';
import { applyEdits } from '../text/span';
import type { Data } from './data-source';
import { fileState } from './file-state';
import { describeOffsets } from './offsets-view';
import type { OffsetsView, Script, TaskView } from './view';

/** The task in the preview. */
export interface Subject {
  readonly script: Script;
  readonly task: CheckedTask;
  readonly data: Data;
}

/** Differs whenever a replay might. */
export function fingerprintOf({ script, task, data }: Subject): string {
  return JSON.stringify([script.text, task.defaults?.text, data.feed?.key ?? (data.path && fileState(data.path))]);
}

export function inheritedBy({ defaults, table }: CheckedTask): TaskView['inherited'] {
  if (!defaults) return {};
  const positionOf = positionsIn(defaults.text);
  const entries = [...defaults.entries].filter(([field]) => !table?.entries.has(field));
  return Object.fromEntries(
    entries.map(([field, { span }]) => [field, { path: defaults.path, line: positionOf(span.start).line }]),
  );
}

/** The offsets that the task needs, with what its export shows of gaps and lateness. `withGap` is the task with those gaps. */
export function assessOffsets({ task, data }: Subject): { offsets: OffsetsView; withGap?: CheckedTask } {
  const gap = Math.max(0, ...gapsThatMatter(task, data.loaded && data.feed ? data.feed.channels : []));
  const checked = gap > (task.settings.maxGap ?? 0) ? checkWithMaxGap(task, gap) : undefined;
  const withGap =
    checked && !isDeepStrictEqual(checked.advice.recommended, task.advice.recommended) ? checked : undefined;
  const lateness = data.view.kind === 'export' ? data.view.lateness : undefined;
  const observed = { maxGap: withGap && gap, realtimeOffset: lateness?.isCovered ? undefined : lateness?.offer };
  return { withGap, offsets: describeOffsets(withGap ?? task, observed) };
}

/** No line may move, as findings name them. So the gap goes in place of the script's own, or among the defaults. */
function checkWithMaxGap({ text, table, defaults, upstream }: CheckedTask, maxGap: number): CheckedTask | undefined {
  const edits = table?.settings.maxGap === undefined ? [] : (editSettings(text, { maxGap }) ?? []);
  const base: FolderDefaults = defaults ?? {
    path: '',
    text: '',
    settings: {},
    entries: new Map(),
    unreadable: new Set(),
    problems: [],
  };
  const checked = checkScript(applyEdits(text, edits), { ...base, settings: { ...base.settings, maxGap } }, upstream);
  return checked.kind === 'task' ? checked : undefined;
}
