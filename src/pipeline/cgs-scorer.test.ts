import { expect, test } from 'vitest';
import { chat, failing, fakeLlm, json } from '../../test/support/fake-llm.ts';
import { createVerifier } from './create-verifier.ts';

const input = { question: 'How long?', answer: 'Two weeks', context: 'It takes 14 days.' };
const entailer = {
  id: 'planted',
  entail: async (all) => all.map(() => ({ entailment: 1, neutral: 0, contradiction: 0 })),
};
const verifierOf = (options) => createVerifier({ method: 'cgs', embedder: 'hashing', entailer, ...options });
const has = (id) => json({ data: [{ id }] });

function firstToken(probabilities) {
  const top_logprobs = Object.entries(probabilities).map(([token, p]) => ({ token, logprob: Math.log(p) }));
  return chat('Yes', { tokens: [{ ...top_logprobs[0], top_logprobs }] });
}

test('with Ollama, s1 is the probability of a yes, and is named as that', async () => {
  const { url, requests } = await fakeLlm(has('llama3.2:latest'), firstToken({ Yes: 0.5, No: 0.3, ' yes': 0.1 }));
  const { cgs, claims } = await verifierOf({ scorerUrl: url }).verify(input);
  expect(cgs).toMatchObject({ mode: 'full', s1: expect.closeTo(0.6), s1Source: 'yes-probability' });
  expect(claims[0].reason).toContain('probability of a yes');
  expect(requests[1].body).toMatchObject({ model: 'llama3.2', max_tokens: 1, reasoning_effort: 'none' });
});

test("with vLLM, s1 comes from the answer's own tokens, and not from the likeliest", async () => {
  const prompt = [null, { 7: { logprob: -9, rank: 1 } }];
  const answer = [{ 1: { logprob: -0.1, rank: 1 }, 8: { logprob: -3, rank: 4 } }, { 9: { logprob: -1, rank: 1 } }];
  const choices = [prompt, [...prompt, ...answer]].map((prompt_logprobs, index) => ({ index, prompt_logprobs }));
  const { url, requests } = await fakeLlm(has('m'), json({ choices }));
  const { cgs } = await verifierOf({ scorer: 'vllm:m', scorerUrl: url }).verify(input);
  expect(cgs).toMatchObject({ s1: expect.closeTo(Math.exp(-2)), s1Source: 'prompt-logprobs' });
  expect(requests[1].body.prompt[1]).toBe(`${requests[1].body.prompt[0]} Two weeks`);
});

test("an answer's own log-probabilities, or lite mode, ask no server", async () => {
  const { url, requests } = await fakeLlm(has('llama3.2'));
  expect((await verifierOf({ scorerUrl: url }).verify({ ...input, logprobs: [-1] })).cgs.s1Source).toBe('logprobs');
  expect((await verifierOf({ scorerUrl: url, mode: 'lite' }).verify(input)).cgs.s1).toBeNull();
  expect(requests).toEqual([]);
});

test.each([
  ['is no such server', [failing(404, 'What?')], /no server replies/],
  ['lacks the model', [has('other')], /has no model llama3.2/],
  ['says neither yes nor no', [has('llama3.2'), firstToken({ '<think>': 0.99 })], /no probability for yes or no/],
])('where the server %s, auto falls back to lite and says so, and full fails', async (_, replies, why) => {
  const verify = async (mode) => verifierOf({ mode, scorerUrl: (await fakeLlm(...replies)).url }).verify(input);
  expect(await verify('auto')).toMatchObject({
    cgs: { mode: 'lite', s1: null },
    warnings: [expect.stringMatching(why)],
  });
  await expect(verify('full')).rejects.toThrow(why);
});

test('many answers cost one probe', async () => {
  const { url, requests } = await fakeLlm(has('other'));
  await verifierOf({ scorerUrl: url }).verifyMany(Array(40).fill(input));
  expect(requests).toHaveLength(1);
});
