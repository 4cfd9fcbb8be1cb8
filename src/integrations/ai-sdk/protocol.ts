// The little that the middleware reads of the AI SDK's language model protocol. Versions 3 and 4 agree on it.
import { isRecord } from '../tool-results.ts';

export type ProviderMetadata = Readonly<Record<string, unknown>>;

/** A part of a message, a result or a stream. */
export interface Part {
  readonly type: string;
  readonly id?: unknown;
  readonly text?: unknown;
  readonly delta?: unknown;
  readonly toolName?: unknown;
  /** Of a tool, in a message. */
  readonly output?: unknown;
  /** Of a tool that the provider ran, in a result or a stream. */
  readonly result?: unknown;
  readonly isError?: unknown;
  readonly usage?: unknown;
  readonly providerMetadata?: ProviderMetadata;
}

export interface ModelMessage {
  readonly role: string;
  readonly content: string | readonly Part[];
}

export interface CallParams {
  readonly prompt: readonly ModelMessage[];
  readonly abortSignal?: AbortSignal;
  readonly responseFormat?: { readonly type: string; readonly schema?: unknown };
  readonly providerOptions?: ProviderMetadata;
}

export interface GenerateResult {
  readonly content: readonly Part[];
  readonly usage: unknown;
  readonly response?: { readonly id?: string };
  readonly providerMetadata?: ProviderMetadata;
}

export interface StreamResult {
  readonly stream: ReadableStream<Part>;
}

export interface Model<Params> {
  doGenerate(params: Params): PromiseLike<GenerateResult>;
}

export function joinText(content: ModelMessage['content']): string {
  if (typeof content === 'string') return content;
  return content.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

/** Adds two reports of usage, count by count. */
export function addUsage(first: unknown, second: unknown): unknown {
  if (typeof first === 'number' && typeof second === 'number') return first + second;
  if (!isRecord(first) || !isRecord(second)) return first ?? second;
  return Object.fromEntries(
    Object.keys({ ...first, ...second }).map((key) => [key, addUsage(first[key], second[key])]),
  );
}
