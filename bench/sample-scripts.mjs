// The Python that is measured.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_ROOT } from './programs.mjs';

/** Edits change this figure where it last stands, so that every answer has to be worked out afresh. */
export const EDITED = '100min';

const CASES = join(PROJECT_ROOT, 'test', 'cases', 'more');

/** Scripts in many styles. Profile on others, so that nothing is tuned to these. */
export function variedScripts() {
  const names = readdirSync(CASES).filter((name) => name.endsWith('.py'));
  return names.map((name) => ({ name, text: readFileSync(join(CASES, name), 'utf8') }));
}

export function withWindowToEdit({ text }) {
  return `${text}y9 = x1.rolling("${EDITED}").mean()\n`;
}

const START = `# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "5min"
# start-offset = "1h"
# ///
"""Pump efficiency, smoothed for the morning report."""

import pandas as pd

DENSITY = 998.0
LOWEST_POWER = 2.5


def smooth(series: pd.Series, window: str) -> pd.Series:
    """Average the series over a trailing window."""
    return series.rolling(window, min_periods=1).mean()


flow = x1["value"].clip(lower=0)
power = x2["value"].where(x2["value"] > LOWEST_POWER)
total = (flow * DENSITY / power).rolling("${EDITED}").mean()
`;

const stage = (at) => `
# Stage ${at}
level_${at} = smooth(flow - power * 0.${at}, "${10 + (at % 6) * 5}min")
swing_${at} = level_${at}.diff().abs().rolling(${2 + (at % 4)}).max()
ratio_${at} = (swing_${at} / power).fillna(0)
total = total + ratio_${at}.clip(upper=DENSITY)
`;

/** A task script of exactly that many lines, all of whose stages reach the output. Its start offset is too short. */
export function taskScript(lines) {
  const count = (text) => text.split('\n').length - 1;
  const stages = Math.floor((lines - count(START) - 2) / count(stage(0)));
  const body = START + Array.from({ length: stages }, (_, at) => stage(at + 1)).join('');
  return `${body}\n${'total = total.round(3)\n'.repeat(lines - count(body) - 2)}y1 = total\n`;
}

/** The same code with no settings block, input or output. */
export function ordinaryScript(lines) {
  return taskScript(lines)
    .replace(/^# [^S].*/gm, '# A remark.')
    .replace(/\bx\d\b/g, 'pd.read_csv("pump.csv")')
    .replace('y1 =', 'result =');
}

export function writeRuffSettings(folder) {
  writeFileSync(join(folder, 'ruff.toml'), 'builtins = ["x1", "x2", "x3"]\n[lint]\nselect = ["ALL"]\n');
}

export function writePyrightStub(folder) {
  writeFileSync(join(folder, '__builtins__.pyi'), 'from pandas import DataFrame\n\nx1: DataFrame\nx2: DataFrame\n');
}
