// Answers of the kinds that chat models write, with the default verifier. The expected results are model-labelled.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createVerifier } from '../src/index.ts';

const KNOWN_MISSES = ['code-8', 'relation-2', 'relation-3'];

const rows = readFileSync(new URL('fixtures/chat-answers.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

test('every row is judged rightly, but for the known misses', { timeout: 600_000 }, async () => {
  const results = await createVerifier().verifyMany(rows);
  const isRight = ({ expect: expected, miscited }, { verdict, claims }) =>
    verdict === expected && (miscited === undefined || miscited === claims.some(({ miscitations }) => miscitations));
  expect(rows.filter((row, index) => !isRight(row, results[index])).map(({ id }) => id)).toEqual(KNOWN_MISSES);
});
