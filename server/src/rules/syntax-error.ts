import type { Rule } from './rule';
import { example } from './shared/example';

export const syntaxError: Rule = {
  name: 'syntax-error',
  cannotBeSuppressed: true,
  check: ({ script }) =>
    script.errors.map(({ span, message }) => ({
      severity: 'error',
      message: `This is not valid Python: ${message.replace(/\.?$/, '.')}`,
      span,
    })),
  doc: {
    summary: 'A statement of a task script is not valid Python.',
    level: 'Error.',
    why: `Every run of the task would fail. The rest of the script is still checked, but an output that depends on the
statement gets no number, and \`--fix\` leaves the file alone.`,
    cure: 'Correct the statement.',
    wrong: example(['hold-back = "1h"'], "y1 = x1.resample('1h'.mean()"),
    right: example(['hold-back = "1h"'], "y1 = x1.resample('1h').mean()"),
  },
};
