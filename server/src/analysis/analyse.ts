import type { ParsedScript } from '../syntax/parse';
import type { TaskSettings } from '../task/settings';
import type { Analysis, Declaration } from './result';

export function analyse(_script: ParsedScript, _settings: TaskSettings, _declarations: readonly Declaration[]): Analysis {
  throw new Error('The interpreter is not written yet.');
}
