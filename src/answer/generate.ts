// Calls a generator, which may be the user's own, and so may give or throw anything.
import type { CallOptions } from '../core/call.ts';
import { GroundwireError, messageOf } from '../core/errors.ts';
import type { GenerateRequest, Generation, Generator, Message } from '../core/models.ts';
import { kindOf } from '../core/validate.ts';

interface Written extends Pick<Generation, 'logprobs'> {
  readonly answer: string;
}

/** An answer before it is verified. */
export interface Draft extends Pick<Generation, 'logprobs'> {
  /** Whole, or as it is written. */
  readonly answer: string | AsyncIterable<string>;
  readonly retry?: (rejected: GenerateRequest['rejected']) => Promise<Written>;
  /** Whether the token limit stopped the last answer written. Known once that has ended. */
  readonly wasTruncated?: () => boolean;
}

const EMPTY = 'its reply was empty';

export async function generate(generator: Generator, request: GenerateRequest, call: CallOptions): Promise<Draft> {
  let truncated = false;
  const write = (asked: GenerateRequest): Promise<Written> =>
    callGenerator(generator, call, async () => {
      const generation = await generator.generate(asked, call);
      const answer = textIn(generation, 'generate');
      if (answer.trim() === '') throw new Error(EMPTY);
      truncated = generation.truncated ?? false;
      return { answer, logprobs: generation.logprobs };
    });
  const first = await write(request);
  return { ...first, retry: (rejected) => write({ ...request, rejected }), wasTruncated: () => truncated };
}

/** The same in chunks, if the generator can stream. */
export async function generateLive(generator: Generator, request: GenerateRequest, call: CallOptions): Promise<Draft> {
  if (!generator.stream) return generate(generator, request, call);
  let truncated = false;
  async function* chunks(): AsyncGenerator<string> {
    try {
      let isEmpty = true;
      for await (const part of generator.stream!(request, call)) {
        const text = textIn(part, 'stream');
        isEmpty &&= text.trim() === '';
        truncated ||= part.truncated === true;
        yield text;
      }
      if (isEmpty) throw new Error(EMPTY);
    } catch (cause) {
      throw failureOf(generator, cause, call);
    }
  }
  return { answer: chunks(), wasTruncated: () => truncated };
}

/** Asks for a follow-up reworded to stand alone. Undefined without a generator that can. */
export function rewriter(
  generator: Generator | undefined,
  question: string,
  messages: readonly Message[],
  call: CallOptions,
): (() => Promise<string>) | undefined {
  if (!generator?.rewrite) return undefined;
  return () =>
    callGenerator(generator, call, async () => {
      const reply = await generator.rewrite!(question, messages, call);
      if (typeof reply !== 'string') throw new Error(`\`rewrite\` must give a string, and gave ${kindOf(reply)}`);
      return reply;
    });
}

async function callGenerator<T>(generator: Generator, call: CallOptions, run: () => Promise<T>): Promise<T> {
  try {
    return await run();
  } catch (cause) {
    throw failureOf(generator, cause, call);
  }
}

function textIn(generation: Generation, method: keyof Generator): string {
  if (typeof generation?.text === 'string') return generation.text;
  throw new Error(`\`${method}\` must give { text: string }, and gave ${kindOf(generation)} without that field`);
}

function failureOf({ id }: Generator, cause: unknown, { signal }: CallOptions): unknown {
  if (signal?.aborted) return signal.reason;
  if (cause instanceof GroundwireError) return cause;
  return new GroundwireError('MODEL_FAILED', `The generator ${id} failed: ${messageOf(cause)}`, { cause });
}
