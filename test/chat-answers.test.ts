// Answers of the kinds that chat models write, with the default verifier. The expected results are model-labelled.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createVerifier } from '../src/index.ts';

const MISSED = ['code-8', 'quote-dropped-14', 'refusal-3', 'relation-1', 'relation-3'];
/** Their risk is so near the threshold that another processor's rounding may tip them. */
const NARROW = ['quote-dropped-11', 'relation-2'];

test.each([
  ['chat-answers', [...MISSED, ...NARROW]],
  ['more-chat-answers', ['refusal-fresh-2', 'tool-json-fresh-1']],
])('every row of %s is judged rightly, but for the known misses', async (name, excused) => {
  const rows = readFileSync(new URL(`fixtures/${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const results = await createVerifier().verifyMany(rows);
  const isRight = ({ expect: expected, miscited }, { verdict, claims }) =>
    verdict === expected && (miscited === undefined || miscited === claims.some(({ miscitations }) => miscitations));
  const wrong = rows.filter((row, index) => !isRight(row, results[index])).map(({ id }) => id);
  expect(wrong.filter((id) => !excused.includes(id))).toEqual([]);
});
