import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { folderWith } from '../../test/support/command.ts';
import { createVerifier } from '../pipeline/create-verifier.ts';
import { evaluateAnswers } from './evaluate-answers.ts';

const verifier = createVerifier({ method: 'lexical' });
afterEach(() => vi.unstubAllEnvs());

/** Pairs of one length and the same words as their context, so that no shortcut tells them apart. */
const answers = Array.from({ length: 40 }, (_, row) => {
  const [right, wrong] = [20 + (row >> 1), 70 + (row >> 1)];
  const label = row % 2;
  const context = `The hall has ${right} doors. The hall is old. It was cleaned in May. The ferry takes ${wrong} cars.`;
  return { id: `a${row}`, answer: `The hall has ${label ? wrong : right} doors.`, context, label };
});

function counting(inner = verifier) {
  const verified = [];
  const verifyMany = (inputs) => {
    verified.push(...inputs);
    return inner.verifyMany(inputs);
  };
  return { verifier: { config: inner.config, verifyMany }, verified, resume: true };
}

test('measures the verifier beside baselines that these labels defeat', async () => {
  const result = await evaluateAnswers({ answers, verifier });
  expect(result).toMatchObject({
    counts: { answers: 40, labelledUnsupported: 20, labelledSupported: 20 },
    accuracy: { metrics: { auc: { value: 1 } } },
    baselines: ['word-overlap', 'answer-length'].map((name) => ({
      name,
      metrics: { auc: { value: 0.5 } },
      verifierLead: { value: 0.5 },
    })),
    warnings: [],
  });
  expect(result.rows[1].verification).toEqual(await verifier.verify(answers[1]));
  expect(JSON.parse(JSON.stringify(result))).toEqual(result);
});

test.each([0, 1])(
  'exposes labels that a shortcut solves, whether the answers labelled %i are longer',
  async (longer) => {
    const padded = answers.map((row) => ({
      ...row,
      answer: row.answer + (row.label === longer ? ' The hall is old.' : ''),
    }));
    const { warnings } = await evaluateAnswers({ answers: padded, verifier });
    expect(warnings).toEqual([expect.stringMatching(/answer-length baseline matches the verifier: AUC 1.00/)]);
  },
);

test('warns of reversed labels, and of a single class', async () => {
  const labelled = (label) =>
    evaluateAnswers({ answers: answers.map((row) => ({ ...row, label: label(row) })), verifier });
  expect((await labelled((row) => !row.label)).warnings).toEqual([expect.stringContaining('look reversed')]);
  expect(await labelled(() => 1)).toMatchObject({ accuracy: null, warnings: [expect.stringContaining('needs both')] });
});

test('rows of one group are resampled together, which widens the interval', async () => {
  const noisy = answers.map((row, place) => ({ ...row, label: place < 12 ? 1 - row.label : row.label }));
  const widthWith = async (group) => {
    const rows = noisy.map((row, place) => ({ ...row, group: String(group(place)) }));
    const { low, high } = (await evaluateAnswers({ answers: rows, verifier })).accuracy.metrics.auc;
    return high - low;
  };
  expect(await widthWith((place) => Math.floor(place / 6))).toBeGreaterThan(1.5 * (await widthWith((place) => place)));
});

test('without labels it names the worst, and a bad row spoils only itself', async () => {
  const context = 'The hall has 20 doors.';
  const result = await evaluateAnswers({
    verifier,
    answers: [
      { answer: context, context },
      { answer: 'The hall has 30 doors.', context },
      null,
      { answer: context, context: '' },
      { answer: context, context, label: 2 },
    ],
  });
  expect(result).toMatchObject({
    ungrounded: { value: 2 / 3 },
    worst: [{ id: '4', row: 2, risk: 1 }, { id: '2' }],
    accuracy: null,
    errors: [{ id: '3' }, { id: '5', error: { code: 'INVALID_INPUT', message: expect.stringContaining('label') } }],
  });
});

test('an aborted run resumes past a half-written line, and ends as an unbroken one does', async () => {
  const cache = folderWith();
  vi.stubEnv('GROUNDWIRE_CACHE', cache);
  const stop = new AbortController();
  const aborted = evaluateAnswers({
    answers,
    verifier,
    resume: true,
    signal: stop.signal,
    onProgress: () => stop.abort(),
  });
  await expect(aborted).rejects.toThrow(/abort/);
  const journal = join(cache, 'evaluations', readdirSync(join(cache, 'evaluations'))[0]);
  writeFileSync(journal, readFileSync(journal).subarray(0, -1));

  const second = counting();
  expect(await evaluateAnswers({ answers, verifier: second.verifier, resume: true })).toEqual({
    ...(await evaluateAnswers({ answers, verifier })),
    resumed: 15,
  });
  expect(second.verified).toEqual(answers.slice(15));
  expect((await evaluateAnswers({ answers, verifier: counting().verifier, resume: true })).resumed).toBe(40);
});

test('a kept result serves only the same content, settings and model files', async () => {
  vi.stubEnv('GROUNDWIRE_CACHE', folderWith());
  const folder = folderWith({ 'model.safetensors': 'old' });
  const entail = async (pairs) => pairs.map(() => ({ entailment: 0.1, neutral: 0.8, contradiction: 0.1 }));
  const resumed = async (row, options) => {
    const own = createVerifier({ entailer: { id: folder, entail }, ...options });
    return (await evaluateAnswers({ answers: [{ ...answers[1], ...row }], verifier: own, resume: true })).resumed;
  };
  expect(await resumed()).toBe(0);
  expect(await resumed({ id: 'renamed', label: 0 })).toBe(1);
  for (const row of [{ question: 'How many?' }, { answer: 'It is new.' }, { context: 'It is old.' }])
    expect(await resumed(row)).toBe(0);
  for (const options of [{ threshold: 0.9 }, { entailer: { id: 'other', entail } }])
    expect(await resumed({}, options)).toBe(0);
  writeFileSync(join(folder, 'model.safetensors'), 'trained again');
  expect(await resumed()).toBe(0);
});

test("a cache that can't be written to is a warning", async () => {
  vi.stubEnv('GROUNDWIRE_CACHE', join(folderWith({ file: '' }), 'file'));
  const { rows, warnings } = await evaluateAnswers({ answers, verifier, resume: true });
  expect(rows).toHaveLength(40);
  expect(warnings).toEqual([expect.stringContaining("can't be resumed")]);
});
