import { EventSourceParserStream } from 'eventsource-parser/stream';
import { GroundwireError } from '../../core/errors.ts';
import type { AskEvent } from '../../pipeline/ask.ts';
import { errorIn, type Transport } from './transport.ts';

/** A streamed answer's events. A stream is whole only when its result has come. */
export async function* eventsIn(
  response: Response,
  broken: Transport['broken'],
  signal: AbortSignal | undefined,
): AsyncGenerator<AskEvent> {
  if (!response.body) throw broken('sent no stream');
  // With a reader, since not every browser can iterate over a stream.
  const reader = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      signal?.throwIfAborted();
      const event: AskEvent | { readonly type: 'error' } = JSON.parse(next.value.data);
      if (event.type === 'error') throw errorIn(event) ?? broken('ended the stream with an error');
      // A later server may send kinds of event that this client doesn't know.
      if (event.type === 'text' || event.type === 'result') yield event;
      if (event.type === 'result') return;
    }
    throw broken('ended the stream before its result');
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof GroundwireError ? error : broken('cut the stream short', error);
  } finally {
    await reader.cancel().catch(() => {});
  }
}
