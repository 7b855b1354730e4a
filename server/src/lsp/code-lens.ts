import { type CodeLens, type Command, Range } from 'vscode-languageserver';
import { hasNumbers } from '../advice/advise';
import { unlessOf } from '../advice/status';
import { worstFault } from '../chains/upstream';
import type { OffsetSummary } from '../protocol';
import { upstreamFault } from '../rules/upstream-fault';
import { type Client, clientCommand } from './client';
import type { TaskDocument } from './open-scripts';
import { lineOf } from './positions';
import { spacingAction } from './spacing-choices';
import { offsetsOf, placedConditions, realtimeOffsetOf } from './summary';

/** The two values to enter in Stream, above the script. In VS Code a click copies one, and an icon eats a plain space. */
export function codeLenses(script: TaskDocument, client: Client): CodeLens[] {
  const { document, unfinished } = script;
  const { uri } = document;
  const commands = offsetsOf(script).map((offset): Command => {
    if (unfinished)
      return { title: `${offset.label}: waiting for line ${lineOf(document, unfinished.statement)}`, command: '' };
    if (!client.hasCommands || offset.recommended === undefined) return { title: titleOf(offset), command: '' };
    const copy = clientCommand(`$(copy)\u00A0${titleOf(offset)}`, 'windowlint.copyOffsets', uri, offset.field);
    return { ...copy, tooltip: `Copy ${offset.recommended}, for the task's Time Alignment tab in Stream` };
  });
  const realtime = realtimeOffsetOf(script.task);
  if (!unfinished && realtime?.recommended) {
    commands.push({ title: `Realtime offset: ${realtime.recommended} (${realtime.recorded} recorded)`, command: '' });
  }
  if (!unfinished && client.hasCommands && script.task.findings.some(({ cause }) => cause === 'spacing'))
    commands.push(clientCommand(`$(gear)\u00A0${spacingAction(script.task)}`, 'windowlint.recordSpacing', uri));
  if (!unfinished) commands.push(...caveatsOf(script, client));
  if (client.hasCommands) commands.push(clientCommand('$(open-preview)\u00A0Preview', 'windowlint.openPreview', uri));
  return commands.map((command) => ({ range: Range.create(0, 0, 0, 0), command }));
}

function titleOf({ label, answer, recommended, recorded, waived, isEnough }: OffsetSummary): string {
  if (waived !== undefined) return `${label}: ${answer} (${waived} waived)`;
  if (recommended === undefined || recommended === (recorded ?? '0')) return `${label}: ${answer}`;
  return `${label}: ${answer} (${recorded ?? 'none'} recorded${isEnough ? ', which is enough' : ''})`;
}

/** What the two values rest on. */
function caveatsOf({ document, task }: TaskDocument, client: Client): Command[] {
  const { status, conditions, findings, advice, trusted } = task;
  const commands: Command[] = [];
  const first = findings.find(({ condition }) => condition !== undefined && condition === conditions[0]);
  if (conditions.length > 0 && hasNumbers(advice)) {
    const placed = placedConditions({ document, task });
    const title = `${status === 'conditional' ? 'Right' : 'These hold'} unless ${unlessOf(placed)}`;
    // The preview is where a mode is picked.
    const link = first
      ? { ...clientCommand(title, 'windowlint.openRulePage', first.rule), tooltip: first.message }
      : { ...clientCommand(title, 'windowlint.openPreview', document.uri), tooltip: task.reason };
    commands.push(client.hasCommands ? link : { title, command: '' });
  }
  const spoilt = findings.find((it) => it.rule === upstreamFault.name && it.status === 'wrong-values');
  if (spoilt) {
    const title = `Its input is wrong: fix ${worstFault(task.upstream.feeds.map(({ supply }) => supply.fault))?.name} first`;
    const link = { ...clientCommand(title, 'windowlint.openRulePage', spoilt.rule), tooltip: spoilt.message };
    commands.push(client.hasCommands ? link : { title, command: '' });
  }
  if (trusted[0]) commands.push({ title: `Basis: ${trusted[0].basis} (line ${trusted[0].line})`, command: '' });
  return commands;
}
