import type { JSX } from 'preact';
import type { InputView } from '../../../../server/src/preview/view';
import { Button, Link } from '../controls/elements';
import { Notice } from '../controls/layout';
import { useHost } from '../host';

/** Which of the export's tags feeds each input. */
export function Tags({ inputs }: { inputs: readonly InputView[] }): JSX.Element {
  const host = useHost();
  const unfed = inputs.filter(({ tag }) => tag === undefined);
  const buttons = unfed.map(({ name }) => (
    <Button key={name} isPrimary onClick={() => void host.chooseTag(name)}>
      Choose a tag for {name}…
    </Button>
  ));
  return (
    <>
      {unfed.length < inputs.length && (
        <div class="tags">
          {inputs.map(
            ({ name, tag }) =>
              tag !== undefined && (
                <span key={name}>
                  <b>{name}</b> <span class="quiet">reads</span>{' '}
                  <Link title={`Choose another tag for ${name}`} onClick={() => void host.chooseTag(name)}>
                    {tag}
                  </Link>
                </span>
              ),
          )}
        </div>
      )}
      {unfed.length > 0 && (
        <Notice level="question" isBoxed actions={buttons}>
          Which of the export’s tags feeds each input?
        </Notice>
      )}
    </>
  );
}
