import { expect, test } from 'vitest';
import { createVerifier } from '../index.ts';

const circle = {};
circle.self = circle;

test.each([
  ['a circle', circle, 'not an object.'],
  ['a bigint', 1n, 'not a bigint.'],
  ['a failing toJSON', { toJSON: () => null.text }, 'not an object.'],
  ['plain data', { page: 1 }, 'not {"page":1}.'],
])('a bad passage that is %s gets a coded error that names it', async (_, passage, ending) => {
  const verifying = createVerifier({ method: 'lexical' }).verify({ answer: 'Yes.', context: [passage] });
  await expect(verifying).rejects.toMatchObject({ code: 'INVALID_INPUT', message: expect.stringContaining(ending) });
});
