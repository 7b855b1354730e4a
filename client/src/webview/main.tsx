import '@vscode/codicons/dist/codicon.css';
import './page.css';
import { render } from 'preact';
import { connect, HostContext, hostFor } from './host';
import { Page } from './page';

const connection = connect({
  render({ view, script }) {
    // The key gives each script a fresh zoom, selection and set of half-typed fields.
    const page = (
      <HostContext.Provider value={script && hostFor(connection, script)}>
        <Page key={script?.uri} view={view} />
      </HostContext.Provider>
    );
    render(page, document.getElementById('root')!);
  },
});
void connection.ready();
