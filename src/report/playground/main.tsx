import { render } from 'preact';
import { App } from './app.tsx';

const { hasSource, needsKey } = document.body.dataset;
const collection = new URLSearchParams(location.search).get('collection') ?? undefined;

render(
  <App hasSource={hasSource === 'true'} needsKey={needsKey === 'true'} collection={collection} />,
  document.body.appendChild(document.createElement('div')),
);
