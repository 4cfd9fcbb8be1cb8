// Tiny checkpoints and PyTorch's logits for them, from scripts/make-tiny-checkpoints.py.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { encodeAll, loadEncoder } from '../src/models/encoder.ts';
import { folderWith, ROOT } from './support/command.ts';

const FOLDER = join(ROOT, 'test/fixtures/checkpoints');

test.each(readdirSync(FOLDER))('%s matches PyTorch, in a padded batch', async (name) => {
  vi.stubEnv('GROUNDWIRE_CACHE', folderWith());
  const expected = JSON.parse(readFileSync(join(FOLDER, name, 'expected.json'), 'utf8'));
  const encoder = await loadEncoder(join(FOLDER, name), 'classifier', {});
  const logits = await encodeAll(
    encoder,
    expected.map(({ texts }) => texts),
    { task: name },
    (output) => [...output],
  );
  expect(logits).toEqual(expected.map((row) => row.logits.map((logit) => expect.closeTo(logit, 4))));
});
