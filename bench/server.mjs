// The language server: edits, start-up and memory.
import { join } from 'node:path';
import { median, mediansInTurns, NODE, PYRIGHT_FOLDER, RUFF, timeRun, WINDOWLINT } from './programs.mjs';
import { ordinaryScript, taskScript, writePyrightStub, writeRuffSettings } from './sample-scripts.mjs';
import { openSession } from './session.mjs';

const OWN_SERVER = [NODE, WINDOWLINT, 'server'];
const RUFF_SERVER = [RUFF, 'server'];
const PYRIGHT_SERVER = [NODE, join(PYRIGHT_FOLDER, 'langserver.index.js'), '--stdio'];
const MOST_MEGABYTES = 150;

export async function measureEdits(folder) {
  writeRuffSettings(folder);
  writePyrightStub(folder);
  const rows = [];
  for (const lines of [30, 1000]) {
    const text = taskScript(lines);
    const [own, ruff] = await editTimes(folder, 300, [
      [OWN_SERVER, text, checkFresh],
      [RUFF_SERVER, text, checkNearlyClean],
    ]);
    const [pyright] = await editTimes(folder, 7, [[PYRIGHT_SERVER, text]]);
    const work = `Edit to diagnostics, ${lines.toLocaleString('en')} lines`;
    rows.push({ work, unit: 'ms', own, peerName: 'ruff', peer: ruff, most: 3 });
    rows.push({ work, unit: 'ms', own, peerName: 'pyright', peer: pyright, most: 1 / 50 });
  }
  return rows;
}

export async function measureOrdinaryFile(folder) {
  writeRuffSettings(folder);
  const text = ordinaryScript(1000);
  const [own, peer] = await editTimes(folder, 300, [
    [OWN_SERVER, text],
    [RUFF_SERVER, text],
  ]);
  return [{ work: 'Edit of 1,000 lines that are no task', unit: 'ms', own, peerName: 'ruff', peer }];
}

export async function measureLineGrowth(folder) {
  // One at a time: in turns, the large one's collector would still be running during the small one's edit.
  const timeOf = async (lines) =>
    (await editTimes(folder, lines > 1000 ? 60 : 300, [[OWN_SERVER, taskScript(lines), checkFresh]]))[0];
  const rows = [];
  for (const lines of [100, 1000, 2500]) {
    const [own, peer] = [await timeOf(10 * lines), await timeOf(lines)];
    const work = `Edit to diagnostics, ${(10 * lines).toLocaleString('en')} lines`;
    rows.push({ work, unit: 'ms', own, peerName: lines.toLocaleString('en'), peer, most: 12 });
  }
  return rows;
}

export async function measureStart(folder) {
  const [own, peer] = await mediansInTurns(21, [
    async () => {
      const session = await openSession(OWN_SERVER, folder, taskScript(30));
      await session.close();
      checkFresh(session.diagnostics, []);
      return session.startTime;
    },
    () => timeRun([NODE, '-e', '0'], folder).milliseconds,
  ]);
  return [{ work: 'Start to first diagnostics', unit: 'ms', own, peerName: '`node -e 0`', peer, most: 4 }];
}

export async function measureMemory(folder) {
  const rows = [];
  for (const lines of [30, 1000]) {
    const session = await openSession(OWN_SERVER, folder, taskScript(lines));
    const sizes = [];
    for (let edit = 1; edit <= 10_000; edit++) {
      await session.edit();
      if (edit % 100 === 0) sizes.push(session.residentMegabytes());
    }
    await session.close();
    const work = `Server memory after 10,000 edits of ${lines.toLocaleString('en')} lines`;
    // The size rises and falls with each collection.
    const own = median(sizes.slice(-9));
    rows.push({ work, unit: 'MB', own, peerName: 'after 100', peer: sizes[0], most: 1.2 });
    rows.push({ work, unit: 'MB', own, peerName: 'after 5,000', peer: median(sizes.slice(45, 54)), most: 1.05 });
    rows.push({
      work: `${work}, highest`,
      unit: 'MB',
      own: Math.max(...sizes),
      peerName: 'cap',
      peer: MOST_MEGABYTES,
      most: 1,
    });
  }
  return rows;
}

/** The median time of an edit in each server. A server's `check` throws if an answer shows that it did other work. */
async function editTimes(folder, edits, servers) {
  const sessions = [];
  try {
    for (const [command, text] of servers) sessions.push(await openSession(command, folder, text));
    const trials = sessions.map((session, at) => async () => {
      const previous = session.diagnostics;
      const time = await session.edit();
      servers[at][2]?.(session.diagnostics, previous);
      return time;
    });
    return await mediansInTurns(edits, trials);
  } finally {
    await Promise.all(sessions.map((session) => session.close()));
  }
}

function checkFresh(diagnostics, previous) {
  const advice = (items) => items.find(({ code }) => code === 'short-start-offset')?.message;
  if (advice(diagnostics) !== undefined && advice(diagnostics) !== advice(previous)) return;
  throw new Error(`windowlint gave no new start offset: ${JSON.stringify(diagnostics.slice(0, 3))}`);
}

function checkNearlyClean(diagnostics) {
  if (diagnostics.length > 5) throw new Error(`ruff has ${diagnostics.length} findings: ${diagnostics.at(-1).message}`);
}
