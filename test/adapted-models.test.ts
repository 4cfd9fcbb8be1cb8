import { readFileSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CATALOG } from '../src/models/hub/catalog.ts';
import { createMarker } from '../src/models/marker.ts';

const rowsOf = (file) =>
  readFileSync(new URL(`fixtures/adapters/${file}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

// It gives the first 0.38, which the gate passes, and the second 0.61, which the gate should refuse.
const KNOWN_MISSES = { checker: [], answerability: ['how much holiday do I get', 'Who approves a request for leave?'] };

describe.each(['checker', 'answerability'])('the %s model', (role) => {
  const { id, adapter } = CATALOG[role];
  const rows = rowsOf(`${role}.pairs`);
  const pairs = rows.map(({ first, second }) => [first, second]);
  const marker = createMarker(id, 'Testing');

  test("gives the trainer's outputs, and the right class but for its known misses", async () => {
    const expected = rowsOf(`${role}.outputs`);
    const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));
    const markings = await createMarker(id, 'Testing', 'float32').mark(pairs);
    expect(markings).toHaveLength(expected.length);
    for (const [index, { probabilities, tokens }] of markings.entries()) {
      expect(probabilities).toEqual(near(expected[index].probabilities, 3));
      expect(tokens.map(({ logit }) => logit)).toEqual(near(expected[index].logits, 2));
    }
    const classes = markings.map(({ probabilities }) => probabilities.indexOf(Math.max(...probabilities)));
    const missed = rows.filter((row, index) => !row.classes.includes(classes[index]));
    expect(missed.map(({ first }) => first)).toEqual(KNOWN_MISSES[role]);
  });

  test('stays near them in 8 bits, whatever it reads beside', async () => {
    const expected = rowsOf(`${role}.outputs`);
    const markings = await marker.mark(pairs);
    for (const [index, { probabilities }] of markings.entries()) {
      for (const [place, value] of probabilities.entries())
        expect(Math.abs(value - expected[index].probabilities[place])).toBeLessThan(0.1);
    }
    expect(await marker.mark(pairs.slice(0, 1))).toEqual(markings.slice(0, 1));
  });

  test('places its tokens in UTF-16 units, past an emoji too', async () => {
    for (const [index, { tokens }] of (await marker.mark(pairs)).entries()) {
      const { second } = rows[index];
      expect(second.slice(tokens.at(-1).start)).toBe(second.at(-1));
    }
  });

  test('has an adapter of at most 25 MB', () => {
    expect(statSync(new URL(`../adapters/${adapter.file}`, import.meta.url)).size).toBeLessThan(25e6);
  });
});
