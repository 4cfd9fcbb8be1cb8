import { answerPrompt, promptAsText, rewritePrompt } from '../answer/prompt.ts';
import type { GenerateRequest, Generator } from '../core/models.ts';
import { demandOptions, type Keys } from '../core/options.ts';
import { demand, demandCount, demandKind, demandOneOf } from '../core/validate.ts';
import { createLlm, type Llm, REASONING_EFFORTS } from '../models/hosted/llm.ts';
import { type SdkModel, SPECIFICATIONS } from '../models/hosted/protocol.ts';
import { languageModelOf } from '../models/hosted/providers.ts';
import { callerOf, SERVICE_KEYS, type ServiceOptions, serviceOf } from '../models/hosted/service.ts';

export interface GeneratorOptions extends ServiceOptions {
  /** Default 0.1. */
  readonly temperature?: number;
  /** The most tokens in a reply, thoughts included. Default 1024, or 16,384 once a model has spent those on thinking. */
  readonly maxTokens?: number;
  /** How much the model may think first. By default "none" on Ollama, and elsewhere the model's own. */
  readonly reasoningEffort?: (typeof REASONING_EFFORTS)[number];
}

const GENERATOR_KEYS: Keys<GeneratorOptions> = {
  temperature: true,
  maxTokens: true,
  reasoningEffort: true,
  ...SERVICE_KEYS,
};

const BARE_ANTHROPIC = 'anthropic:claude-haiku-4-5-20251001';

/** Gives the prompt instead of an answer. */
export const ECHO: Generator = {
  id: 'echo',
  generate: async (request) => ({ text: promptAsText(answerPrompt(request)) }),
};

/** An LLM that answers from evidence: "anthropic:MODEL", "openai:MODEL", "ollama:MODEL", "echo", or an AI SDK model. */
export function createGenerator(model: string | SdkModel, options: GeneratorOptions = {}): Generator {
  demandOptions('createGenerator', options, GENERATOR_KEYS);
  const { temperature = 0.1, maxTokens, reasoningEffort } = options;
  demand(temperature >= 0 && temperature <= 2, 'temperature', 'from 0 to 2', temperature);
  demandCount('maxTokens', maxTokens, 1);
  demandOneOf('reasoningEffort', reasoningEffort, REASONING_EFFORTS);
  if (model === 'echo') return ECHO;
  const { id, llm } = llmOf(model === 'anthropic' ? BARE_ANTHROPIC : model, options);
  const takesEffort = typeof model === 'string' ? !id.startsWith('anthropic:') : model.specificationVersion === 'v4';
  const takers = 'openai:MODEL, ollama:MODEL or an AI SDK model of specification v4';
  demand(takesEffort || reasoningEffort === undefined, 'With a reasoning effort, the LLM', takers, id);
  const settings = { temperature, maxOutputTokens: maxTokens, reasoningEffort };
  const answering = (request: GenerateRequest) => ({
    ...answerPrompt(request),
    ...settings,
    logprobs: request.logprobs ?? true,
  });
  return {
    id,
    generate: (request, call = {}) => llm.complete(answering(request), call),
    stream: (request, call = {}) => llm.stream(answering(request), call),
    complete: (prompt, call = {}) => llm.complete({ ...prompt, ...settings }, call),
    rewrite: async (question, messages, call = {}) =>
      (await llm.complete({ ...rewritePrompt(question, messages), ...settings }, call)).text,
  };
}

function llmOf(model: string | SdkModel, options: ServiceOptions): { id: string; llm: Llm } {
  if (typeof model === 'string') {
    const service = serviceOf(model, ['anthropic', 'openai', 'ollama'], options);
    demand(service !== undefined, 'The LLM', 'anthropic:MODEL, openai:MODEL, ollama:MODEL or echo', model);
    return { id: model, llm: createLlm(service!, () => languageModelOf(service!)) };
  }
  demandKind(typeof model?.doGenerate === 'function', 'The LLM', 'a name or an AI SDK language model', model);
  const version = model.specificationVersion;
  demand(SPECIFICATIONS.includes(version), "The LLM's specification", `one of ${SPECIFICATIONS.join(', ')}`, version);
  const id = `${model.provider}:${model.modelId}`;
  return { id, llm: createLlm(callerOf(id, options), async () => model) };
}
