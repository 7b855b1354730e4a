import type { JSX } from 'preact';
import type { ValueView } from '../../../../server/src/preview/view';
import { IconButton } from '../controls/elements';
import { AdviceText } from '../controls/layout';

export function ChosenValue({ value, onStep }: { value: ValueView; onStep: (direction: 1 | -1) => void }): JSX.Element {
  const { what, who, seen, seenPart, causes } = value;
  return (
    <section class="chosen-value" aria-label="Chosen value">
      <div class="heading">
        <h3>{what}</h3>
        <span class="tools">
          <IconButton icon="chevron-left" label="Previous wrong value" onClick={() => onStep(-1)} />
          <IconButton icon="chevron-right" label="Next wrong value" onClick={() => onStep(1)} />
        </span>
      </div>
      <div aria-live="polite">
        <p>
          {who} {seen}
        </p>
        {seenPart && (
          <div class="seen-part" aria-hidden="true">
            <span style={{ left: `${100 * seenPart[0]}%`, right: `${100 - 100 * seenPart[1]}%` }} />
          </div>
        )}
        {causes.map(({ cause, reason, cure }) => (
          <p key={cause}>
            {reason}{' '}
            <b>
              <AdviceText text={cure} />
            </b>
          </p>
        ))}
      </div>
    </section>
  );
}
