import { onTestFinished, vi } from 'vitest';
import { openIndex } from '../../src/collection/open-index.ts';
import { createVerifier } from '../../src/pipeline/create-verifier.ts';

export const MONTHLY = 'The cancellation fee for monthly plans is 12 euros.';
export const ANNUAL = 'The cancellation fee for annual plans is 90 euros.';
export const MADE_UP = 'Managers get 3 company cars.';
export const QUESTION = 'What is the cancellation fee for monthly plans?';
export const OFF_TOPIC = 'Who painted the Night Watch?';
export const MARK = '[not backed by the sources]';
export const NOTICE = "I can't answer that from the sources.";

export const DOCUMENTS = [
  { id: 'monthly', text: MONTHLY, metadata: { plan: 'monthly' } },
  { id: 'annual', text: ANNUAL, metadata: { plan: 'annual' } },
  { id: 'kettle', text: 'Descale kettles weekly with citric acid.', metadata: { plan: 'none' } },
];

export const verifier = createVerifier({ method: 'lexical' });

/** Verifies `count` times, and then fails. */
export function failingAfter(count) {
  let calls = 0;
  return {
    verify: (input) => (calls++ < count ? verifier.verify(input) : Promise.reject(new Error('out of memory'))),
  };
}

/** Gives no verdict until it is released. */
export function heldVerifier() {
  let release: () => void;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  return { release, verify: vi.fn((input) => released.then(() => verifier.verify(input))) };
}

export function memoryLog() {
  const rows = [];
  return { rows, append: async (row) => void rows.push(row) };
}

export async function planIndex() {
  const index = await openIndex({ embedder: 'hashing', reranker: false });
  onTestFinished(() => index.close());
  await index.add(DOCUMENTS);
  return index;
}
