// One call of an agent's model, in whichever framework. Each run of text in it is checked as an answer.
import { answerPrompt } from '../answer/prompt.ts';
import { smallTalkReply } from '../conversation/small-talk.ts';
import { standaloneQuestion } from '../conversation/standalone.ts';
import type { Message } from '../core/models.ts';
import { type Origin, originHere } from '../pipeline/watch/telemetry.ts';
import type { VerifyInput } from '../verify/input.ts';
import type { Rejected } from '../verify/release/release.ts';
import { type Checked, type Checking, type Reply, releaseMarked } from './checking.ts';
import { gateIn, passagesIn, type ToolPassage, type ToolResult } from './tool-results.ts';

export interface ContextRequest {
  /** The user's last message. */
  readonly question: string;
  /** The messages before it. */
  readonly messages: readonly Message[];
  /** What tools have returned in this conversation, errors aside. This is the default context. */
  readonly toolResults: readonly ToolPassage[];
  readonly signal?: AbortSignal;
}

export type ContextOf<Request> = (request: Request) => VerifyInput['context'] | Promise<VerifyInput['context']>;

/** A message, or what a tool returned. A tool that failed has no `value`. */
export type Entry = Message | ToolResult;

export interface ModelCall {
  /** All that came before the text. */
  history(): readonly Entry[];
  readonly context: ContextOf<ContextRequest>;
  /** Calls the model again with these messages added. Undefined if it then calls a tool. */
  retry(feedback: readonly Message[]): Promise<string | undefined>;
  readonly signal?: AbortSignal;
}

const CLEAN: readonly Checked['status'][] = ['answered', 'declined', 'small-talk'];

export class Step {
  /** Taken now, while the framework's span for the call is the active one. */
  readonly origin: Origin = originHere();
  readonly #checking: Checking;
  readonly #call: ModelCall;
  readonly #results: Checked[] = [];

  constructor(checking: Checking, call: ModelCall) {
    this.#checking = checking;
    // An observed check outlives its request, which is often aborted as it ends.
    this.#call = checking.policy === 'observe' ? { ...call, signal: undefined } : call;
  }

  /** For several runs, that of the first that had a fault. */
  get result(): Checked | undefined {
    return this.#results.find(({ status }) => !CLEAN.includes(status)) ?? this.#results.at(-1);
  }

  /** Yields what the reader may see of a run of text. `callsTool` is asked once the run has been read. */
  async *release(answer: Reply['answer'], callsTool: () => boolean): AsyncGenerator<{ readonly text: string }> {
    const retry: Reply['retry'] = async (rejected) => (callsTool() ? undefined : this.#retry(rejected));
    const { result, report } = yield* releaseMarked(this.#checking, { ...this.#reply(), answer, retry });
    // The answer is still to come after a tool call, so this is no time for a refusal.
    if (result.answer === null && !callsTool()) yield { text: this.#checking.notice };
    if (result.status === 'declined' && callsTool()) return;
    await report();
    this.#results.push(result);
  }

  /** The same for a run that is whole. */
  async shown(answer: string, callsTool: boolean): Promise<string> {
    let text = '';
    if (answer.trim()) for await (const piece of this.release(answer, () => callsTool)) text += piece.text;
    return text;
  }

  #reply(): Omit<Reply, 'answer'> {
    const { history, context, signal } = this.#call;
    const entries = history();
    const { question, messages } = conversationOf(entries);
    const sinceQuestion = toolResultsOf(entries.slice(entries.findLastIndex(isQuestion) + 1));
    return {
      question: standaloneQuestion(question, messages),
      context: () => context({ question, messages, toolResults: passagesIn(toolResultsOf(entries)), signal }),
      gate: gateIn(sinceQuestion),
      // An "OK" that led to work was more than small talk.
      smallTalk: sinceQuestion.length > 0 ? undefined : smallTalkReply(question),
      origin: this.origin,
      signal,
    };
  }

  #retry(rejected: Rejected): Promise<string | undefined> {
    return this.#call.retry(answerPrompt({ question: '', evidence: [], rejected }).messages.slice(1));
  }
}

export function conversationOf(entries: readonly Entry[]): Pick<ContextRequest, 'question' | 'messages'> {
  const spoken = entries.filter((entry) => 'role' in entry);
  const last = spoken.findLastIndex(isQuestion);
  const messages = spoken.slice(0, Math.max(last, 0)).filter(({ content }) => content !== '');
  return { question: spoken[last]?.content ?? '', messages };
}

function isQuestion(entry: Entry): boolean {
  return 'role' in entry && entry.role === 'user';
}

function toolResultsOf(entries: readonly Entry[]): ToolResult[] {
  return entries.filter((entry) => 'toolName' in entry);
}
