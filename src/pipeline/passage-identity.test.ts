import { expect, onTestFinished, test } from 'vitest';
import { openIndex } from '../collection/open-index.ts';
import { createPipeline } from './ask.ts';
import { createGenerator } from './create-generator.ts';
import { createVerifier } from './create-verifier.ts';

const verifier = createVerifier({ method: 'lexical' });
const PORT = 'The server listens on port 7443.';

async function indexOf(...documents) {
  const index = await openIndex({ embedder: 'hashing', reranker: false, gate: 'off', passageSize: 120, overlap: 0 });
  onTestFinished(() => index.close());
  await index.add(documents);
  return index;
}

test("an LLM is told each passage's file, headings, caption and header", async () => {
  const rows = Array.from({ length: 30 }, (_, n) => `| Relay${n} | ${7000 + n} |`).join('\n');
  const text = `# Ports\n\nOpen these. All are TCP.\n\n| Name | Port |\n|-|-|\n${rows}`;
  const index = await indexOf({ id: 'relay/v2/net.md', text });
  const pipeline = createPipeline({ index, generator: createGenerator('echo') });
  expect((await pipeline.ask('Relay29', { maxResults: 1 })).answer).toContain(
    '<passage>\nFile: relay/v2/net.md\nrelay v2 net > Ports\nAll are TCP.\n| Name | Port |\n\n| Relay',
  );
});

test.each([
  [{ metadata: { url: 'https://example.com/a' } }, 'https://example.com/a'],
  [{ metadata: { source: 'https://example.com/b', Canonical_URL: 'https://example.com/a' } }, 'https://example.com/a'],
  [{ id: 'https://example.com/a' }, 'https://example.com/a'],
  [{ metadata: { url: 'javascript:alert(1)', source: 'notes.md', link: 7 } }, undefined],
])('the evidence and citation of %j have the address %s', async (fields, url) => {
  const index = await indexOf({ text: PORT, ...fields });
  const { citations, evidence } = await createPipeline({ index, verifier }).ask('Which port?');
  expect([citations[0].url, evidence[0].url]).toEqual([url, url]);
});
