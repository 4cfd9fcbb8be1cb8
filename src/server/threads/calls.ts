// Calls between the main thread and a text thread, in either direction.
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { type ErrorCode, GroundwireError, messageOf } from '../../core/errors.ts';

export interface Call {
  readonly name: string;
  readonly args: unknown[];
  readonly replyTo: MessagePort;
}

/** What the main thread returns for a call to a model. */
export interface ModelReply {
  readonly output: unknown;
  /** The places of the inputs that an embedder cut. */
  readonly truncated: readonly number[];
}

/** An error loses its class on the way. */
type Reply =
  | { readonly value: unknown }
  | { readonly code?: ErrorCode; readonly name?: string; readonly message: string; readonly stack?: string };

export class ThreadStopped extends Error {
  override readonly name = 'ThreadStopped';
}

export async function callThread<T>(
  thread: Pick<MessagePort, 'postMessage'>,
  name: string,
  ...args: unknown[]
): Promise<T> {
  const { port1: replies, port2: replyTo } = new MessageChannel();
  thread.postMessage({ name, args, replyTo } satisfies Call, [replyTo]);
  const reply = await new Promise<Reply>((resolve, reject) => {
    // The port closes with the thread that holds its other end.
    replies.once('message', resolve).once('close', () => reject(new ThreadStopped()));
  });
  replies.close();
  if ('value' in reply) return reply.value as T;
  throw reply.code ? new GroundwireError(reply.code, reply.message) : Object.assign(new Error(), reply);
}

/** Never rejects: a failure goes to the caller. */
export async function answerCall({ replyTo }: Call, work: () => unknown): Promise<void> {
  try {
    replyTo.postMessage({ value: await work() } satisfies Reply);
  } catch (error) {
    const { name, stack } = Object(error);
    const code = error instanceof GroundwireError ? error.code : undefined;
    replyTo.postMessage({ code, name, message: messageOf(error), stack } satisfies Reply);
  }
}
