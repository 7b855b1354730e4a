import { createContext, type JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { TaskView } from '../../../../server/src/preview/view';
import type { Field } from '../../../../server/src/task/schema';
import { useHost } from '../host';
import { Link } from './elements';

export const InheritedContext = createContext<TaskView['inherited']>({});

/** Says so where a setting's value is the folder's, which is why blanking its field brings it back. */
export function Inherited({ setting }: { setting: Field }): JSX.Element | null {
  const host = useHost();
  if (!useContext(InheritedContext)[setting]) return null;
  return (
    <p class="field-note quiet">
      From <Link onClick={() => void host.revealDefault(setting)}>pyproject.toml</Link>, unless you set it here.
    </p>
  );
}
