// The AI SDK is loaded on first use, since it takes longer to load than most commands take to run.
import type { OpenAIProvider } from '@ai-sdk/openai';
import type { LanguageModel, LanguageModelMiddleware } from 'ai';
import type { Service } from './service.ts';

/** The SDK insists on a key, and would otherwise send OpenAI's to whichever server is named. */
const NO_KEY = 'none';

export async function openAiOf({ baseUrl, apiKey }: Service): Promise<OpenAIProvider> {
  const { createOpenAI } = await import('@ai-sdk/openai');
  return createOpenAI({ baseURL: baseUrl, apiKey: apiKey || NO_KEY });
}

export async function languageModelOf(service: Service): Promise<LanguageModel> {
  const { wrapLanguageModel } = await import('ai');
  const { provider, model, baseUrl, apiKey } = service;
  if (provider === 'anthropic') {
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    const anthropic = createAnthropic({ baseURL: baseUrl, apiKey: apiKey || NO_KEY });
    return wrapLanguageModel({ model: anthropic(model), middleware: QUIET });
  }
  // Chat completions, which every compatible server has, unlike the SDK's default, the Responses API.
  return wrapLanguageModel({ model: (await openAiOf(service)).chat(model), middleware: QUIET });
}

/** The SDK announces its warnings, such as that a model has no temperature, on standard output, where results go. */
const QUIET: LanguageModelMiddleware = {
  specificationVersion: 'v3',
  wrapGenerate: async ({ doGenerate }) => ({ ...(await doGenerate()), warnings: [] }),
  async wrapStream({ doStream }) {
    const { stream, ...rest } = await doStream();
    return {
      ...rest,
      stream: stream.pipeThrough(
        new TransformStream({
          transform: (part, out) => out.enqueue(part.type === 'stream-start' ? { ...part, warnings: [] } : part),
        }),
      ),
    };
  },
};
