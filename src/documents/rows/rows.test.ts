import { Readable } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { fileWith } from '../fixtures.ts';
import { type InputRow, readAnswers, readQuestions } from './rows.ts';

const outcomes = <Row>(rows: InputRow<Row>[]): (Row | string)[] =>
  rows.map((row) => ('error' in row ? row.error.message : row.value));
const questionsIn = async (name: string, content: string) =>
  outcomes(await readQuestions(await fileWith(name, content)));
const answersIn = async (name: string, content: string, labels = true) =>
  outcomes(await readAnswers(await fileWith(name, content), { labels }));
const quoted = (cell: string): string => `"${cell.replaceAll('"', '""')}"`;

describe('questions', () => {
  const TEXTS = ['Why?', 'How do I search by title, text, or "vector"?'];

  test.each([
    ['q.txt', `${TEXTS.join('\n\n')}\n`],
    ['q.csv', `Question\n${TEXTS.join('\n')}`],
    ['q.csv', `sep=;\nID; User Input\n1; ${TEXTS[0]}\n2; ${quoted(TEXTS[1]!)}`],
    ['q.csv', `Exported,today\n,query,id\n0,${TEXTS[0]},a\n,query,id\n1,${quoted(TEXTS[1]!)},b`],
    ['q.txt', `id\ttext\n1\t${TEXTS[0]}\n2\t${TEXTS[1]}`],
    ['q.json', JSON.stringify(TEXTS)],
    ['q.json', JSON.stringify({ id: [4, 5], question: TEXTS }, null, 2)],
    ['q.json', JSON.stringify({ question: { ...TEXTS }, topic: { 0: null, 1: 'search' } })],
    ['q.jsonl', `\`\`\`json\n${TEXTS.map((question) => JSON.stringify({ question })).join('\n')}\n\`\`\`\n`],
  ])('%s reads the same as %j', async (name, content) => {
    expect(await questionsIn(name, content)).toEqual(TEXTS.map((text) => ({ text })));
  });

  test('a lone row is not taken for columns', async () => {
    const row = { vector: [0.5, 1], relevant: ['a', 'b'] };
    expect(await questionsIn('q.json', JSON.stringify(row))).toEqual([row]);
  });

  test('columns of different lengths are an error, not a guess', async () => {
    const columns = JSON.stringify({ question: TEXTS, id: [1] });
    expect(await questionsIn('q.json', columns)).toEqual([expect.stringContaining('`question` must be text')]);
  });

  test('standard input gives ids and lines', async () => {
    const input = Readable.from([
      Buffer.from('{"id": 7, "text": "a", "relevant": [3]}\n\n{"vec'),
      Buffer.from('tor": [1]}'),
    ]);
    const stdin = vi.spyOn(process, 'stdin', 'get').mockReturnValue(input as typeof process.stdin);
    onTestFinished(() => stdin.mockRestore());
    expect(await readQuestions('-')).toEqual([
      { id: '7', line: 1, value: { text: 'a', relevant: ['3'] } },
      { id: '2', line: 3, value: { vector: [1] } },
    ]);
  });

  test('lists are read as Python and NumPy print them, and never guessed', async () => {
    const rows = [`"[np.float32(0.5), 1e-2]";['a' 'b']`, '[ 1. -2.];a', '[1. ... 2.];a', '[1];a, b'];
    expect(await questionsIn('q.csv', `vector;relevant\n${rows.join('\n')}`)).toEqual([
      { vector: [0.5, 0.01], relevant: ['a', 'b'] },
      { vector: [1, -2], relevant: ['a'] },
      expect.stringMatching(/^line 4: `vector`.*shortened/),
      expect.stringMatching(/^line 5: `relevant` could be one id or several/),
    ]);
  });

  test('a stray quote or comma spoils only its own row', async () => {
    expect(await questionsIn('q.csv', 'id,text\n1,"two\nlines"\n2,"open\n3,"fine"\n4,a, b\n5,a 5" disk\n')).toEqual([
      { text: 'two\nlines' },
      'line 4: a quote is opened and not closed',
      { text: 'fine' },
      expect.stringContaining('line 6: the row has 3 cells but the header has 2'),
      { text: 'a 5" disk' },
    ]);
  });

  test('two columns that could be the question must agree', async () => {
    expect(await questionsIn('q.csv', 'question,query\na,a\na,b')).toEqual([
      { text: 'a' },
      'line 3: `question` and `query` could both be `text`; rename one',
    ]);
  });

  test('a file that cannot be used at all throws', async () => {
    await expect(questionsIn('q.csv', 'id,prompt\n1,a')).rejects.toThrow('line 1: no column is named `text`');
    await expect(questionsIn('q.csv', 'id,text\n')).rejects.toMatchObject({ code: 'EMPTY_SOURCE' });
    await expect(readQuestions(`${await fileWith('q', '')}x`)).rejects.toMatchObject({ code: 'SOURCE_NOT_FOUND' });
    await expect(readQuestions(await fileWith('q', 'Why?'), { limits: { maxFileBytes: 3 } })).rejects.toThrow(
      '--max-file-bytes',
    );
  });
});

describe('answers', () => {
  test('any text survives a trip through CSV, whatever the delimiter', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab é,;\t|"\'\\\n[]{}') });
    const rows = fc.array(fc.record({ question: text, answer: text, context: fc.array(text) }), { minLength: 1 });
    const survives = fc.asyncProperty(rows, fc.constantFrom(',', ';', '\t'), async (answers, delimiter) => {
      const cells = answers.map(({ question, answer, context }) =>
        [question, answer, JSON.stringify(context)].map(quoted),
      );
      const lines = [['question', 'answer', 'context'], ...cells].map((line) => line.join(delimiter));
      expect(await answersIn('a.csv', lines.join('\r\n'))).toEqual(answers);
    });
    await fc.assert(survives, { seed: 1 });
  });

  test('reads what pandas saves of a RAGAS data set', async () => {
    const contexts = quoted(String.raw`["It's 8.", 'Say "hi"\n\xa0']`);
    expect(
      await answersIn('a.csv', `,user_input,retrieved_contexts,response\n0,When?,${contexts},8\n1,,[1] Smith,`),
    ).toEqual([
      { question: 'When?', answer: '8', context: ["It's 8.", 'Say "hi"\n\u00A0'] },
      { question: '', answer: '', context: '[1] Smith' },
    ]);
  });

  test('reads each shape of context, and names what is missing', async () => {
    const rows = [
      { answer: 42, context: { price: 42 }, logprobs: [-0.5, '-1'], group: 3 },
      { answer: '', context: ['a', { id: 1, text: 'b', score: 2 }, { price: 1 }] },
      { context: 'a' },
      { answer: 'a', context: null },
    ];
    expect(await answersIn('a.jsonl', rows.map((row) => JSON.stringify(row)).join('\n'))).toEqual([
      { question: '', answer: '42', context: '{"price":42}', logprobs: [-0.5, -1], group: '3' },
      { question: '', answer: '', context: ['a', { id: '1', text: 'b' }, '{"price":1}'] },
      'line 3: `answer` is missing',
      'line 4: `context` is missing',
    ]);
  });

  test('refuses a list that was cut short, and a line of totals', async () => {
    expect(await answersIn('a.csv', "id,answer,context\n1,a,['one\nTotal,,")).toEqual([
      expect.stringMatching(/^line 2: `context`.*cut short/),
      'line 3: the row has no question, answer or context',
    ]);
  });

  const labelled = (label: string): string => `answer;context;label\na;b;${label}`;
  const UNLABELLED = { question: '', answer: 'a', context: 'b' };

  test.each([
    ...['1', '1,0', 'TRUE', 'yes', 'Hallucinated', 'not supported'].map((label) => [label, 1] as const),
    ...['0', '0E+00', 'False', 'grounded', 'not_hallucinated'].map((label) => [label, 0] as const),
    ...['', 'NA'].map((label) => [label, undefined] as const),
  ])('the label "%s" is %s', async (written, label) => {
    expect(await answersIn('a.csv', labelled(written))).toEqual([{ ...UNLABELLED, label }]);
  });

  test.each(['-1', '0.5', 'positive'])('the label "%s" is an error only when labels are needed', async (label) => {
    expect(await answersIn('a.csv', labelled(label))).toEqual([
      expect.stringContaining(`line 2: \`label\` is "${label}"`),
    ]);
    expect(await answersIn('a.csv', labelled(label), false)).toEqual([UNLABELLED]);
  });
});
