// Two ways to get an LLM's confidence in an answer that it did not write.
import { z } from 'zod';
import type { CallOptions } from '../../core/call.ts';
import { GroundwireError } from '../../core/errors.ts';
import { sum } from '../../math/statistics.ts';
import { fetchJson } from './call.ts';
import { demandRoom } from './ollama.ts';
import { generateWhole } from './protocol.ts';
import { languageModelOf } from './providers.ts';
import type { Service } from './service.ts';

const PROBE_MS = 2000;
/** The most that the protocol allows. */
const ALTERNATIVES = 20;

/** Ollama gives null where it has no model. */
const MODELS = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });
/** For each token of each prompt but its first: that token and the likeliest, by id. */
const SCORED = z.object({
  choices: z
    .array(
      z.object({
        index: z.number(),
        prompt_logprobs: z.array(z.record(z.string(), z.object({ logprob: z.number(), rank: z.number() })).nullable()),
      }),
    )
    .length(2),
});

/** Whether the server has the model. Undefined when no server replies. */
export async function hasModel(service: Service, options: CallOptions): Promise<boolean | undefined> {
  try {
    const { data } = MODELS.parse(await fetchJson({ ...service, timeoutMs: PROBE_MS }, 'models', undefined, options));
    return data?.some(({ id }) => id === service.model || id === `${service.model}:latest`) ?? false;
  } catch {
    options.signal?.throwIfAborted();
    return undefined;
  }
}

/** The log-probability of each token of `text` after `prompt`, by vLLM's `prompt_logprobs`. */
export async function scoreText(
  service: Service,
  prompt: string,
  text: string,
  options: CallOptions,
): Promise<number[]> {
  // The prompt is also scored alone, which tells exactly where the text's tokens begin.
  const body = { model: service.model, prompt: [prompt, prompt + text], max_tokens: 1, prompt_logprobs: 1 };
  const reply = SCORED.safeParse(await fetchJson(service, 'completions', body, options));
  const [alone, whole] = reply.data?.choices.toSorted((a, b) => a.index - b.index) ?? [];
  const logprobs = (whole?.prompt_logprobs.slice(alone!.prompt_logprobs.length) ?? []).flatMap((candidates) =>
    Object.values(candidates ?? {})
      .sort((a, b) => b.rank - a.rank)
      .slice(0, 1)
      .map(({ logprob }) => Math.min(logprob, 0)),
  );
  if (logprobs.length > 0) return logprobs;
  throw new GroundwireError('MODEL_UNSUPPORTED', `${service.id} gave no prompt_logprobs. It takes a vLLM server.`);
}

/** The probability that the reply's first token is "yes", in any spelling. */
export async function probabilityOfYes(service: Service, prompt: string, options: CallOptions): Promise<number> {
  const messages = [{ role: 'user', content: prompt }] as const;
  await demandRoom(service, { messages }, options);
  const openai = { logprobs: ALTERNATIVES, reasoningEffort: 'none' };
  const call = { messages, temperature: 0, maxOutputTokens: 1, providerOptions: { openai } };
  const { end } = await generateWhole(service, await languageModelOf(service), call, options);
  const candidates = end.tokens[0]?.top_logprobs ?? [];
  const share = (word: string): number =>
    sum(candidates.filter(({ token }) => token.trim().toLowerCase() === word).map(({ logprob }) => Math.exp(logprob)));
  if (share('yes') + share('no') > 0) return Math.min(1, share('yes'));
  const message = `${service.id} gave no probability for yes or no. Upgrade Ollama, or use a model whose thinking can be turned off.`;
  throw new GroundwireError('MODEL_UNSUPPORTED', message);
}
