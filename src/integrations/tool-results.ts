// Reads passages, and what the gate decided, out of what tools returned.
import type { LoggedGate } from '../pipeline/watch/log-row.ts';

export interface ToolResult {
  readonly toolName: string;
  readonly value: unknown;
}

export interface ToolPassage {
  readonly id?: string;
  readonly title?: string;
  readonly text: string;
}

/** A later turn often finds the same passages again, and each is kept once. */
export function passagesIn(results: readonly ToolResult[]): ToolPassage[] {
  const passages = results.flatMap(({ value, toolName }) => passagesOf(value, toolName));
  return [...new Map(passages.map((passage) => [passage.text, passage])).values()];
}

/** Null unless one of the tools was a gated search. */
export function gateIn(results: readonly ToolResult[]): LoggedGate | null {
  const searches = results.flatMap(({ value }) => searchIn(value) ?? []);
  return searches.length > 0 ? { hasEvidence: searches.some(({ hasEvidence }) => hasEvidence) } : null;
}

export function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Undefined when the text is no JSON. */
export function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function passagesOf(value: unknown, toolName: string): ToolPassage[] {
  // Of a search's result, only the evidence counts: not its advice, nor the near misses that the gate turned down.
  const search = searchIn(value);
  if (search) {
    return search.evidence.flatMap((found) =>
      isRecord(found) && typeof found.text === 'string'
        ? [
            {
              id: String(found.documentId ?? toolName),
              text: found.text,
              ...(typeof found.about === 'string' && { title: found.about }),
            },
          ]
        : passagesOf(found, toolName),
    );
  }
  if (value === undefined || value === null) return [];
  return [{ id: toolName, text: typeof value === 'string' ? value : JSON.stringify(value) }];
}

/** MCP's tools and LangChain's give their JSON as text. */
function searchIn(value: unknown): { readonly hasEvidence: boolean; readonly evidence: unknown[] } | undefined {
  const data = typeof value === 'string' ? parsed(value) : value;
  if (!isRecord(data) || typeof data.hasEvidence !== 'boolean' || !Array.isArray(data.evidence)) return undefined;
  return { hasEvidence: data.hasEvidence, evidence: data.evidence };
}
