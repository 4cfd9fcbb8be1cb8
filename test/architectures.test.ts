// Tiny checkpoints and PyTorch's logits for them, from scripts/make-tiny-checkpoints.py.
import { readdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { encodeAll, loadEncoder } from '../src/models/encoder.ts';
import { findCheckpoint } from '../src/models/hub/checkpoint.ts';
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

test.each([
  ['model.onnx', 0.5],
  ['model.onnx', 0],
  ['weights.bin', 0.99],
])('a cached graph whose %s is cut to %f of its size is built again', async (name, share) => {
  vi.unstubAllEnvs();
  // A tiny checkpoint's weights all fit in model.onnx.
  const real = name === 'weights.bin' && (await findCheckpoint('sentence-transformers/all-MiniLM-L6-v2', {}));
  vi.stubEnv('GROUNDWIRE_CACHE', folderWith());
  const encoder = await loadEncoder(real ? real.folder : join(FOLDER, 'xlm-roberta'), 'states', {});
  const path = join(encoder.files.graph, name);
  const whole = readFileSync(path);
  truncateSync(path, Math.floor(whole.length * share));
  expect(await encodeAll(encoder, [['a']], { task: name }, (output) => output.every(Number.isFinite))).toEqual([true]);
  expect(readFileSync(path).equals(whole)).toBe(true);
});
