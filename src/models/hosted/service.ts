// Where a hosted model is, and the key to it.

import { GroundwireError } from '../../core/errors.ts';
import type { Keys } from '../../core/options.ts';
import { demand, demandCount } from '../../core/validate.ts';

export interface ServiceOptions {
  /** By default the provider's variable (ANTHROPIC_BASE_URL, OPENAI_BASE_URL, OLLAMA_HOST), or its usual address. */
  readonly baseUrl?: string;
  /** By default ANTHROPIC_API_KEY or OPENAI_API_KEY. With a base URL of your own, none is needed. */
  readonly apiKey?: string;
  /** How long to wait for a reply, or for the next part of a stream. Default 120,000. */
  readonly timeoutMs?: number;
  /** Further tries after a rate limit, a server's error or a failed connection. Default 2. */
  readonly maxRetries?: number;
}

export const SERVICE_KEYS: Keys<ServiceOptions> = { baseUrl: true, apiKey: true, timeoutMs: true, maxRetries: true };

const PROVIDERS = {
  anthropic: {
    url: 'https://api.anthropic.com/v1',
    urlVariable: 'ANTHROPIC_BASE_URL',
    keyVariable: 'ANTHROPIC_API_KEY',
  },
  openai: { url: 'https://api.openai.com/v1', urlVariable: 'OPENAI_BASE_URL', keyVariable: 'OPENAI_API_KEY' },
  ollama: { url: 'http://localhost:11434/v1', urlVariable: 'OLLAMA_HOST', keyVariable: undefined },
  vllm: { url: 'http://localhost:8000/v1', urlVariable: undefined, keyVariable: 'VLLM_API_KEY' },
} as const;

export type Provider = keyof typeof PROVIDERS;

/** What a call needs to wait, retry and explain a failure. */
export interface Caller {
  readonly id: string;
  readonly timeoutMs: number;
  readonly maxRetries: number;
  readonly provider?: Provider;
  readonly baseUrl?: string;
  readonly apiKey?: string;
  readonly keyVariable?: string;
}

export interface Service extends Caller {
  readonly provider: Provider;
  readonly model: string;
  readonly baseUrl: string;
  /** Empty when there is none. */
  readonly apiKey: string;
}

export function callerOf(id: string, { timeoutMs = 120_000, maxRetries = 2 }: ServiceOptions): Caller {
  demand(timeoutMs > 0 && timeoutMs < 2 ** 31, 'timeoutMs', 'above 0 and below 2^31', timeoutMs);
  demandCount('maxRetries', maxRetries, 0);
  return { id, timeoutMs, maxRetries };
}

/** Reads "provider:model". Undefined when the name is not of that form, for one of `providers`. */
export function serviceOf(name: string, providers: readonly Provider[], options: ServiceOptions): Service | undefined {
  const provider = providers.find((one) => name.startsWith(`${one}:`) && name.length > one.length + 1);
  if (!provider) return undefined;
  const { url, keyVariable } = PROVIDERS[provider];
  const baseUrl = baseUrlOf(provider, options.baseUrl);
  const apiKey = (options.apiKey ?? (keyVariable && process.env[keyVariable]) ?? '').trim();
  if (!apiKey && baseUrl === url && url.startsWith('https:')) {
    throw new GroundwireError('MODEL_UNAVAILABLE', `${name} needs a key: set ${keyVariable}.`);
  }
  if (/[^ -~]/.test(apiKey)) {
    throw new GroundwireError('INVALID_OPTION', `The key for ${name} holds a line break or a character outside ASCII.`);
  }
  return { ...callerOf(name, options), provider, model: name.slice(provider.length + 1), baseUrl, apiKey, keyVariable };
}

/** With the version's path, which Ollama's and Anthropic's own tools leave out. */
export function baseUrlOf(provider: Provider, given?: string): string {
  const { url, urlVariable } = PROVIDERS[provider];
  const address = given || (urlVariable && process.env[urlVariable]?.trim()) || url;
  const full = provider === 'ollama' && !address.includes('://') ? ollamaUrlOf(address) : address;
  const parsed = URL.canParse(full) ? new URL(full) : undefined;
  // The address is not repeated, since it may hold a password.
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password || parsed.search) {
    const message = `The base URL for ${provider} must start with http:// or https://, and hold no password or query.`;
    throw new GroundwireError('INVALID_OPTION', message);
  }
  const path = parsed.pathname.replace(/\/+$/, '');
  const isWhole = provider === 'openai' ? path !== '' : path.endsWith('/v1');
  return `${parsed.origin}${path}${isWhole ? '' : '/v1'}`;
}

/** OLLAMA_HOST may be a host alone, a port alone, or both. */
function ollamaUrlOf(address: string): string {
  return `http://${address.replace(/^(?=:\d)/, 'localhost')}${/:\d+(?:\/|$)/.test(address) ? '' : ':11434'}`;
}
