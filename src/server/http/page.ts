// A page's own files. They hold nothing of the source or the log, so they need no key; what the page asks for does.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { Hono } from 'hono';
import { getMimeType } from 'hono/utils/mime';

const HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-cache',
};

const COMMON = ['base.css', 'components.css', 'playground.css'];
const STYLES = { playground: COMMON, review: [...COMMON, 'review.css'] };

type Name = keyof typeof STYLES;
type Facts = Readonly<Record<string, boolean>>;

/** `facts` are for the page's script, as data attributes of its body. */
export function page(name: Name, facts: Facts): Hono {
  const app = new Hono();
  app.get('/', (c) => c.html(htmlOf(name, facts), 200, HEADERS));
  for (const file of [`${name}.js`, 'icon.svg', ...STYLES[name]]) {
    app.get(`/${name}/${file}`, async (c) => {
      const text = await readFile(createRequire(import.meta.url).resolve(`#pages/${file}`), 'utf8');
      return c.body(text, 200, { ...HEADERS, 'Content-Type': getMimeType(file)! });
    });
  }
  return app;
}

/** Its addresses are relative, so that it works under a proxy's path too. */
function htmlOf(name: Name, facts: Facts): string {
  const data = Object.entries(facts).map(([fact, holds]) => `data-${fact}="${holds}"`);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>groundwire ${name}</title>
<link rel="icon" href="${name}/icon.svg">
${STYLES[name].map((file) => `<link rel="stylesheet" href="${name}/${file}">`).join('\n')}
<script type="module" src="${name}/${name}.js"></script>
<body ${data.join(' ')}>
<noscript><main>This page needs JavaScript.</main></noscript>
</body>
</html>
`;
}
