// Runs the examples of the README and docs/, checks what they print (see CONTRIBUTING.md), and follows their links.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { format } from 'node:util';
import { openIndex } from 'groundwire';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { groundwire, ROOT } from './support/command.ts';
import { handbookIndex, serve } from './support/http-server.ts';
import { FOLDER, layOutFiles, variablesFor } from './support/reader-setting.ts';

const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const pages = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter((page) =>
  page.endsWith('.md'),
);
const blocks = (language) =>
  pages.flatMap((page) =>
    Array.from(
      read(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`(?:\n\n\`\`\`text\n(.*?)^\`\`\`)?`, 'gms')),
      ([, code, shown = '']) => ({ page, code, shown }),
    ),
  );
const commands = blocks('sh').flatMap(({ page, code, shown }) =>
  [...code.matchAll(/(?:\bgroundwire|dist\/cli\.js) ([^#\n]+)(# exits 3)?/g)].map(([, line, exits3], place, all) => ({
    page,
    line: line.trim(),
    args: line.match(/"[^"]*"|\S+/g).map((arg) => arg.replaceAll('"', '')),
    status: exits3 ? 3 : 0,
    shown: place === all.length - 1 ? shown : '',
  })),
);
/** Matches output that has these lines in this order. */
const patternOf = (shown) => {
  const lines = shown.split('\n').filter(Boolean);
  const escaped = lines.map((line) => line.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replaceAll('…', '.*'));
  return new RegExp(escaped.map((line) => `^${line}$`).join('[^]*'), 'm');
};
/** These need another machine, a further model or the real cache, or never end. Other tests cover what they do. */
const NOT_RUN = /^serve|^mcp|^review|^models (?:fetch|remove)|postgres:|\/app\/|--llm|--embedder/;

beforeAll(async () => {
  await layOutFiles();
  process.chdir(FOLDER);
});
afterAll(() => process.chdir(ROOT));

test.each(blocks('ts').map((block, place) => ({ ...block, place })))(
  'snippet $place, in $page, prints what it says',
  async ({ page, code, place }) => {
    const index = await openIndex({ path: 'docs.db' });
    const inner = [];
    const variables = { ...(await variablesFor(page, code, index)), test: (_, run) => inner.push(run()) };
    for (const [name, value] of Object.entries(variables)) vi.stubGlobal(name, value);
    onTestFinished(() => index.close());
    onTestFinished(() => vi.unstubAllGlobals());
    const log = vi.spyOn(console, 'log').mockImplementation(() => {});
    onTestFinished(() => log.mockRestore());
    const server = code.includes('createClient') && (await serve({ index: await handbookIndex() }));
    const local = code.replace('https://rag.example.com', server.url).replace("collection: 'acme', signal", 'signal');
    const file = join(FOLDER, `snippet-${place}.ts`);
    writeFileSync(file, `${local}\nexport const finished = true;`);
    expect((await import(file)).finished).toBe(true);
    await Promise.all(inner);
    const promised = Array.from(code.matchAll(/console\.log\(.*; \/\/ (.*)/g), ([, text]) => text);
    expect(log.mock.calls.map((values) => format(...values))).toEqual(promised);
  },
);

test.each(commands.filter(({ line }) => !NOT_RUN.test(line)))('groundwire $line', async ({ args, ...promised }) => {
  const { status, stdout, stderr } = await groundwire(args, { cwd: FOLDER });
  expect(status, stderr).toBe(promised.status);
  expect(stdout).not.toBe('');
  expect(stdout).toMatch(patternOf(promised.shown));
});

test('no output is shown for a command that is not run, and other output would not match', () => {
  expect(commands.filter(({ line, shown }) => shown && NOT_RUN.test(line))).toEqual([]);
  const readme = patternOf(commands.find(({ page }) => page === 'README.md').shown);
  expect('No evidence.\n').not.toMatch(readme);
});

test('the commands that are not run use real flags', async () => {
  const others = commands.filter(({ line }) => NOT_RUN.test(line));
  for (const name of new Set(others.map(({ args }) => args[0]))) {
    const { stdout } = await groundwire([name, '--help']);
    expect(stdout).toContain(`Usage: groundwire ${name}`);
    const flags = others.flatMap(({ args }) => (args[0] === name ? args.filter((arg) => arg.startsWith('--')) : []));
    expect(stdout.match(/--[a-z-]+/g)).toEqual(expect.arrayContaining(flags));
  }
});

test.each([...pages, 'CONTRIBUTING.md'])('the links of %s lead somewhere', (page) => {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d -]/gu, '')
      .replaceAll(' ', '-');
  const broken = Array.from(read(page).matchAll(/\]\((?!https?:)([^)\s]*)\)/g), ([, link]) => link).filter((link) => {
    const [file, anchor] = link.split('#');
    const target = file ? join(dirname(page), file) : page;
    if (!existsSync(join(ROOT, target))) return true;
    return anchor && ![...read(target).matchAll(/^#+ (.+)/gm)].some(([, heading]) => slug(heading) === anchor);
  });
  expect(broken).toEqual([]);
});
