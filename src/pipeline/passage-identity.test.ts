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

const saying = (text) => ({ id: 'planted', generate: async () => ({ text }) });

test('an address or footnote that is defined further down reaches the LLM and the verifier', async () => {
  const definitions = '[1]: https://example.com/toner\n[2]: https://example.com/dogs\n[^a]: Only in black.';
  const index = await indexOf(
    `# Ink\n\nOrder toner [here][1].[^a]\n\n# Pets\n\nSee [this][2].\n\n# Notes\n\n${definitions}`,
  );
  const ask = (generator) => createPipeline({ index, generator, verifier }).ask('Order ink', { maxResults: 1 });
  expect((await ask(createGenerator('echo'))).answer).toContain('Only in black.');
  expect((await ask(saying('Order toner at https://example.com/toner.'))).status).toBe('answered');
  expect((await ask(saying('Order toner at https://example.com/dogs.'))).status).toBe('flagged');
});

test('an LLM is told what else a message with several questions says', async () => {
  const pipeline = createPipeline({ index: await indexOf(PORT), generator: createGenerator('echo') });
  const message = 'I am at home, and it is late. Which port does the server use? Who listens to the server logs?';
  expect((await pipeline.ask(message)).answer).toContain(`Question: ${message}`);
});

test.each([
  ['v2', 'version 2'],
  ['gen2', 'Gen 2'],
])('the folder %s is the one that "%s" names', async (folder, name) => {
  const context = [
    { id: `relay/${folder.replace('2', '1')}/net.md`, text: 'The server listens on port 7000.' },
    { id: `relay/${folder}/net.md`, text: PORT },
  ];
  const verdictOn = async (answer) =>
    (await verifier.verify({ question: `Which port does Relay ${name} use?`, answer, context })).verdict;
  expect([await verdictOn(context[0].text), await verdictOn(PORT)]).toEqual(['ungrounded', 'grounded']);
});

test('a further passage is cited for more than one shared word', async () => {
  const citedOf = async (other) => {
    const answer = 'The annual team plan with forty seats costs 400 euros.';
    const { claims } = await verifier.verify({
      answer,
      context: ['The annual team plan with forty seats is 400 euros.', other],
    });
    return claims[0].evidence.map(({ passage }) => passage);
  };
  expect(await citedOf('Parking costs little on Sundays.')).toEqual([0]);
  expect(await citedOf('The team plan costs the same everywhere.')).toEqual([0, 1]);
});
