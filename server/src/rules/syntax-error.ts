import type { Rule } from './rule';
import { example } from './shared/example';

export const syntaxError: Rule = {
  name: 'syntax-error',
  cannotBeSuppressed: true,
  check: ({ script }) =>
    script.errors.map(({ span, statement, message }) => ({
      severity: 'error',
      message: script.text.slice(statement.start, statement.end).split(/["'#]/, 1)[0]?.includes('\uFFFD')
        ? 'This statement has a character that is not UTF-8, so it cannot be read. Save the file as UTF-8.'
        : `This is not valid Python: ${message.replace(/\.?$/, '.')}`,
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
