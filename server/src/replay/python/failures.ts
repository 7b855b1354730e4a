// Words for the ways in which Python can fail us.
import { formatDuration } from '../../time/duration';
import { PythonError, ScriptError } from '../errors';
import { START_LIMIT } from '../limits';
import type { ReplayOptions } from '../request';
import type { PythonEnded } from './python-process';

export type Limits = Required<Pick<ReplayOptions, 'timeLimit' | 'memoryLimit'>>;

export function whyNotStarted(python: string, { how, log, wasTooSlow }: PythonEnded): PythonError {
  if (/No module named '(pandas|numpy)'/.test(log)) {
    const cure = `Install it with "${python} -m pip install pandas", or choose an interpreter that has it.`;
    return new PythonError(`${python} has no pandas. ${cure}`);
  }
  const reason = wasTooSlow ? `no answer in ${formatDuration(START_LIMIT)}` : log.trim().split('\n').at(-1) || how;
  return new PythonError(`${python} did not start (${reason}). A replay needs Python 3.9 or later, with pandas.`);
}

/** The log is what `faulthandler` wrote: a heading, then the innermost frame first. */
export function whyEnded({ how, log, wasTooSlow }: PythonEnded, limits: Limits): ScriptError {
  const frame = /File "<task script>", line (\d+)/.exec(log);
  const line = frame ? Number(frame[1]) : undefined;
  if (/^Out of memory$/m.test(log)) return outOfMemory(limits, line);
  if (wasTooSlow || /^Timeout \(/m.test(log)) {
    return new ScriptError(`The script was stopped: one run took over ${formatDuration(limits.timeLimit)}.`, line);
  }
  return new ScriptError(`The script made Python exit (${how}).`, line);
}

export function outOfMemory({ memoryLimit }: Limits, line: number | undefined): ScriptError {
  return new ScriptError(`The script was stopped: it wanted over ${Math.round(memoryLimit / 1e6)} MB of memory.`, line);
}
