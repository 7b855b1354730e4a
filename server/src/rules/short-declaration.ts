import type { ShortDeclaration } from '../analysis/result';
import { directiveRemoval } from '../task/edit-directives';
import { formatDuration } from '../time/duration';
import type { Report, Rule, Task } from './rule';
import { example } from './shared/example';
import { nameOfStep } from './shared/step-names';

export const shortDeclaration: Rule = {
  name: 'short-declaration',
  check: (task) => task.analysis.shortDeclarations.map((it) => report(task, it)),
  doc: {
    summary: 'A declaration gives a shorter window than the code that it speaks of.',
    level: 'Error.',
    why: `A declaration stands in only for code that windowlint cannot read. If someone has widened a helper since it was
written, the offsets that were set from it are too short, and it misleads the next reader.`,
    cure: 'Remove the declaration, or correct it if a part of the code still cannot be read. Then check the offsets.',
    wrong: example(['start-offset = "4h"'], "y1 = x1.rolling('4h').mean()  # windowlint: history=1h future=0"),
    right: example(['start-offset = "4h"'], "y1 = x1.rolling('4h').mean()"),
  },
};

function report({ text }: Task, { declaration, side, duration, step }: ShortDeclaration): Report {
  const { name, span } = declaration;
  const stated = `${side}=${formatDuration(declaration[side] ?? 0)}`;
  const claim = name
    ? `The settings declare ${stated} for ${name}()`
    : `${span.inside ? `A comment in ${span.inside.source.name}` : 'This comment'} declares ${stated}`;
  const file = step.span.inside ? ` in ${step.span.inside.source.name}` : '';
  const needed = `the code looks ${formatDuration(duration)} ${side === 'history' ? 'back' : 'ahead'}`;
  return {
    severity: 'error',
    message: `${claim}, but ${needed}, because of ${nameOfStep(text, step, 'within')}${file}. Correct the declaration, or remove it.`,
    span,
    fixes: () =>
      name || span.inside
        ? []
        : [{ kind: 'declaration', title: 'Remove the declaration', edits: [directiveRemoval(text, span)] }],
  };
}
