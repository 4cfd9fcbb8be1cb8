import type { CallParams, Part } from './protocol.ts';
import type { Step } from './step.ts';

/** The parts that don't end a run of text. A provider that cites sources starts a block at each, even in a sentence. */
const WITHIN_TEXT = new Set(['text-start', 'text-delta', 'text-end', 'source', 'raw', 'response-metadata']);

/** The model's stream, with each run of text as one block whose sentences come once they have been checked. */
export function checkedStream(step: Step<CallParams>, stream: ReadableStream<Part>): ReadableStream<Part> {
  const reader = stream.getReader();
  const parts = checkedParts(step, async () => (await reader.read()).value);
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

async function* checkedParts(step: Step<CallParams>, read: () => Promise<Part | undefined>): AsyncGenerator<Part> {
  let part = await read();
  let opening: Part | undefined;
  let blocks = 0;
  const passing: Part[] = [];

  /** Reads up to the part that ends the run, and leaves that in `part`. */
  async function* deltas(): AsyncGenerator<string> {
    for (; part && WITHIN_TEXT.has(part.type); part = await read()) {
      if (part.type === 'text-delta') yield String(part.delta);
      else if (!part.type.startsWith('text-')) passing.push(part);
    }
  }

  async function* block(): AsyncGenerator<Part> {
    const id = `${part!.id}-checked-${blocks++}`;
    let isOpen = false;
    for await (const { text: delta } of step.release(deltas(), () => part?.type.startsWith('tool-') ?? false)) {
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
    step.note(part);
    if (part.type === 'text-start') opening = part;
    if (!part.type.startsWith('text-')) yield part.type === 'finish' ? step.finish(part) : part;
    part = await read();
  }
}
