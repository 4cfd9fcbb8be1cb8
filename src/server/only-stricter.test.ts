import { expect, test } from 'vitest';
import { handbookIndex } from '../../test/support/http-server.ts';
import { collectionOf } from '../collection/open-index.ts';
import { looseningFields } from './only-stricter.ts';

test.each([
  // The server's flags, looser settings, and settings at least as strict.
  [{}, { sigma: -5, gate: 'off', guard: 'off' }, { sigma: 2, gate: 'calibrated', guard: 'repair', maxResults: 50 }],
  [{}, { gate: 'noise-floor', guard: 'filter', minResults: 1 }, { minResults: 0, includeDraft: true }],
  [{ sigma: 3 }, { falseAlarmRate: 0.01 }, { falseAlarmRate: 0.001 }],
  [{ falseAlarmRate: 0.2 }, { sigma: 0.5 }, { sigma: 1 }],
  [{ gate: 'off', guard: 'off' }, {}, { gate: 'noise-floor', guard: 'filter', answerability: false }],
  [{ gate: 'noise-floor', minResults: 2 }, { minResults: 3 }, { minResults: 1 }],
  [{ answerability: true }, { answerability: false }, { answerability: 1, requireAnswer: true }],
  [{ answerability: 0.99 }, { answerability: true }, { answerability: 0.99, requireAnswer: false }],
  [{ requireAnswer: true }, { requireAnswer: false }, { requireAnswer: true }],
  [{ onUngrounded: 'redact' }, { onUngrounded: 'retry', includeDraft: true }, { onUngrounded: 'withhold' }],
  [{ onUngrounded: 'withhold' }, { onUngrounded: 'redact' }, { includeDraft: false }],
])('under %j, %j loosens and %j does not', async (flags, looser, stricter) => {
  const collection = collectionOf(await handbookIndex());
  expect((await looseningFields(looser, collection, flags)).sort()).toEqual(Object.keys(looser).sort());
  expect(await looseningFields(stricter, collection, flags)).toEqual([]);
});

test("the sigma stored in an index is the server's, unless a flag replaces it", async () => {
  const collection = collectionOf(await handbookIndex());
  await collection.settings.set('sigma', 4);
  expect(await looseningFields({ sigma: 3 }, collection, {})).toEqual(['sigma']);
  expect(await looseningFields({ sigma: 3 }, collection, { sigma: 1 })).toEqual([]);
});
