// Stands in for an LLM, so that examples/ai-sdk.ts needs no key.
import { simulateStreamingMiddleware, wrapLanguageModel } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';

/** Calls the tool `search` with the user's question, and then gives this answer. */
export function scriptedModel(answer: string): ReturnType<typeof wrapLanguageModel> {
  const model = new MockLanguageModelV3({
    async doGenerate({ prompt }) {
      const last = prompt.at(-1)!;
      const question = last.role === 'user' && last.content.find((part) => part.type === 'text')?.text;
      return {
        content: question
          ? [{ type: 'tool-call', toolCallId: '1', toolName: 'search', input: JSON.stringify({ question }) }]
          : [{ type: 'text', text: answer }],
        finishReason: { unified: question ? 'tool-calls' : 'stop', raw: undefined },
        usage: {
          inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
          outputTokens: { total: 0, text: 0, reasoning: 0 },
        },
        warnings: [],
      };
    },
  });
  return wrapLanguageModel({ model, middleware: simulateStreamingMiddleware() });
}
