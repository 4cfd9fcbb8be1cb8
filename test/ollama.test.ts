import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';

import { createGenerator, createPipeline, createVerifier, openIndex } from '../src/index.ts';
import { findCutTexts } from '../src/models/hosted/ollama.ts';
import { serviceOf } from '../src/models/hosted/service.ts';
import { folderWith, node } from './support/command.ts';
import { realOllama } from './support/ollama.ts';

const ollama = realOllama('Generation, streaming and s1 against a real Ollama');
const TEXT = 'The office is in Lisbon. It opens at nine.';
const question = 'Where is the office?';
const entailer = {
  id: 'planted',
  entail: async (pairs) => pairs.map(() => ({ entailment: 1, neutral: 0, contradiction: 0 })),
};

describe.runIf(ollama)('a real Ollama', () => {
  const generatorOf = (provider, options) =>
    createGenerator(`${provider}:${ollama.model}`, {
      baseUrl: ollama.url,
      apiKey: '',
      temperature: 0,
      maxTokens: 24,
      ...options,
    });
  const cgs = (options) =>
    createVerifier({ method: 'cgs', embedder: 'hashing', entailer, scorerUrl: ollama.url, ...options });

  async function pipelineOf(generator, verifier = createVerifier({ method: 'lexical' })) {
    const index = await openIndex({ embedder: 'hashing', reranker: false, gate: 'off' });
    onTestFinished(() => index.close());
    await index.add([{ id: 'office', text: TEXT }]);
    return createPipeline({ index, generator, verifier });
  }

  test.each(['ollama', 'openai', 'anthropic'])(
    'answers from the passage as %s, whole and streamed',
    async (provider) => {
      const pipeline = await pipelineOf(generatorOf(provider));
      const events = [];
      for await (const event of pipeline.stream(question)) events.push(event);
      const { result } = events.pop();
      expect(events.map(({ text }) => text).join('')).toBe(result.answer);
      for (const { answer, verification } of [result, await pipeline.ask(question)]) {
        expect(answer).toContain('Lisbon');
        expect(verification.claims.length).toBeGreaterThan(0);
      }
    },
  );

  test("gives its tokens' log-probabilities to CGS, and says when the limit stopped it", async () => {
    const { verification, truncated } = await (await pipelineOf(generatorOf('ollama', { maxTokens: 3 }), cgs())).ask(
      question,
    );
    expect(truncated).toBe(true);
    expect(verification.cgs).toMatchObject({ mode: 'full', s1Source: 'logprobs' });
    expect(verification.cgs.s1).toSatisfy((s1) => s1 > 0 && s1 < 1);
  });

  test('gives a probability of yes that depends on the answer', async () => {
    const inputs = [TEXT, 'Bananas are blue.'].map((answer) => ({ question, answer, context: TEXT }));
    const results = await cgs({ scorer: `ollama:${ollama.model}` }).verifyMany(inputs);
    for (const result of results) {
      expect(result.cgs).toMatchObject({ mode: 'full', s1Source: 'yes-probability' });
      expect(result.cgs.s1).toSatisfy((s1) => s1 > 0 && s1 < 1);
    }
    expect(results[0].cgs.s1).not.toBe(results[1].cgs.s1);
  });

  test('refuses a prompt that overflows its context, and reports a text that its embedder cuts', async () => {
    const evidence = Array(600).fill({ documentId: 'office', text: TEXT });
    await expect(generatorOf('ollama').generate({ question, evidence })).rejects.toThrow('OLLAMA_CONTEXT_LENGTH');
    const service = serviceOf(`ollama:${ollama.model}`, ['ollama'], { baseUrl: ollama.url });
    expect(await findCutTexts(service, [TEXT.repeat(7), TEXT.repeat(900)], {})).toEqual([1]);
  });

  test('is asked once as a judge, and changes a verdict only by the rules', async () => {
    const llm = generatorOf('ollama', { maxTokens: 12, timeoutMs: 280_000 });
    const complete = vi.fn(llm.complete);
    const input = { question, answer: `${TEXT} Visitors park for free.`, context: TEXT };
    const judgedBy = (judge) => createVerifier({ method: 'lexical', judge, judgeBand: judge && [0, 1] }).verify(input);
    const [local, judged] = [await judgedBy(undefined), await judgedBy({ id: llm.id, complete })];
    expect(complete.mock.settledResults).toMatchObject([{ type: 'fulfilled', value: { text: expect.any(String) } }]);
    expect(judged.claims.slice(0, 2)).toEqual(local.claims.slice(0, 2));
    // A model this small may say anything.
    const claim = judged.claims[2];
    expect(judged.warnings).toHaveLength(claim.decidedBy === 'judge' ? 0 : 1);
    if (claim.decidedBy !== 'judge') expect(claim).toEqual(local.claims[2]);
    else if (claim.verdict === 'supported') expect(claim.evidence).not.toEqual([]);

    const absent = await judgedBy(createGenerator('ollama:absent', { baseUrl: ollama.url }));
    expect(absent).toEqual({ ...local, warnings: [expect.stringContaining('ollama pull absent')] });
  });

  test('the example goes from watching to a calibrated config that enforces', async () => {
    const folder = folderWith();
    const args = ['--import', 'tsx', 'examples/trial-to-production.ts', ollama.model, folder];
    const { status, stdout, stderr } = await node(args, { env: { OLLAMA_HOST: ollama.url } });
    expect(status, stderr).toBe(0);
    expect(stdout).toMatch(/failed: 0, shed: 0.*\d\. Which floor.*Unsupported answers missed.*Saved\./s);

    const read = (name) => readFileSync(join(folder, name), 'utf8');
    const { threshold } = JSON.parse(read('config.json'));
    const rows = read('traffic.jsonl').trim().split('\n').map(JSON.parse);
    const observed = rows.filter(({ policy, answer }) => policy === 'observe' && answer);
    expect(observed.map(({ verification }) => verification.threshold)).toEqual(
      Array(6).fill(expect.not.closeTo(threshold, 6)),
    );
    expect(rows.at(-2)).toMatchObject({ policy: 'withhold', status: 'answered', verification: { threshold } });
    // Asked for a floor, the model may invent one, decline, or repeat the page.
    const { policy, status: last, verification } = rows.at(-1);
    expect([policy, verification.threshold]).toEqual(['withhold', threshold]);
    expect(last === 'withheld').toBe(verification.verdict === 'ungrounded');
    const enforcing = createVerifier({ config: JSON.parse(read('config.json')) });
    const invented = { answer: 'The Alder office is on the second floor.', context: 'The Alder office is in Lisbon.' };
    expect((await enforcing.verify({ ...invented, question: rows.at(-1).question })).verdict).toBe('ungrounded');
  });

  test('names a model that it lacks', async () => {
    const missing = createGenerator('ollama:absent', { baseUrl: ollama.url });
    await expect(missing.generate({ question, evidence: [] })).rejects.toThrow('ollama pull absent');
    const { warnings } = await cgs().verify({ answer: TEXT, context: TEXT });
    expect(warnings).toEqual([expect.stringContaining('has no model llama3.2')]);
  });
});
