import { expect, test } from 'vitest';
import { folderWith, read } from '../fixtures.ts';
import { listFiles, readDocuments } from '../source.ts';

const ROWS = [
  { id: 'a', title: 'Leave', text: 'Take 25 days, "paid".', team: 'hr' },
  { id: 'b', text: 'Line one\nline [two]' },
];
const jsonLines = (rows: unknown[], indent = 0): string =>
  rows.map((row) => JSON.stringify(row, null, indent)).join('\n');
const CSV = 'id,title,text,team\na,Leave,"Take 25 days, ""paid"".",hr\nb,,"Line one\nline [two]",\n';

test.each([
  ['JSON Lines', 'c.jsonl', jsonLines(ROWS), { line: 2 }],
  ['JSON Lines named .json', 'c.json', jsonLines(ROWS), { line: 2 }],
  ['indented objects', 'c.jsonl', jsonLines(ROWS, 2), { line: 7 }],
  ['a list', 'c.json', JSON.stringify(ROWS, null, 2), { line: 8, row: 2 }],
  ['a wrapped list', 'c.json', JSON.stringify({ version: 1, data: ROWS }), { line: 1, row: 2 }],
  ['CSV', 'c.csv', CSV, { row: 3 }],
  ['CSV below a title', 'c.csv', `Our corpus,,,\n,,,\n${CSV}`, { row: 5 }],
])('%s gives one document a row', async (_, name, content, location) => {
  expect(await read(name, content)).toEqual({
    documents: [
      { id: 'a', title: 'Leave', text: ROWS[0]!.text, metadata: { team: 'hr' }, landmarks: [expect.anything()] },
      { ...ROWS[1], landmarks: [{ start: 0, ...location }] },
    ],
    problems: [],
  });
});

test('a bad row is reported with its line, and the others are kept', async () => {
  const lines = [
    '{"id":"a","text":"x"}',
    '',
    '{"id":"b","text":"cut',
    '{"id":"a","text":"y"}',
    '{"id":"c"}',
    '{"text":"z"}',
  ];
  const { documents, problems } = await read('c.jsonl', lines.join('\n'));
  expect(documents.map(({ id }) => id)).toEqual(['a', 'c.jsonl#5']);
  expect(problems).toMatchObject([
    { line: 3, message: expect.stringContaining('line 3: not valid JSON') },
    { line: 4, message: 'line 4: the id "a" was already used on line 1' },
    { line: 5, message: 'line 5: `text` is missing' },
  ]);
});

test('a list that was cut short keeps its whole rows and says so', async () => {
  expect(await read('c.json', '[\n{"text":"a"},\n{"text":"b"}')).toMatchObject({
    documents: [{ text: 'a' }, { text: 'b' }],
    problems: [{ line: 3, message: expect.stringContaining('cut short') }],
  });
});

test('keeps every digit of a long numeric id, and reads vectors', async () => {
  const { documents } = await read('c.jsonl', '{"id": 6401197308716204891, "vector": [0.5, -1], "metadata": {"a": 1}}');
  expect(documents).toMatchObject([
    { id: '6401197308716204891', text: '', vector: Float32Array.of(0.5, -1), metadata: { a: 1 } },
  ]);
});

test('a row nested past the limit is refused alone', async () => {
  const deep = `{"text":"b","x":${'['.repeat(50_000)}${']'.repeat(50_000)}}`;
  expect(await read('c.json', `[{"text":"a"},${deep}]`)).toMatchObject({
    documents: [{ text: 'a' }],
    problems: [{ code: 'LIMIT_EXCEEDED' }],
  });
});

test('any other table is one document whose rows keep their column names', async () => {
  const { documents } = await read('t.csv', 'Prices\nPlan;Seats;Price\nBasic;5;10,50\n\nTeam;;99,00\n');
  const text = 'Prices\n\nPlan: Basic; Seats: 5; Price: 10,50\n\nPlan: Team; Price: 99,00';
  const landmarks = [
    { start: 0, row: 1 },
    { start: 8, row: 3 },
    { start: text.indexOf('Plan: Team'), row: 5 },
  ];
  expect(documents).toEqual([{ id: 't.csv', text, landmarks }]);
});

test('a cell that says "text" does not make a header', async () => {
  const { documents } = await read('schema.csv', 'column,type\nid,integer\ntitle,text\n');
  expect(documents).toMatchObject([{ text: 'column: id; type: integer\n\ncolumn: title; type: text' }]);
});

test('any other JSON keeps the path to each value', async () => {
  const json = '{\n"site": {"name": "HQ", "floors": [1, 2]}, // main\n"plans": [\n{"plan": "Basic", "seats": 5},\n]}';
  expect((await read('t.json', json)).documents).toMatchObject([
    { text: 'site.name: HQ; site.floors: 1, 2\n\nplans: plan: Basic; seats: 5', landmarks: [{ line: 2 }, { line: 4 }] },
  ]);
});

test.each(['.msg', '.doc', '.odt', '.xls', '.ppt'])('a %s file is named, not skipped', async (extension) => {
  const { files } = await listFiles(await folderWith({ [`a${extension}`]: Buffer.alloc(600) }));
  expect((await readDocuments(files[0])).problems).toMatchObject([{ message: expect.stringContaining(extension) }]);
});

test.each([
  ['Basic,10,5\nPro,30.50,20', true],
  ['Ana,2026-03-09\nBo,2026-04-01', true],
  ['Plan,Seats\nBasic,5', false],
  ['Region,2024,2025\nNorth,10,12', false],
  ['Country,1/22/20,1/23/20\nPeru,0,3', false],
  [',0,1\n0,5,6', false],
])('%j seems to have no header: %s', async (csv, lacksHeader) => {
  const { documents, problems } = await read('t.csv', csv);
  expect(problems).toMatchObject(lacksHeader ? [{ isGuess: true, message: expect.stringContaining('no header') }] : []);
  expect(documents[0].landmarks).toHaveLength(csv.split('\n').length - Number(!lacksHeader));
});

test('a file of rows that has none is reported', async () => {
  expect(await read('c.csv', 'id,text\n')).toMatchObject({ documents: [], problems: [{ code: 'EMPTY_SOURCE' }] });
});
