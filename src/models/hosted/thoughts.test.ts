import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answerTokens, thoughtFilter } from './thoughts.ts';

function filtered(pieces) {
  const filter = thoughtFilter();
  return pieces.map((piece, place) => filter(piece, place === pieces.length - 1)).join('');
}

test.each([
  ['<think>Is it 3 < 4? </thin k></think>\n\nYes. It is.', 'Yes. It is.'],
  ['\n<think>\n\n</think>\n\nYes.', 'Yes.'],
  ['<think>It never ends', ''],
  ['Wrap it in <think> and </think>.', 'Wrap it in <think> and </think>.'],
  ['Like so:\n<think>\nHmm\n</think>\nDone.', 'Like so:\n<think>\nHmm\n</think>\nDone.'],
  ['<think>Hmm</think>Use <think>.', 'Use <think>.'],
  ['<thin', '<thin'],
])('the answer in %j is %j, wherever the pieces break', (reply, answer) => {
  const breaks = fc.uniqueArray(fc.integer({ min: 1, max: reply.length }));
  const property = fc.property(breaks, (places) => {
    const edges = [0, ...places.sort((a, b) => a - b)];
    expect(filtered(edges.map((edge, place) => reply.slice(edge, edges[place + 1])))).toBe(answer);
  });
  fc.assert(property, { seed: 1 });
});

test('tokens that hold parts of characters stay with the answer', () => {
  const kept = (texts, answer) =>
    answerTokens(
      texts.map((token) => ({ token, logprob: -1 })),
      answer,
    ).length;
  expect(kept(['\\xe8\\xaf', '\\xad', '言'], '语言')).toBe(3);
  expect(kept(['A long thought', '</think>', '\n', 'It is ', '\uFFFD', '\uFFFD', '.'], 'It is 语.')).toBe(5);
});
