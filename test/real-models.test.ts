// The default models, downloaded on the first run.
import { cpSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createEmbedder, createEntailer, createVerifier, openIndex } from '../src/index.ts';
import { dot } from '../src/math/vectors.ts';
import { DEFAULT_MODELS } from '../src/models/hub/catalog.ts';
import { findCheckpoint } from '../src/models/hub/checkpoint.ts';
import { createReader } from '../src/models/reader.ts';
import cases from './fixtures/verify-cases.json' with { type: 'json' };
import { folderWith, groundwire, jsonLines, node } from './support/command.ts';

test('ask answers from the handbook, finds an error code, and refuses the rest', async () => {
  const questions = [
    'How much holiday do I get?',
    'E4012',
    'How do I connect to the VPN?',
    'Who wrote Middlemarch?',
    'Is there a pension scheme?',
  ];
  const { rows } = await groundwire(['ask', 'examples/handbook', '--questions', '-', '--json'], {
    input: jsonLines(questions.map((text) => ({ text }))),
  });
  expect(rows()).toMatchObject([
    {
      answer: expect.stringContaining('28 days'),
      citations: expect.arrayContaining([expect.objectContaining({ documentId: 'leave.md', line: 5 })]),
    },
    { answer: expect.stringContaining('certificate has expired') },
    { answer: expect.stringMatching(/```sh\n.*\n```$/) },
    { status: 'no-evidence' },
    { status: 'no-evidence' },
  ]);
});

test('ask quotes whole answers, and warns of a code that the evidence lacks', async () => {
  const steps = '1. Open the app.\n2. Tap **Timetable**.\n3. Pick a class and tap **Book**.';
  const folder = folderWith({
    'gym.md': `# Gym\n\n**Locker rental**\n\n£4 a month.\n\n## Booking a class\n\n${steps}`,
    'door.md': 'Door error D101 means that the card has expired. Door error D102 means that the gym is full.',
  });
  const questions = ['How much is locker rental?', 'How do I book a class?', 'What does door error D777 mean?'];
  const { rows } = await groundwire(['ask', folder, '--questions', '-', '--gate', 'off', '--json'], {
    input: jsonLines(questions.map((text) => ({ text }))),
  });
  expect(rows()).toMatchObject([
    { status: 'answered', answer: '# Gym\n\n**Locker rental**\n\n£4 a month.', warnings: [] },
    { status: 'answered', answer: steps, warnings: [] },
    { warnings: [expect.stringContaining('D777')] },
  ]);
});

test('--require-answer returns the short answer, and refuses what is only on the subject', async () => {
  const ask = async (question) =>
    (await groundwire(['ask', 'examples/handbook', question, '--require-answer', '--json'])).rows()[0];
  expect((await ask('How many days of annual leave do employees get?')).shortAnswer.text).toContain('28');
  expect(await ask('When was the VPN first installed?')).toMatchObject({ status: 'no-evidence', refusal: 'no-answer' });
});

test("the reader's offsets are UTF-16 units", async () => {
  const passage = 'Café Søl 😀😀 shuts at 5 pm.';
  const [{ start, end }] = await createReader().read([{ question: 'When does the café shut?', passage }]);
  expect(passage.slice(start, end)).toBe('5 pm');
});

test('an output does not depend on its batch', async () => {
  const entailer = createEntailer();
  const short = { premise: 'The shop is open.', hypothesis: 'It may be raining.' };
  const [[alone], [padded]] = [
    await entailer.entail([short]),
    await entailer.entail([short, { ...short, premise: 'The shop on the corner is open.' }]),
  ];
  expect(padded.neutral).toBeCloseTo(alone.neutral, 5);
});

test('a model loads from a folder, and the wrong kind is refused', async () => {
  const folder = join(folderWith(), 'model');
  cpSync((await findCheckpoint(DEFAULT_MODELS.embedder)).folder, folder, { recursive: true });
  const env = { GROUNDWIRE_CACHE: folderWith(), HF_HUB_OFFLINE: '1' };
  const search = (...args) =>
    groundwire(['search', 'examples/handbook', 'holiday', '--gate', 'off', '--json', '--embedder', folder, ...args], {
      env,
    });
  const [{ evidence }] = (await search('--reranker', 'off')).rows();
  expect(evidence[0].documentId).toBe('leave.md');
  expect((await search('--reranker', folder)).stderr).toMatch(/no head for classifying/);
});

test('prefixes are put before questions and passages', async () => {
  const [prefixed] = await createEmbedder({ queryPrefix: 'query: ' }).embed(['cats'], { kind: 'question' });
  const [same, plain] = await createEmbedder().embed(['query: cats', 'cats'], { kind: 'question' });
  expect(dot(prefixed, same)).toBeCloseTo(1, 4);
  expect(dot(prefixed, plain)).toBeLessThan(0.95);
});

test('without network or cache, the error names the model', async () => {
  const server = createServer((socket) => socket.destroy());
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const env = {
    GROUNDWIRE_CACHE: folderWith(),
    HF_ENDPOINT: `http://127.0.0.1:${server.address().port}`,
    no_proxy: '127.0.0.1',
  };
  const result = await groundwire(['models', 'fetch', 'reranker'], { env });
  server.close();
  expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(/ms-marco-MiniLM-L6-v2 is needed.*folder/) });
});

test.each([
  ['gate-any-retriever.ts', /evidence: .*Refunds.*\n.*refused/],
  ['ask-and-verify.ts', /28 days.*\nungrounded/],
])('the example %s runs, and ends by itself', async (file, output) => {
  expect(await node(['--import', 'tsx', `examples/${file}`])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(output),
  });
});

describe('the default verifier', () => {
  const verifier = createVerifier();

  test.each(cases)('$id is $expect', async ({ expect: verdict, flagged, ...input }) => {
    const result = await verifier.verify(input);
    expect(result.verdict).toBe(verdict);
    for (const claim of result.claims) expect(input.answer.slice(claim.start, claim.end)).toBe(claim.text);
    if (flagged)
      expect(result.claims.filter((claim) => claim.verdict !== 'supported').map(({ text }) => text)).toContainEqual(
        expect.stringContaining(flagged),
      );
  });

  test('finds evidence at the end of a long context, and a false claim at the end of a long answer', async () => {
    const bays = Array.from({ length: 400 }, (_, i) => `Bay ${i + 1} holds spare parts for line ${i + 4}.`);
    const context = `${bays.join(' ')} The clock tower was built in 1902.`;
    const answer = bays
      .slice(0, 25)
      .map((bay) => bay.replace('holds spare parts', 'stores spares'))
      .join(' ');
    expect((await verifier.verify({ answer: `${answer} The tower dates from 1902.`, context })).verdict).toBe(
      'grounded',
    );
    const { claims } = await verifier.verify({ answer: `${answer} The tower dates from 1975.`, context });
    expect(claims.filter(({ verdict }) => verdict !== 'supported')).toMatchObject([
      { verdict: 'contradicted', text: 'The tower dates from 1975.' },
    ]);
  });
});

test('an index records its precision, and refuses vectors of the other', async () => {
  const path = join(folderWith(), 'index.db');
  const open = (embedder) => openIndex({ path, embedder, reranker: false, gate: 'off' });
  const made = await open(undefined);
  await made.add(['Cats purr.', 'Rain is wet.']);
  await made.close();
  await expect(open(createEmbedder())).rejects.toThrow(/built with embedder .*"precision":"int8"/);
  const named = await open(DEFAULT_MODELS.embedder);
  expect((await named.search('kittens')).evidence[0].text).toBe('Cats purr.');
  await named.close();
});

test('8-bit vectors are close to the exact ones, and the same in any batch', async () => {
  const texts = ['The shop is open.', 'The shop on the corner is open until 9.'];
  const embed = (precision, some) => createEmbedder({ precision }).embed(some, { kind: 'passage' });
  const [[exact], [batched], [alone]] = [
    await embed('float32', texts),
    await embed('int8', texts),
    await embed('int8', [texts[0]]),
  ];
  expect(batched).toEqual(alone);
  expect(batched).not.toEqual(exact);
  expect(dot(batched, exact)).toBeGreaterThan(0.98);
});

test('WebAssembly gives the same results', async () => {
  const check = async (env) => {
    const args = ['--answer', 'It shuts at nine.', '--context', 'The shop closes at 5 pm.', '--json'];
    return (await groundwire(['verify', ...args], { env })).rows()[0];
  };
  const [native, web] = [await check({}), await check({ GROUNDWIRE_RUNTIME: 'web' })];
  // In 8 bits, a difference in the last place can move a value by a whole step.
  expect(web.verdict).toBe(native.verdict);
  expect(Math.abs(web.risk - native.risk)).toBeLessThan(0.05);
});
