// One call of an agent's model, in whichever framework. Each run of text in it is checked as an answer.
import { answerPrompt } from '../answer/prompt.ts';
import { smallTalkReply } from '../conversation/small-talk.ts';
import { standaloneQuestion } from '../conversation/standalone.ts';
import type { Message } from '../core/models.ts';
import type { Keys } from '../core/options.ts';
import { demand } from '../core/validate.ts';
import { type Origin, originHere } from '../pipeline/watch/telemetry.ts';
import type { VerifyInput } from '../verify/input.ts';
import { POLICIES, unbacked } from '../verify/release/policy.ts';
import { joined, type Rejected } from '../verify/release/release.ts';
import {
  CHECK_KEYS,
  type Checked,
  type Checking,
  type CheckOptions,
  checkingOf,
  type Released,
  type Reply,
  releaseMarked,
  resultOf,
} from './checking.ts';
import { type Field, type FieldFilter, fieldsOf, mapFields, type Path } from './fields.ts';
import { gateIn, parsed, passagesIn, type ToolPassage, type ToolResult } from './tool-results.ts';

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

export interface AgentOptions<Request extends ContextRequest> extends CheckOptions {
  /** What the answer is checked against. By default, the tools' results. */
  readonly context?: ContextOf<Request>;
  /** The strings of structured output to check, as in "answer" or "items.summary". By default, all. */
  readonly fields?: readonly string[];
}

export const AGENT_KEYS: Keys<AgentOptions<ContextRequest>> = { ...CHECK_KEYS, context: true, fields: true };

/** For several texts, that of the first with a fault. */
export interface StepResult extends Checked {
  /** Of structured output, each string that was checked. */
  readonly fields?: readonly (Checked & { readonly path: Path })[];
}

/** A message, or what a tool returned. A tool that failed has no `value`. */
export type Entry = Message | ToolResult;

export interface ModelCall {
  /** All that came before the text. */
  history(): readonly Entry[];
  readonly context: ContextOf<ContextRequest>;
  /** Calls the model again with these messages added. Undefined if it then calls a tool. */
  retry(feedback: readonly Message[]): Promise<string | undefined>;
  /** Given when the model was asked for JSON. */
  readonly isChecked?: FieldFilter;
  readonly signal?: AbortSignal;
}

const CLEAN: readonly Checked['status'][] = ['answered', 'declined', 'small-talk'];
const UNVERIFIED: Checked = { status: 'unverified', answer: null, verification: null };

export function agentCheckingOf<Request extends ContextRequest>(
  options: AgentOptions<Request>,
): Checking & { readonly context: ContextOf<Request> } {
  const checking = checkingOf(options, POLICIES);
  const { context = ({ toolResults }) => toolResults, fields } = options;
  demand(typeof context === 'function', 'context', 'a function that gives passages', context);
  const areNames = Array.isArray(fields) && fields.length > 0 && fields.every((name) => typeof name === 'string');
  demand(fields === undefined || areNames, 'fields', 'a list of names, such as ["answer", "items.summary"]', fields);
  return { ...checking, context };
}

export class Step {
  /** Taken now, while the framework's span for the call is the active one. */
  readonly origin: Origin = originHere();
  readonly #checking: Checking;
  readonly #call: ModelCall;
  /** Each text that was checked and reported. */
  readonly answers: Released[] = [];
  #fields: StepResult['fields'];

  constructor(checking: Checking, call: ModelCall) {
    this.#checking = checking;
    // An observed check outlives its request, which is often aborted as it ends.
    this.#call = checking.policy === 'observe' ? { ...call, signal: undefined } : call;
  }

  get result(): StepResult | undefined {
    const results = this.answers.map(({ result }) => result);
    const chosen =
      results.find(({ status }) => !CLEAN.includes(status)) ??
      results.findLast(({ status }) => status === 'answered') ??
      results.at(-1);
    return this.#fields ? { ...(chosen ?? UNVERIFIED), fields: this.#fields } : chosen;
  }

  /** Yields what the reader may see of a run of text. `callsTool` is asked once the run has been read. */
  async *release(written: Reply['answer'], callsTool: () => boolean): AsyncGenerator<{ readonly text: string }> {
    const json = this.#call.isChecked && (await joined(written));
    if (json && parsed(json) !== undefined) return yield { text: await this.#releaseFields(json) };
    const answer = json ?? written;
    const retry: Reply['retry'] = async (rejected) => (callsTool() ? undefined : this.#retry(rejected));
    const released = yield* releaseMarked(this.#checking, { ...this.#reply(), answer, retry });
    const { result } = released;
    // The answer is still to come after a tool call, so this is no time for a refusal.
    if (result.answer === null && !callsTool()) yield { text: this.#checking.notice };
    if (result.status === 'declined' && callsTool()) return;
    await released.report();
    this.answers.push(released);
  }

  /** The same for a run that is whole. */
  async shown(answer: string, callsTool: boolean): Promise<string> {
    let text = '';
    if (answer.trim()) for await (const piece of this.release(answer, () => callsTool)) text += piece.text;
    return text;
  }

  /** Each field is an answer of its own. It gets no mark, which its schema might not allow. */
  async #releaseFields(json: string, mayRetry = this.#checking.policy === 'retry'): Promise<string> {
    const data = parsed(json);
    const fields = fieldsOf(data).filter(this.#call.isChecked!);
    const reply = { ...this.#reply(), smallTalk: undefined };
    let passages: ReturnType<Reply['context']> | undefined;
    const context: Reply['context'] = () => (passages ??= reply.context());
    const checked: (Field & Released)[] = [];
    for (const field of fields) {
      const ignoresQuestion = fields.length > 1 && !/\p{Sentence_Terminal}\P{L}*$/u.test(field.text);
      const texts = releaseMarked(this.#checking, { ...reply, context, answer: field.text, ignoresQuestion });
      checked.push({ ...field, ...(await resultOf(texts)) });
    }

    const claims = checked.flatMap(({ result }) => unbacked(result.verification?.claims ?? []).map(({ text }) => text));
    const second = mayRetry && claims.length > 0 && (await this.#retry({ answer: json, claims }));
    if (second && parsed(second) !== undefined) return this.#releaseFields(second, false);
    for (const { report } of checked) await report();
    this.answers.push(...checked);
    this.#fields = checked.map(({ path, result }) => ({ path, ...result }));

    if (checked.every(({ text, result }) => result.answer === text)) return json;
    const shown = new Map(
      checked.map(({ path, result }) => [JSON.stringify(path), result.answer ?? this.#checking.notice]),
    );
    return JSON.stringify(mapFields(data, ({ path, text }) => shown.get(JSON.stringify(path)) ?? text));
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
