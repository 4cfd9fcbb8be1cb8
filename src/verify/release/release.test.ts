import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { createVerifier } from '../../pipeline/create-verifier.ts';
import { markUnbacked } from './policy.ts';
import { release } from './release.ts';

const context = [
  'Dr. Ana Ruiz runs the clinic. Ana Ruiz studied in Lima. The clinic opens at 9 a.m. on weekdays.',
  'The Silver plan costs $3.5 a month. The Silver plan includes parking. The Silver plan includes lunch. The Gold plan includes a desk.',
  '```sh\nvpn connect --office. Then wait\n```',
];
const question = 'Does the Silver plan include parking?';
const SENTENCES = [
  'Dr. Ana Ruiz runs the clinic.',
  'Dr. Bo Chen owns 3.5 ponies in the U.S. and Peru.',
  'She studied in Lima.',
  'The Silver plan costs $3.5 a month. [1][2]',
  'The Gold plan costs $9.25 a month!',
  'It includes lunch.',
  'The clinic opens at 9 a.m. Monday to Friday.',
  'Yes.',
  'No, only on weekdays.',
  'Sure! Here is what I found:',
  'I hope this helps.',
  '**Prices**',
  'Parking',
  '诊所在利马。它很大。',
  'The clinic has a garden with a view of the\nharbour 🌊 and the hills.',
];
const BLOCKS = [
  'The Silver plan includes:\n- parking\n- a pony\n- lunch',
  '1. Dr. Ana Ruiz runs the clinic. She flies kites.\n2. It includes lunch.',
  '```sh\nvpn connect --office. Then wait\n\nexit\n```',
  '| Plan | Price |\n| --- | --- |\n| Silver | $3.5 |\n| Gold | $70 |',
  '## Plans',
];
const paragraphs = fc.array(fc.constantFrom(...SENTENCES), { minLength: 1, maxLength: 3 }).map((all) => all.join(' '));
const answers = fc
  .array(
    fc.tuple(fc.oneof(paragraphs, paragraphs, fc.constantFrom(...BLOCKS)), fc.constantFrom('\n', '\n\n', '\r\n')),
    {
      minLength: 1,
      maxLength: 4,
    },
  )
  .map((parts) => parts.flat().join(''));
const sizes = fc.array(fc.integer({ min: 1, max: 14 }), { minLength: 1, maxLength: 9 });

/** Entails what has no new word, and notes every pair that it is given. */
function watchedVerifier() {
  const pairs = [];
  const words = (text) => text.toLowerCase().match(/\p{L}{4,}/gu) ?? [];
  const entail = async (batch) =>
    batch.map(({ premise, hypothesis }) => {
      pairs.push(`${premise} => ${hypothesis}`);
      const entailment = words(hypothesis).every((word) => words(premise).includes(word)) ? 0.98 : 0.01;
      return { entailment, neutral: 0.99 - entailment, contradiction: 0.01 };
    });
  return { pairs, verifier: createVerifier({ entailer: { id: 'planted', entail } }) };
}

function* chunked(text, lengths) {
  for (let start = 0, i = 0; start < text.length; start += lengths[i++ % lengths.length])
    yield text.slice(start, start + lengths[i % lengths.length]);
}

async function streamed(answer, policy = 'flag', { verifier } = watchedVerifier()) {
  const pieces = [];
  for await (const event of release(verifier, { question, context, answer, policy })) pieces.push(event);
  return { ...pieces.pop(), pieces };
}

test('any chunking gives the same pieces, and the verdicts of the whole text', async () => {
  await fc.assert(
    fc.asyncProperty(answers, sizes, async (answer, lengths) => {
      const { pieces, shown } = await streamed(chunked(answer, lengths));
      const whole = await watchedVerifier().verifier.verify({ question, context, answer });
      expect(pieces).toEqual((await streamed([answer])).pieces);
      expect(pieces.map(({ text }) => text).join('')).toBe(answer);
      expect(pieces.flatMap(({ claims }) => claims)).toEqual(whole.claims);
      expect(shown).toEqual({ answer, verification: whole });
    }),
    { numRuns: 150, seed: 1 },
  );
});

test('redaction is the same streamed or whole, and what it leaves is grounded as it stands', async () => {
  await fc.assert(
    fc.asyncProperty(answers, sizes, async (answer, lengths) => {
      const { verifier } = watchedVerifier();
      const { pieces, shown, draft } = await streamed(chunked(answer, lengths), 'redact');
      expect(shown).toEqual((await streamed(answer, 'redact', { verifier })).shown);
      expect(draft.answer).toBe(answer);
      expect(pieces.map(({ text }) => text).join('')).toBe(shown?.answer ?? '');
      if (!shown) return;
      const again = await verifier.verify({ question, context, answer: shown.answer });
      expect(again.verdict).not.toBe('ungrounded');
      expect(shown.verification.claims).toEqual(again.claims);
    }),
    { numRuns: 150, seed: 2 },
  );
});

test('a sentence is released before the stream ends, and the entailer reads no pair twice', async () => {
  const watched = watchedVerifier();
  const log = [];
  async function* chunks() {
    yield 'Ana Ruiz runs a clinic. She studied ';
    log.push('more');
    yield 'music in Lima. The Gold plan includes a free desk. Bye.';
  }
  for await (const event of release(watched.verifier, { context, answer: chunks(), policy: 'flag' }))
    log.push(event.text);
  expect(log.slice(0, 3)).toEqual(['Ana Ruiz runs a clinic.', 'more', ' She studied music in Lima.']);
  expect(watched.pairs.join('\n')).toContain('=> Ana Ruiz studied music in Lima.');
  expect(new Set(watched.pairs).size).toBe(watched.pairs.length);
});

test.each([
  ['The Silver plan includes:\n- a pony\n- parking\n- a yacht', 'The Silver plan includes:\n- parking'],
  [
    'Ana Ruiz studied in Lima.\n\nPonies fly. The Gold plan includes a desk.',
    'Ana Ruiz studied in Lima.\n\nThe Gold plan includes a desk.',
  ],
  ['Ponies fly. Ana Ruiz studied in Lima. Cats bark.', 'Ana Ruiz studied in Lima.'],
  // Alone, the second sentence would pass as being about the Silver plan.
  ['The Platinum tier has a pony. It costs $3.5 a month.', undefined],
])('redacts %j', async (answer, left) => {
  expect((await streamed([answer], 'redact')).shown?.answer).toBe(left);
});

test('withholding releases nothing of an answer whose last sentence fails', async () => {
  expect(await streamed(['Ana Ruiz studied in Lima. ', 'Ponies fly.'], 'withhold')).toMatchObject({
    pieces: [],
    shown: null,
  });
  expect((await streamed(['Ana Ruiz studied ', 'in Lima.'], 'withhold')).pieces).toHaveLength(1);
});

const [TRUE, FALSE] = ['Ana Ruiz studied in Lima.', 'Ponies fly.'];
test.each([
  ['flag', TRUE, 'answered'],
  ['flag', `${TRUE} ${FALSE}`, 'flagged'],
  ['redact', `${TRUE} ${FALSE}`, 'redacted'],
  ['redact', FALSE, 'withheld'],
  ['withhold', `${TRUE} ${FALSE}`, 'withheld'],
  ['withhold', "I don't know.", 'declined'],
  ['retry', FALSE, 'flagged'],
])('%s makes %j %s, whole or in chunks', async (policy, answer, status) => {
  for (const given of [answer, chunked(answer, [3])]) expect((await streamed(given, policy)).status).toBe(status);
});

test("a second answer is verified with its own log-probabilities, and the first isn't released", async () => {
  const { verifier } = watchedVerifier();
  const [verify, retry] = [vi.fn(verifier.verify), vi.fn(async () => ({ answer: TRUE }))];
  const request = { context, answer: `${TRUE} ${FALSE}`, logprobs: [-1], policy: 'retry', retry };
  const events = [];
  for await (const event of release({ verify }, request)) events.push(event);
  expect(events).toMatchObject([{ text: TRUE }, { status: 'answered', draft: { answer: TRUE } }]);
  expect(retry.mock.calls).toEqual([[{ answer: request.answer, claims: [FALSE] }]]);
  expect(verify.mock.calls.map(([{ logprobs }]) => logprobs)).toEqual([[-1], undefined]);
});

test('marks follow the unbacked claims of each piece', async () => {
  const { pieces } = await streamed(['Ana Ruiz studied in Lima. Ponies fly. The Gold plan includes a desk.']);
  expect(pieces.map(({ text, claims, start }) => markUnbacked(text, claims, start)).join('')).toBe(
    'Ana Ruiz studied in Lima. Ponies fly. [not backed by the sources] The Gold plan includes a desk.',
  );
});

test('CGS, which judges an answer whole, releases it whole', async () => {
  const entailer = {
    id: 'planted',
    entail: async (all) => all.map(() => ({ entailment: 1, neutral: 0, contradiction: 0 })),
  };
  const verifier = createVerifier({ method: 'cgs', mode: 'lite', embedder: 'hashing', entailer });
  const answer = 'Ana Ruiz studied in Lima. The Gold plan includes a desk. Ponies fly.';
  expect((await streamed([answer], 'flag', { verifier })).pieces).toMatchObject([{ claims: [{ text: answer }] }]);
});

test('a failed check releases nothing, and a reader who leaves closes the source', async () => {
  let closed = 0;
  async function* chunks() {
    try {
      for (;;) yield 'Ana Ruiz studied in Lima. ';
    } finally {
      closed++;
    }
  }
  const broken = { verify: () => Promise.reject(new Error('down')) };
  await expect(release(broken, { context, answer: chunks(), policy: 'flag' }).next()).rejects.toThrow('down');
  for await (const _ of release(watchedVerifier().verifier, { context, answer: chunks(), policy: 'redact' })) break;
  expect(closed).toBe(2);
});
