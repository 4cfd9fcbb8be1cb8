import { expect, test } from 'vitest';
import { read } from '../fixtures.ts';
import { locate } from '../locate.ts';

async function textOf(html: string | Buffer): Promise<string | undefined> {
  return (await read('page.html', html)).documents[0]?.text;
}

test('keeps the content, and gives each section its line in the file', async () => {
  const { documents } = await read(
    'page.html',
    `<html><head><title>Help &amp; hours</title><style>p {}</style></head>
    <body><nav>Home</nav><script>track()</script><p hidden>Secret</p>
    <h1>Hours<a class="headerlink">¶</a></h1>
    <p>We open
       at <b>8</b>.<p># of rooms: 10<sup>2</sup>
    <h2>Prices</h2>Ask us.<footer>Copyright</footer>`,
  );
  const text = '# Hours\n\nWe open at 8.\n\n\\# of rooms: 10^2\n\n## Prices\n\nAsk us.';
  const landmarks = [
    {
      start: 0,
      line: 3,
      lines: [
        [text.indexOf('We'), 4],
        [text.indexOf('\\#'), 5],
      ],
    },
    { start: text.indexOf('## Prices'), line: 6 },
  ];
  expect(documents).toEqual([{ id: 'page.html', title: 'Help & hours', text, landmarks }]);
});

test("a paragraph, an item and a row have their own lines, and the page's address is kept", async () => {
  const { documents } = await read(
    'page.html',
    `<link rel="canonical" href="https://example.com/fees"><h1>Fees</h1>
    <p>Two</p>
    <ul><li>Three
    <li>Four</ul>
    <table><caption>Five</caption><tr><th>Plan<th>Fee
    <tr><td>Six<td>6
    <tr><td><td>
    <tr><td>Eight<td>8</table>`,
  );
  const [page] = documents;
  const lineOf = (word) => locate(page, page.text.indexOf(word));
  expect(['Fees', 'Two', 'Three', 'Four', 'Five', 'Six', 'Eight'].map(lineOf)).toEqual(
    [1, 2, 3, 4, 5, 6, 8].map((line) => ({ line })),
  );
  expect(page.metadata).toEqual({ url: 'https://example.com/fees' });
});

test('reads only the main element when there is one', async () => {
  expect(await textOf('<div>Sign in</div><main><p>Content</p></main>')).toBe('Content');
});

test('keeps the shape of lists and code', async () => {
  const html = '<ol start=3><li>Open<ul><li>fast</ul><li>Close</ol><pre>\nif (a &lt; b)\n  run("```")\n</pre>';
  expect(await textOf(html)).toBe('3. Open\n   - fast\n4. Close\n\n````\nif (a < b)\n  run("```")\n````');
});

test('table rows keep their column names, across spans', async () => {
  const html = `<table><tr><th rowspan=2>Plan<th colspan=2>Price<tr><th>Month<th>Year
    <tr><td rowspan=2>Team<td>10<td>100<tr><td><td>90</table>`;
  expect(await textOf(html)).toBe('Plan: Team; Price Month: 10; Price Year: 100\n\nPlan: Team; Price Year: 90');
});

test('tables of names and values, and tables for layout, get no header', async () => {
  expect(await textOf('<table><tr><th>Weight<td>2 kg<tr><th>Colour<td>red</table>')).toBe(
    'Weight: 2 kg\n\nColour: red',
  );
  expect(await textOf('<table><tr><td><h1>Top</h1><td>a<tr><td>b<td>c</table>')).toBe('# Top\n\na\n\nb\n\nc');
});

test('honours a declared legacy encoding', async () => {
  expect(await textOf(Buffer.from('<meta charset="windows-1251"><p>\xcf\xf0\xe8\xe2\xe5\xf2', 'latin1'))).toBe(
    'Привет',
  );
});

test.each([
  ['<div id=app></div><script src=app.js></script>', 'scripts'],
  ['<div>'.repeat(100_000), '--max-nesting'],
])('names why a page is left out (%#)', async (html, cause) => {
  expect((await read('page.html', html)).problems).toMatchObject([{ message: expect.stringContaining(cause) }]);
});

test('short definitions join their terms, and longer ones keep their shape', async () => {
  const html = `<dl><dt>Hours<dd>9 to 5</dd><div><dt>Colours:<dd>red<dd><p>blue</p></dd></div><dt>Open late?<dd>No.
    <dt>Setup<dd><p>Run it.</p><pre>go</pre></dl>`;
  expect(await textOf(html)).toBe(
    'Hours: 9 to 5\n\nColours: red; blue\n\nOpen late? No.\n\nSetup\n\nRun it.\n\n```\ngo\n```',
  );
});

test.each([
  ['$<s>50</s>40 and $<span style="text-decoration: line-through">50</span>40<!-- 30 -->', '$40 and $40'],
  [
    '<style>.was { text-decoration: line-through } .off { display: none }</style>$<i class=was>50</i>40<p class=off>a',
    '$40',
  ],
  [
    '<style>.tab { display: none } .tab.on { display: block } @media print { .a { display: none } }</style><p class=tab>a<p class=a>b',
    'a\n\nb',
  ],
  [
    '$30<a href="#note">1</a> for 10<span style="vertical-align: super">3</span> calls on the 1<sup>st</sup>',
    '$30 1 for 10^3 calls on the 1st',
  ],
  ['<div style="display: flex"><span>10</span><span>20</span></div><p><b>1</b>0', '10 20\n\n10'],
  [
    '<input type=checkbox checked>Tea <input type=checkbox>Milk <input value=3><select><option>a<option selected>b</select>',
    '[x] Tea [ ] Milk 3 b',
  ],
  ['Area: <math><mi>r</mi><mn>2</mn></math>. <canvas></canvas>', 'Area: [equation]. [chart]'],
  ['See <a href="https://a.example/b_(c)">terms</a>.', 'See [terms](https://a.example/b_%28c%29).'],
  ['<ol type=a start=3><li>Pay<li value=9>Go</ol>', '- c. Pay\n- i. Go'],
  [
    '<table><tr><th>Plan<th>SSO<tr><td>Pro<td><i class="fa fa-check" aria-hidden=true></i></table>',
    'Plan: Pro; SSO: [icon: check]',
  ],
  [
    '<table><tr><th>Plan<th>Was<th>Now<tr><td>Pro<td style="text-decoration: line-through">50<td>40</table>',
    'Plan: Pro; Now: 40',
  ],
])('reads as it looks: %s', async (html, text) => {
  expect(await textOf(html)).toBe(text);
});

test('tags that are never closed make a flat table, as in a browser', async () => {
  const rows = Array.from({ length: 700 }, (_, i) => [`Item ${i}`, `${i} euros`]);
  const html = `<table>${rows.map((cells) => `<tr><td><font size=2>${cells.join('<td><font size=2>')}`).join('')}</table>`;
  expect(await textOf(html)).toBe(rows.map((cells) => cells.join(': ')).join('\n\n'));
});
