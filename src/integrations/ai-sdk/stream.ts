import type { Call } from './call.ts';
import type { CallParams, Part } from './protocol.ts';

/** The parts that don't end a run of text. A provider that cites sources starts a block at each, even in a sentence. */
const WITHIN_TEXT = new Set(['text-start', 'text-delta', 'text-end', 'source', 'raw', 'response-metadata']);

/** The model's stream, with each run of text as one block whose sentences come once they have been checked. */
export function checkedStream(call: Call<CallParams>, stream: ReadableStream<Part>): ReadableStream<Part> {
  const reader = stream.getReader();
  const parts = checkedParts(call, async () => (await reader.read()).value);
  return new ReadableStream({
    async pull(controller) {
      try {
        const { done, value } = await parts.next();
        if (done) controller.close();
        else controller.enqueue(value);
      } catch (error) {
        // The model would go on writing for nobody. If its own stream is what failed, cancelling it fails too.
        await reader.cancel(error).catch(() => {});
        throw error;
      }
    },
    cancel: (reason) => reader.cancel(reason),
  });
}

/** The model's stream as it is. `onFinish` gets what it held, as `doGenerate` would give it, before the reader sees its end. */
export function observedStream(
  stream: ReadableStream<Part>,
  onFinish: (content: Part[]) => void,
): ReadableStream<Part> {
  const content: Part[] = [];
  return stream.pipeThrough(
    new TransformStream({
      transform(part, controller) {
        if (part.type === 'text-delta') content.push({ type: 'text', text: part.delta });
        else if (part.type === 'response-metadata') content.unshift(part);
        else if (part.type === 'tool-call' || part.type === 'tool-result') content.push(part);
        else if (part.type === 'finish') onFinish(content);
        controller.enqueue(part);
      },
    }),
  );
}

async function* checkedParts(call: Call<CallParams>, read: () => Promise<Part | undefined>): AsyncGenerator<Part> {
  let part = await read();
  let opening: Part | undefined;
  let blocks = 0;
  const passing: Part[] = [];

  /** Reads up to the part that ends the run, and leaves that in `part`. */
  async function* deltas(): AsyncGenerator<string> {
    for (; part && WITHIN_TEXT.has(part.type); part = await read()) {
      call.note(part);
      if (part.type === 'text-delta') yield String(part.delta);
      else if (!part.type.startsWith('text-')) passing.push(part);
    }
  }

  async function* block(): AsyncGenerator<Part> {
    const id = `${part!.id}-checked-${blocks++}`;
    let isOpen = false;
    for await (const { text: delta } of call.step.release(deltas(), () => part?.type.startsWith('tool-') ?? false)) {
      yield* passing.splice(0);
      if (!isOpen) yield { ...opening, type: 'text-start', id };
      isOpen = true;
      yield { type: 'text-delta', id, delta };
    }
    if (isOpen) yield { type: 'text-end', id };
    yield* passing.splice(0);
  }

  while (part) {
    if (part.type === 'text-delta' && String(part.delta).trim()) {
      yield* block();
      continue;
    }
    call.note(part);
    if (part.type === 'text-start') opening = part;
    if (part.type === 'finish') yield* call.sources();
    if (!part.type.startsWith('text-')) yield part.type === 'finish' ? call.finish(part) : part;
    part = await read();
  }
}
