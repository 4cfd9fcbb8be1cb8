// The playground's own files. They hold nothing of the source, so they need no key; what the page asks for does.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { Hono } from 'hono';
import type { Service } from '../service.ts';

const HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-cache',
};

const FILES = {
  'playground.js': 'text/javascript',
  'base.css': 'text/css',
  'components.css': 'text/css',
  'playground.css': 'text/css',
  'icon.svg': 'image/svg+xml',
};

export function playground({ service, apiKey }: { readonly service: Service; readonly apiKey?: string }): Hono {
  const app = new Hono();
  app.get('/', (c) => c.html(pageOf(service.hasSource, apiKey !== undefined), 200, HEADERS));
  for (const [name, type] of Object.entries(FILES)) {
    app.get(`/playground/${name}`, async (c) => {
      const text = await readFile(createRequire(import.meta.url).resolve(`#pages/${name}`), 'utf8');
      return c.body(text, 200, { ...HEADERS, 'Content-Type': `${type}; charset=utf-8` });
    });
  }
  return app;
}

/** Its addresses are relative, so that it works under a proxy's path too. */
function pageOf(hasSource: boolean, needsKey: boolean): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>groundwire playground</title>
<link rel="icon" href="playground/icon.svg">
<link rel="stylesheet" href="playground/base.css">
<link rel="stylesheet" href="playground/components.css">
<link rel="stylesheet" href="playground/playground.css">
<script type="module" src="playground/playground.js"></script>
<body data-has-source="${hasSource}" data-needs-key="${needsKey}">
<noscript><main>The playground needs JavaScript. The API, which openapi.json describes, does not.</main></noscript>
</body>
</html>
`;
}
