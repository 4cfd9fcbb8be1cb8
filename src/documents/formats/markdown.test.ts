import { expect, test } from 'vitest';
import { splitBlocks } from '../../text/blocks.ts';
import { read } from '../fixtures.ts';

test('front matter becomes metadata and stays in the text', async () => {
  const text = '---\ntitle: Leave\ntags: [hr, 2]\ndate: 2024-01-15\n---\n# Days\n';
  expect((await read('leave.MDX', `\uFEFF${text.replaceAll('\n', '\r\n')}`)).documents).toEqual([
    { id: 'leave.MDX', text, title: 'Leave', metadata: { title: 'Leave', tags: ['hr', 2], date: '2024-01-15' } },
  ]);
});

test('so does TOML, which is in no passage', async () => {
  const text = '+++\ntitle = "Leave"\ndate = 2024-01-15\n[extra]\ntags = ["hr", 2]\n+++\nTake 24 days.\n';
  const metadata = { title: 'Leave', date: '2024-01-15', extra: { tags: ['hr', 2] } };
  expect((await read('leave.md', text)).documents).toEqual([{ id: 'leave.md', text, title: 'Leave', metadata }]);
  expect(splitBlocks(text).map(({ start, end }) => text.slice(start, end))).toEqual(['Take 24 days.']);
  expect((await read('a.md', '+++\ntitle = Leave\n+++\nText')).documents).toMatchObject([{ title: 'Leave' }]);
});

test.each(['Leave: a guide', '*Leave*'])('front matter that is not valid YAML keeps the title %s', async (title) => {
  const { documents } = await read('a.md', `---\ntitle: ${title}\nteam: "hr"\n---\nText`);
  expect(documents).toMatchObject([{ title, metadata: { team: 'hr' } }]);
});

test.each(['---\nJust prose.\n---\nMore', '+++\nJust prose.\n+++\nMore', '---\ntitle: never closed\n'])(
  '%j has no front matter',
  async (text) => {
    expect((await read('a.md', text)).documents).toEqual([{ id: 'a.md', text }]);
  },
);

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

const textOf = async (name, source) => (await read(name, source)).documents[0]?.text;

test.each([
  ['A <!-- old: 45 > 30\nor so --> fee', 'A \n fee'],
  ['A {/* old */}fee\n\n[//]: # (old)', 'A fee\n\n'],
  ['$~~50~~40, $<del>50</del>40, $<s>50</s>40', '$40, $40, $40'],
  ['<div hidden><div>a</div>b</div>c<span style="display: none">d</span><p style={{display: "none"}}>e</p>', 'c'],
  ['10<sup>6</sup> and $30<sup>1</sup>0 of H<sub>2</sub>O', '10^6 and $30^1 0 of H2O'],
  ['| SSO | <img src="n.png" alt="No"> | <input type="checkbox" checked> |', '| SSO | No | [x] |'],
  ['See <a href="https://a.example/b">the terms</a>.', 'See [the terms](https://a.example/b).'],
  ["import Tabs from '@theme/Tabs';\nimport {\n  A,\n} from './a'\n\nText", '\n\n\n\n\nText'],
  ['export const meta = {\n  fee: 45,\n\n};\n\nText', '\n\n\n\n\nText'],
  [
    ':::tip[Save money]\nPay yearly.\n:::\n::: warning Late fees\nPay.\n:::\n:::note\nA',
    'Save money:\nPay yearly.\n\nLate fees:\nPay.\n\n\nA',
  ],
  ['!!! note "Refunds"\n\n    Ten <!-- 5 -->days.\n\n=== "Linux"', 'Refunds:\n\n    Ten days.\n\nLinux:'],
  [
    '<Tabs values={[{a: 1 > 0}]}>\n<TabItem\n  value="a" label="Linux">\nRun it.\n</TabItem>\n</Tabs>',
    '\nLinux: \n\nRun it.\n\n',
  ],
  ['<Card title="Pricing" href="/pricing" icon={<Icon />} />', '[Pricing](/pricing)'],
  [
    '<ParamField query="limit" type="integer" default={20} required>Rows.</ParamField>',
    'limit (integer, required, default 20): Rows.',
  ],
  ['<Price>10</Price><Seats>5</Seats>', '10 5'],
  ['{% hint style="info" %}\nA\n{% endhint %}\n{{< tab title="Mac" >}}B{{< /tab >}}', '\nA\n\nMac: B'],
  ['<details><summary>Refunds?</summary>Yes.</details>', 'Refunds? Yes.'],
  ['## Fees {#fees}', '## Fees'],
  ["import A from 'a'; \n## Fees {#fees} ", '\n## Fees '],
  ['<table>\n<tr><th>Plan<th>Fee\n<tr><td>Pro<td>30\n</table>\nEnd', 'Plan: Pro; Fee: 30\n\n\n\nEnd'],
])("a site's markup goes, and each line stays in its place: %j", async (source, text) => {
  expect(await textOf('a.mdx', source)).toBe(text);
  expect(text.split('\n')).toHaveLength(source.split('\n').length);
});

test.each([
  '```jsx\nimport A from \'a\';\n<A title="b">c</A> <!-- d -->\n:::tip\n```',
  '````md\n```\n<b>a</b>\n```\n````',
  '1. Run:\n\n   ~~~\n   <b>a</b>\n   ~~~',
  'Write `<!-- a -->`, ``<b>`a`</b>`` or \\<b>.',
  'For example:\n\n    <div hidden>a</div>',
  'Set <YOUR_KEY> in a List<String>, if a < b and c > d. See <https://a.example> or <a@b.example>.',
  'import duties apply from May.\nexport const is a keyword.\nexport PATH=/bin',
  'It takes ~5 to ~10 days, or ~~ so. Use std::vector and {{ name }}.',
  'An <!-- unclosed comment',
])('code and prose stay as they are: %j', async (source) => {
  expect(await textOf('a.md', source)).toBe(source);
});
