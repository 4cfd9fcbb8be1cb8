// Reads the messages and the tools' results out of a prompt.
import type { Entry } from '../step.ts';
import { isRecord, type ToolResult } from '../tool-results.ts';
import { joinText, type ModelMessage, type Part } from './protocol.ts';

export function historyOf(prompt: readonly ModelMessage[]): Entry[] {
  return prompt.flatMap(({ role, content }): Entry[] => [
    ...(role === 'user' || role === 'assistant' ? [{ role, content: joinText(content) } as const] : []),
    ...(typeof content === 'string' ? [] : content.flatMap(toolResultsOf)),
  ]);
}

export function toolResultsOf(part: Part): ToolResult[] {
  if (part.type !== 'tool-result') return [];
  return valuesOf(part).map((value) => ({ toolName: String(part.toolName), value }));
}

function valuesOf({ output, result, isError }: Part): unknown[] {
  if (isError) return [undefined];
  if (!isRecord(output)) return [result];
  if (output.type === 'content') return (output.value as Part[]).map(({ text }) => text);
  return [output.type === 'text' || output.type === 'json' ? output.value : undefined];
}
