// The providers are loaded on first use, since that takes longer than most commands take to run.
import type { OpenAIProvider } from '@ai-sdk/openai';
import type { SdkModel } from './protocol.ts';
import type { Service } from './service.ts';

/** The SDK insists on a key, and would otherwise send OpenAI's to whichever server is named. */
const NO_KEY = 'none';

export async function openAiOf({ baseUrl, apiKey }: Service): Promise<OpenAIProvider> {
  const { createOpenAI } = await import('@ai-sdk/openai');
  return createOpenAI({ baseURL: baseUrl, apiKey: apiKey || NO_KEY });
}

export async function languageModelOf(service: Service): Promise<SdkModel> {
  const { provider, model, baseUrl, apiKey } = service;
  // Chat completions, which every compatible server has, unlike the SDK's default, the Responses API.
  if (provider !== 'anthropic') return (await openAiOf(service)).chat(model);
  const { createAnthropic } = await import('@ai-sdk/anthropic');
  return createAnthropic({ baseURL: baseUrl, apiKey: apiKey || NO_KEY })(model);
}
