// Reads the question and the tools' results out of a prompt.
import type { Message } from '../../core/models.ts';
import { isRecord, joinText, type ModelMessage, type Part, type ProviderMetadata } from './protocol.ts';

interface Passage {
  readonly id?: string;
  readonly text: string;
}

export interface ContextRequest {
  /** The user's last message. */
  readonly question: string;
  /** The messages before it. */
  readonly messages: readonly Message[];
  /** What tools have returned in this conversation, errors aside. This is the default context. */
  readonly toolResults: readonly Passage[];
  /** As given to `generateText` or `streamText`: a way to bring your own passages to the callback. */
  readonly providerOptions?: ProviderMetadata;
  readonly signal?: AbortSignal;
}

export function conversationOf(prompt: readonly ModelMessage[]): Pick<ContextRequest, 'question' | 'messages'> {
  const spoken = prompt.flatMap(({ role, content }): Message[] =>
    role === 'user' || role === 'assistant' ? [{ role, content: joinText(content) }] : [],
  );
  const last = spoken.findLastIndex(({ role }) => role === 'user');
  const messages = spoken.slice(0, Math.max(last, 0)).filter(({ content }) => content !== '');
  return { question: spoken[last]?.content ?? '', messages };
}

export function partsOf(messages: readonly ModelMessage[]): Part[] {
  return messages.flatMap(({ content }) => (typeof content === 'string' ? [] : content));
}

/** A later turn often finds the same passages again, and each is kept once. */
export function toolResultsOf(parts: readonly Part[]): Passage[] {
  const passages = parts
    .filter(({ type, isError }) => type === 'tool-result' && !isError)
    .flatMap((part) => valuesOf(part).flatMap((value) => passagesOf(value, String(part.toolName))));
  return [...new Map(passages.map((passage) => [passage.text, passage])).values()];
}

function valuesOf({ output, result }: Part): unknown[] {
  if (!isRecord(output)) return [result];
  if (output.type === 'content') return (output.value as Part[]).map(({ text }) => text);
  return output.type === 'text' || output.type === 'json' ? [output.value] : [];
}

function passagesOf(value: unknown, toolName: string): Passage[] {
  // Of a search's result, only the evidence counts: not its advice, nor the near misses that the gate turned down.
  const data = parsed(value);
  if (isRecord(data) && typeof data.hasEvidence === 'boolean' && Array.isArray(data.evidence)) {
    return data.evidence.flatMap((found: unknown) =>
      isRecord(found) && typeof found.text === 'string'
        ? [{ id: String(found.documentId ?? toolName), text: found.text }]
        : passagesOf(found, toolName),
    );
  }
  if (value === undefined || value === null) return [];
  return [{ id: toolName, text: typeof value === 'string' ? value : JSON.stringify(value) }];
}

/** MCP tools give their JSON as text. */
function parsed(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}
