type ServerEvent = { readonly type: string; readonly [field: string]: unknown } | { readonly type: string };

const HEADERS = {
  'Content-Type': 'text/event-stream; charset=utf-8',
  // Or a proxy may hold the events back, to compress or buffer them.
  'Cache-Control': 'no-cache, no-transform',
  'X-Accel-Buffering': 'no',
};

/**
 * Server-sent events. The response waits for the first, so that an earlier error gets its own status; a later one
 * becomes the last event. `send` never waits for the client, so a slow reader holds up no model.
 */
export function eventResponse(
  produce: (send: (event: ServerEvent) => void) => Promise<void>,
  eventOf: (error: unknown) => ServerEvent,
): Promise<Response> {
  const { readable, writable } = new TextEncoderStream();
  const writer = writable.getWriter();
  // A write fails only when the client has left, and the request's signal reports that.
  const ignore = (): void => {};
  return new Promise((resolve, reject) => {
    let hasBegun = false;
    const send = (event: ServerEvent): void => {
      writer.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).catch(ignore);
      if (!hasBegun) resolve(new Response(readable, { headers: HEADERS }));
      hasBegun = true;
    };
    produce(send)
      .catch((error: unknown) => (hasBegun ? send(eventOf(error)) : reject(error)))
      .then(() => writer.close())
      .catch(ignore);
  });
}
