import type { Evidence } from '../../collection/search/result.ts';
import { type Searchable, type Searched, searcherOf } from '../searching.ts';
import { conversationOf } from '../step.ts';
import { isRecord } from '../tool-results.ts';
import { historyOf } from './prompt.ts';
import type { ModelMessage } from './protocol.ts';

interface Input {
  readonly question: string;
}

export interface SearchToolResult {
  readonly hasEvidence: boolean;
  readonly evidence: readonly Omit<Evidence, 'similarity' | 'zScore' | 'pValue' | 'answerProbability' | 'metadata'>[];
  /** What was searched for, where that is not the question. */
  readonly searchedQuestion?: string;
  /** Tells the model what to do when there is no evidence, for the question or for a part of it. */
  readonly note?: string;
  /** Without evidence, the search's own, which may say how to ask instead. */
  readonly warnings?: readonly string[];
}

/** The AI SDK's `Tool`. */
export interface SearchTool {
  readonly description: string;
  readonly inputSchema: typeof INPUT;
  execute(
    input: Input,
    call: { readonly messages: readonly ModelMessage[]; readonly abortSignal?: AbortSignal },
  ): Promise<SearchToolResult>;
}

const DESCRIPTION =
  "Searches the documents for passages that answer a question. Answer only from these, and if there are none, say that you don't know.";
const NOTHING = "The documents hold nothing on this. Say that you don't know, and don't answer from memory.";

/** Only the pages' names are given: their text isn't evidence, and would tempt the model to answer from it. */
function noteOn({ refusal, nearestMisses = [] }: Searched): string {
  if (refusal !== 'no-answer') return NOTHING;
  const pages = JSON.stringify([...new Set(nearestMisses.map(({ documentId }) => documentId))]);
  return `The documents cover the subject, but don't answer this. Say so, and don't answer from memory. The nearest are ${pages}.`;
}

function noteOnParts({ parts = [] }: Searched): string | undefined {
  const unanswered = parts.flatMap((part) => (part.hasEvidence ? [] : part.searchedQuestion));
  if (unanswered.length === 0) return undefined;
  return `The documents don't answer ${JSON.stringify(unanswered)}. Say so, and don't answer that from memory.`;
}

const jsonSchema = (): Record<string, unknown> => ({
  type: 'object',
  properties: { question: { type: 'string', description: 'One whole question, clear without the conversation.' } },
  required: ['question'],
  additionalProperties: false,
});

/** A Standard Schema (standardschema.dev). The types of one copy of zod are refused by another. */
const INPUT: {
  readonly '~standard': {
    readonly version: 1;
    readonly vendor: string;
    readonly types?: { readonly input: unknown; readonly output: Input };
    readonly validate: (value: unknown) => { value: Input } | { issues: { message: string }[] };
    readonly jsonSchema: Record<'input' | 'output', () => Record<string, unknown>>;
  };
} = {
  '~standard': {
    version: 1,
    vendor: 'groundwire',
    validate: (value) =>
      isRecord(value) && typeof value.question === 'string' && value.question.trim() !== ''
        ? { value: { question: value.question } }
        : { issues: [{ message: '`question` must be a string that is not blank.' }] },
    jsonSchema: { input: jsonSchema, output: jsonSchema },
  },
};

/**
 * A tool that searches an index, a pipeline or the client behind the gate. `options` are those of its `search`. The
 * model chooses only the question, so it can't loosen the gate or the filter.
 */
export function createSearchTool<Options>(index: Searchable<Options>, options?: NoInfer<Options>): SearchTool {
  const search = searcherOf(index, options);
  return {
    description: DESCRIPTION,
    inputSchema: INPUT,
    async execute({ question }, call) {
      const { messages } = conversationOf(historyOf(call.messages));
      const found = await search({ question, messages, signal: call.abortSignal });
      const evidence = found.evidence.map(
        ({ similarity, zScore, pValue, answerProbability, metadata, ...passage }) => passage,
      );
      const hasEvidence = evidence.length > 0;
      const note = hasEvidence ? noteOnParts(found) : noteOn(found);
      const searched = found.interpreted?.length ? { searchedQuestion: found.searchedQuestion! } : {};
      const warned = !hasEvidence && found.warnings?.length ? { warnings: found.warnings } : {};
      return { hasEvidence, evidence, ...searched, ...(note && { note }), ...warned };
    },
  };
}
