// For `createAgent`. It imports nothing from `langchain`, whose middleware is a plain object.
import { AIMessage, type BaseMessage, HumanMessage, type ToolMessage } from '@langchain/core/messages';
import { RunnableBinding } from '@langchain/core/runnables';
import { demandOptions } from '../../core/options.ts';
import type { Flushable } from '../../pipeline/watch/watch.ts';
import { fieldFilter } from '../fields.ts';
import { AGENT_KEYS, type AgentOptions, agentCheckingOf, type ContextRequest, type Entry, Step } from '../step.ts';
import { isRecord } from '../tool-results.ts';
import { spokenIn } from './conversation.ts';

export interface AgentContextRequest extends ContextRequest {
  /** The agent's runtime. Its `context` is a way to bring your own passages to the callback. */
  readonly runtime: { readonly context?: unknown };
}

export type MiddlewareOptions = AgentOptions<AgentContextRequest>;

interface ModelRequest {
  readonly model: unknown;
  readonly messages: readonly BaseMessage[];
  readonly tools: readonly unknown[];
  readonly responseFormat?: unknown;
  readonly runtime: AgentContextRequest['runtime'] & { readonly signal?: AbortSignal };
}

/** What the handler gives in place of a message, when the agent has a `responseFormat`. */
interface Structured {
  readonly structuredResponse: unknown;
  readonly messages: readonly BaseMessage[];
}

/** LangChain's `AgentMiddleware`. */
export interface VerifyingMiddleware extends Flushable {
  readonly name: string;
  wrapModelCall<Request extends ModelRequest, Response>(
    request: Request,
    handler: (request: NoInfer<Request>) => Response | Promise<Response>,
  ): Promise<Response>;
}

/** For `createAgent`: checks each reply of the model before it enters the agent's state. */
export function verifyingMiddleware(options: MiddlewareOptions): VerifyingMiddleware {
  demandOptions('verifyingMiddleware', options, AGENT_KEYS);
  const { context, ...checking } = agentCheckingOf(options);
  const { policy, watch } = checking;
  return {
    name: 'GroundwireVerification',
    async wrapModelCall(asked, handler) {
      const request = policy === 'observe' ? asked : unstreamed(asked);
      const { messages, runtime } = request;
      const step = new Step(checking, {
        history: () => historyOf(request),
        context: (given) => context({ ...given, runtime }),
        async retry(feedback) {
          const added = feedback.map(({ role, content }) => new (role === 'user' ? HumanMessage : AIMessage)(content));
          const second = await handler({ ...request, messages: [...messages, ...added] });
          if (isStructured(second)) return JSON.stringify(second.structuredResponse);
          return isReply(second) && !callsTool(second) ? second.text : undefined;
        },
        isChecked: request.responseFormat ? fieldFilter(options.fields) : undefined,
        signal: runtime.signal,
      });
      const response = await handler(request);
      const reply = isStructured(response) ? response.messages.at(-1) : response;
      // Anything else is a command, such as one to try a failed structured response again.
      if (!isReply(reply)) return response;
      step.origin.responseId = reply.id;
      const written = isStructured(response) ? JSON.stringify(response.structuredResponse) : reply.text;
      const shown = (): Promise<string> => step.shown(written, callsTool(reply));
      if (policy === 'observe') {
        if (written.trim()) watch.later(shown);
        return response;
      }

      const text = await shown();
      const isChanged = text !== written;
      const checked = withResult(reply, isChanged ? text : undefined, step);
      if (!isStructured(response)) return checked as typeof response;
      // The earlier messages of a structured response repeat it, and so go when it changes.
      if (isChanged) return { ...response, structuredResponse: JSON.parse(text), messages: [checked] };
      return { ...response, messages: response.messages.with(-1, checked) };
    },
    flush: watch.flush,
  };
}

/**
 * With this tag, LangGraph streams the checked message in place of the model's tokens. A model with a response format
 * is left bare, since the agent reads from it which formats it knows.
 */
function unstreamed<Request extends ModelRequest>(request: Request): Request {
  const { model, responseFormat } = request;
  const isBound = RunnableBinding.isRunnableBinding(model);
  if (responseFormat || !(isBound || 'bindTools' in Object(model))) return request;
  const binding = isBound
    ? model
    : new RunnableBinding({ bound: model as RunnableBinding<unknown, unknown>, config: {} });
  return { ...request, model: binding.withConfig({ tags: [...(binding.config.tags ?? []), 'nostream'] }) };
}

function historyOf({ messages, tools, responseFormat }: ModelRequest): Entry[] {
  // A structured response may be made by a call of a tool that isn't among these, and that only echoes it.
  const isEcho = (name: unknown): boolean => !!responseFormat && !tools.some((tool) => Object(tool).name === name);
  return messages.flatMap((message): Entry[] => {
    if (message.getType() !== 'tool') return spokenIn(message);
    const { name, status } = message as ToolMessage;
    return [{ toolName: name ?? 'tool', value: status === 'error' || isEcho(name) ? undefined : message.text }];
  });
}

/** The reply with the step's result, and with `text` in place of its own. Its other blocks, such as thoughts, stay. */
function withResult(reply: AIMessage, text: string | undefined, { result }: Step): AIMessage {
  if (!result && text === undefined) return reply;
  const { id, name, tool_calls, invalid_tool_calls, usage_metadata, additional_kwargs } = reply;
  const response_metadata = { ...reply.response_metadata, ...(result && { groundwire: result }) };
  const content = text === undefined ? reply.content : withText(reply.content, text);
  const rest = { id, name, tool_calls, invalid_tool_calls, usage_metadata, additional_kwargs };
  return new AIMessage({ ...rest, content, response_metadata });
}

function withText(content: AIMessage['content'], text: string): AIMessage['content'] {
  if (typeof content === 'string') return text;
  const first = content.findIndex(({ type }) => type === 'text');
  return content.flatMap((block, place) =>
    block.type !== 'text' ? [block] : place === first && text ? [{ type: 'text', text }] : [],
  );
}

function isStructured<Response>(response: Response): response is Response & Structured {
  return isRecord(response) && 'structuredResponse' in response;
}

function isReply(response: unknown): response is AIMessage {
  return Object(response).getType?.() === 'ai';
}

function callsTool({ tool_calls = [] }: AIMessage): boolean {
  return tool_calls.length > 0;
}
