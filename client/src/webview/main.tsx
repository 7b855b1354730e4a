import '@vscode/codicons/dist/codicon.css';
import './page.css';
import { render } from 'preact';
import { connect, HostContext } from './host';
import { Page } from './page';

const host = connect({
  render({ view, uri }) {
    // The key gives each script a fresh zoom, selection and set of half-typed fields.
    const page = (
      <HostContext.Provider value={host}>
        <Page key={uri} view={view} />
      </HostContext.Provider>
    );
    render(page, document.getElementById('root')!);
  },
});
void host.ready();
