// One call of the model. Each run of text in it is checked as an answer, and all its other parts pass through.
import { answerPrompt } from '../../answer/prompt.ts';
import { smallTalkReply } from '../../conversation/small-talk.ts';
import { standaloneQuestion } from '../../conversation/standalone.ts';
import { GroundwireError } from '../../core/errors.ts';
import type { VerifyInput } from '../../verify/input.ts';
import type { Rejected } from '../../verify/release/release.ts';
import { type Checked, type CheckOptions, NOTICE, type Reply, releaseMarked } from '../checking.ts';
import { type ContextRequest, conversationOf, partsOf, toolResultsOf } from './prompt.ts';
import { addUsage, type CallParams, type GenerateResult, joinText, type Model, type Part } from './protocol.ts';

export interface MiddlewareOptions extends CheckOptions {
  /** What the answer is checked against. By default, the tools' results. */
  readonly context?: (request: ContextRequest) => VerifyInput['context'] | Promise<VerifyInput['context']>;
}

const CLEAN: readonly Checked['status'][] = ['answered', 'declined', 'small-talk'];

export class Step<Params extends CallParams> {
  readonly #options: MiddlewareOptions;
  readonly #params: Params;
  readonly #model: Model<Params>;
  /** The results of tools that the provider ran within this step. */
  readonly #ownResults: Part[] = [];
  readonly #results: Checked[] = [];
  #retryUsage: unknown;

  constructor(options: MiddlewareOptions, params: Params, model: Model<Params>) {
    if (params.responseFormat?.type === 'json') {
      const message = "Structured output can't be verified or marked. Make this call with the model unwrapped.";
      throw new GroundwireError('INVALID_OPTION', message);
    }
    this.#options = options;
    this.#params = params;
    this.#model = model;
  }

  note(part: Part): void {
    if (part.type === 'tool-result') this.#ownResults.push(part);
  }

  /** Yields what the reader may see of a run of text. `callsTool` is asked once the run has been read. */
  async *release(answer: Reply['answer'], callsTool: () => boolean): AsyncGenerator<{ readonly text: string }> {
    const { prompt, abortSignal: signal, providerOptions } = this.#params;
    const { context = ({ toolResults }) => toolResults, notice = NOTICE, onVerdict } = this.#options;
    const { question, messages } = conversationOf(prompt);
    const toolResults = toolResultsOf([...partsOf(prompt), ...this.#ownResults]);
    // An "OK" that led to work was more than small talk.
    const hasActed = prompt.at(-1)?.role === 'tool' || this.#ownResults.length > 0;
    const result = yield* releaseMarked(this.#options, {
      question: standaloneQuestion(question, messages),
      context: () => context({ question, messages, toolResults, providerOptions, signal }),
      answer,
      smallTalk: hasActed ? undefined : smallTalkReply(question),
      retry: async (rejected) => (callsTool() ? undefined : this.#retry(rejected)),
      signal,
    });
    // The answer is still to come after a tool call, so this is no time for a refusal.
    if (result.answer === null && !callsTool()) yield { text: notice };
    if (result.status === 'declined' && callsTool()) return;
    await onVerdict?.(result);
    this.#results.push({ status: result.status, answer: result.answer, verification: result.verification });
  }

  /** Adds the step's result, which for several runs is the first that had a fault, and what a retry cost. */
  finish<Finished extends Pick<Part, 'usage' | 'providerMetadata'>>(finished: Finished): Finished {
    const groundwire = this.#results.find(({ status }) => !CLEAN.includes(status)) ?? this.#results.at(-1);
    if (!groundwire) return finished;
    const usage = addUsage(finished.usage, this.#retryUsage);
    return { ...finished, usage, providerMetadata: { ...finished.providerMetadata, groundwire } };
  }

  async #retry(rejected: Rejected): Promise<string | undefined> {
    const [, ...feedback] = answerPrompt({ question: '', evidence: [], rejected }).messages;
    const added = feedback.map(({ role, content }) => ({ role, content: [{ type: 'text', text: content }] }));
    const { content, usage }: GenerateResult = await this.#model.doGenerate({
      ...this.#params,
      prompt: [...this.#params.prompt, ...added],
    });
    this.#retryUsage = addUsage(this.#retryUsage, usage);
    return content.some(({ type }) => type === 'tool-call') ? undefined : joinText(content);
  }
}
