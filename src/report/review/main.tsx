import { render } from 'preact';
import { App } from './app.tsx';

render(
  <App needsKey={document.body.dataset.needsKey === 'true'} />,
  document.body.appendChild(document.createElement('div')),
);
