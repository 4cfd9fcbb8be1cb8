import { expect, test } from 'vitest';
import { isEnglish } from '../models/english.ts';
import { lacksEnglishWords } from './language.ts';

test.each([
  ['Was kostet ein Parkplatz?', true],
  ['Quanto custa estacionar?', true],
  ['Was Keyvo Zumbrel?', false],
  ['What is the fee for parking?', false],
])('%s lacks English words: %s', (question, lacks) => {
  expect(lacksEnglishWords(question, isEnglish)).toBe(lacks);
});
