// A server on loopback that speaks just enough of the providers' protocols to fail in their ways.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** Answers requests with the replies in turn, and then with the last again. Each is `(response, request) => void`. */
export async function fakeLlm(...replies) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const request = { path: incoming.url, headers: incoming.headers, body: JSON.parse((await text(incoming)) || '{}') };
    requests.push(request);
    replies[Math.min(requests.length, replies.length) - 1](response, request);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}

export function json(value, status = 200) {
  return (response) =>
    response
      .writeHead(status, { 'content-type': 'application/json', 'retry-after-ms': '1' })
      .end(JSON.stringify(value));
}

export function failing(status, message) {
  return json({ error: { message } }, status);
}

/** A chat completion, streamed if that was asked for. Without a `finish`, the stream just stops. */
export function chat(content, { finish = 'stop', tokens, end = (response) => response.end() } = {}) {
  const logprobs = tokens && { content: tokens };
  return (response, { body }) => {
    if (!body.stream) {
      const message = { role: 'assistant', content };
      return json({ choices: [{ index: 0, message, finish_reason: finish, logprobs }] })(response);
    }
    const deltas = (content.match(/.{1,7}/gs) ?? []).map((part) => ({ delta: { content: part } }));
    const choices = finish ? [...deltas, { delta: {}, finish_reason: finish, logprobs }] : deltas;
    const events = choices.map((choice) => `data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(events.join(''), () => end(response));
  };
}
