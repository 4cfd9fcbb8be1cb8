import { expect, test } from 'vitest';
import { read } from '../fixtures.ts';

test('front matter becomes metadata and stays in the text', async () => {
  const text = '---\ntitle: Leave\ntags: [hr, 2]\ndate: 2024-01-15\n---\n# Days\n';
  expect((await read('leave.MDX', `\uFEFF${text.replaceAll('\n', '\r\n')}`)).documents).toEqual([
    { id: 'leave.MDX', text, title: 'Leave', metadata: { title: 'Leave', tags: ['hr', 2], date: '2024-01-15' } },
  ]);
});

test.each(['Leave: a guide', '*Leave*'])('front matter that is not valid YAML keeps the title %s', async (title) => {
  const { documents } = await read('a.md', `---\ntitle: ${title}\nteam: "hr"\n---\nText`);
  expect(documents).toMatchObject([{ title, metadata: { team: 'hr' } }]);
});

test.each(['---\nJust prose.\n---\nMore', '---\ntitle: never closed\n'])('%j has no front matter', async (text) => {
  expect((await read('a.md', text)).documents).toEqual([{ id: 'a.md', text }]);
});

test('front matter that contains itself is refused', async () => {
  expect((await read('a.md', '---\na: &a [*a]\n---\nText')).problems).toMatchObject([{ code: 'LIMIT_EXCEEDED' }]);
});

test.each(['[', '- ', '{a: '])(
  'front matter nested with %j is refused before it can exhaust the stack',
  async (open) => {
    const { problems } = await read('a.md', `---\n${open.repeat(50_000)}\n---\nText`);
    expect(problems).toMatchObject([{ code: 'LIMIT_EXCEEDED', message: expect.stringContaining('--max-nesting') }]);
  },
);
