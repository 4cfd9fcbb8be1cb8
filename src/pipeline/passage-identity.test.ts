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

const ROWS = Array.from({ length: 200 }, (_, n) => `| Hut${n} | ${n + 300} | ${n + 700} |`);
const TABLE = `# Huts\n\nIn euros.\n\n| Hut | Rent | Deposit |\n|-|-|-|\n${ROWS.join('\n')}`;

test('the verifier reads a row with the header that its passage lacks', async () => {
  const index = await indexOf({ id: 'huts.md', text: TABLE });
  const generator = { id: 'planted', generate: async () => ({ text: 'The deposit of Hut150 is 850.' }) };
  const { status, citations } = await createPipeline({ index, generator, verifier }).ask('Hut150', { maxResults: 1 });
  expect([status, citations[0].line]).toEqual(['answered', 157]);
  const [{ start, end }] = citations;
  expect(TABLE.slice(start, end)).toBe('Hut150 | 450 | 850');
});

test('a quotation in parts needs no model, and cites the lines that answer', async () => {
  const index = await indexOf({ id: 'huts.md', text: TABLE });
  const entailer = { id: 'absent', entail: () => Promise.reject(new Error('not downloaded')) };
  const pipeline = createPipeline({ index, verifier: createVerifier({ entailer }) });
  const { status, answer, citations } = await pipeline.ask('Deposit for Hut7 and Hut150', { maxResults: 1 });
  expect([status, answer]).toEqual([
    'answered',
    `In euros.\n\n| Hut | Rent | Deposit |\n|-|-|-|\n${ROWS[7]}\n${ROWS[150]}`,
  ]);
  expect(citations.map(({ line, start, end }) => [line, TABLE.slice(start, end)])).toEqual([
    [14, ROWS[7]],
    [157, ROWS[150]],
  ]);
});
