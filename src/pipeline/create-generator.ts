import type { LanguageModel } from 'ai';
import { answerPrompt, promptAsText, rewritePrompt } from '../answer/prompt.ts';
import type { Generator } from '../core/models.ts';
import { demandOptions, type Keys } from '../core/options.ts';
import { demand, demandCount, demandKind } from '../core/validate.ts';
import { createLlm, type Llm } from '../models/hosted/llm.ts';
import { languageModelOf } from '../models/hosted/providers.ts';
import { callerOf, SERVICE_KEYS, type ServiceOptions, serviceOf } from '../models/hosted/service.ts';

export interface GeneratorOptions extends ServiceOptions {
  /** Default 0.1. */
  readonly temperature?: number;
  /** The most tokens in an answer. Default 1024. */
  readonly maxTokens?: number;
}

const GENERATOR_KEYS: Keys<GeneratorOptions> = { temperature: true, maxTokens: true, ...SERVICE_KEYS };

/** The outline of an AI SDK language model. */
interface SdkModel {
  readonly specificationVersion: string;
  readonly provider: string;
  readonly modelId: string;
  doGenerate(options: never): unknown;
  doStream(options: never): unknown;
}

const BARE_ANTHROPIC = 'anthropic:claude-haiku-4-5-20251001';

/** Gives the prompt instead of an answer. */
export const ECHO: Generator = {
  id: 'echo',
  generate: async (request) => ({ text: promptAsText(answerPrompt(request)) }),
};

/** An LLM that answers from evidence: "anthropic:MODEL", "openai:MODEL", "ollama:MODEL", "echo", or an AI SDK model. */
export function createGenerator(model: string | SdkModel, options: GeneratorOptions = {}): Generator {
  demandOptions('createGenerator', options, GENERATOR_KEYS);
  const { temperature = 0.1, maxTokens = 1024 } = options;
  demand(temperature >= 0 && temperature <= 2, 'temperature', 'from 0 to 2', temperature);
  demandCount('maxTokens', maxTokens, 1);
  if (model === 'echo') return ECHO;
  const { id, llm } = llmOf(model === 'anthropic' ? BARE_ANTHROPIC : model, options);
  const settings = { temperature, maxOutputTokens: maxTokens };
  return {
    id,
    generate: (request, call = {}) => llm.complete({ ...answerPrompt(request), ...settings }, call),
    stream: (request, call = {}) => llm.stream({ ...answerPrompt(request), ...settings }, call),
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
  const id = `${model.provider}:${model.modelId}`;
  return { id, llm: createLlm(callerOf(id, options), async () => model as LanguageModel) };
}
