// What format 1 stored must open, whole, in every later version. Never regenerate these files.
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createVerifier, loadGate, openIndex } from '../src/index.ts';
import { folderWith, ROOT } from './support/command.ts';

const fixture = (name) => join(ROOT, 'test/fixtures/format-1', name);
const json = (name) => JSON.parse(readFileSync(fixture(name), 'utf8'));

async function openCopy(collection) {
  const path = join(folderWith(), 'index.db');
  copyFileSync(fixture('index.db'), path);
  return openIndex({ path, collection, reranker: false });
}

test('an index keeps its documents, metadata, pages, embedder and sigma, and can be updated', async () => {
  const index = await openCopy();
  expect(await index.count()).toEqual({ documents: 2, passages: 3 });
  expect(await index.get('leave')).toEqual({
    id: 'leave',
    title: 'Leave',
    text: 'Staff get 28 days of annual leave. 😀',
    metadata: { team: 'hr' },
  });
  expect(await index.search('What does error E4012 mean?', { maxResults: 1 })).toMatchObject({
    sigma: 1.5,
    evidence: [{ documentId: 'vpn.pdf', page: 2, start: 20 }],
  });
  expect((await index.search('annual leave', { gate: 'off', where: { team: 'hr' } })).evidence).toMatchObject([
    { documentId: 'leave' },
  ]);
  expect(await index.add(['Lunch is free.'])).toMatchObject({ added: 1, embedded: 1 });
  await index.close();
});

test('its other collection keeps its vectors, repair and off-topic questions', async () => {
  const index = await openCopy('vectors');
  const { vector, documentId } = json('question.json');
  expect(await index.count()).toEqual({ documents: 200, passages: 200 });
  const result = await index.search({ vector }, { sigma: 0 });
  expect(result).toMatchObject({ guard: 'repair', calibration: 'own' });
  expect(result.evidence[0].documentId).toBe(documentId);
  await index.close();
});

test('a saved gate gives the same p-values', async () => {
  const gate = loadGate(json('gate.json'));
  // It was calibrated on 99 questions whose best distances were 1 to 99.
  expect(await gate.check('Why?', [{ score: 1.5 }])).toMatchObject({ hasEvidence: true, pValue: 0.02 });
  expect(await gate.check('Why?', [{ score: 49.5 }])).toMatchObject({ hasEvidence: false, pValue: 0.5 });
  expect(await gate.isStale({ version: 'v1' })).toBe(false);
});

test('saved verifier configs keep their settings and verdicts', async () => {
  for (const method of ['claims', 'lexical', 'cgs'])
    expect(createVerifier({ config: json(`${method}.json`) }).config).toEqual(json(`${method}.json`));
  const result = await createVerifier({ config: json('lexical.json') }).verify({
    answer: 'Staff get free ponies.',
    context: 'Staff get leave.',
  });
  expect(result).toMatchObject({ method: 'lexical', threshold: 0.3, verdict: 'ungrounded' });
  expect(result.risk).toBeCloseTo(0.4937, 3);
});
