// Servers for tests, on a free loopback port, stopped when the test ends.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { createVerifier, openIndex } from '../../src/index.ts';
import { Collections } from '../../src/server/collections.ts';
import { listen } from '../../src/server/http/listen.ts';
import { parseBody } from '../../src/server/schemas/body.ts';
import { createService } from '../../src/server/service.ts';
import { ROOT } from './command.ts';

export const NO_MODELS = ['--embedder', 'hashing', '--reranker', 'off', '--method', 'lexical'];
export const LEAVE = 'Employees get 28 days of annual leave.';
export const QUESTION = 'How many days of annual leave do employees get?';
export const ROW = { answer: 'Employees get 45 days of annual leave.', context: LEAVE };

export async function handbookIndex() {
  const index = await openIndex({ embedder: 'hashing', reranker: false });
  onTestFinished(() => index.close());
  await index.add([
    { id: 'leave', title: 'Leave', text: LEAVE, metadata: { team: 'staff' } },
    { id: 'vpn', text: 'The VPN client must be updated every quarter.', metadata: { team: 'it' } },
  ]);
  return index;
}

/** In this process, so that its models can be fakes. */
export async function serve({ index, verifier, generator, isReady = true, ...options } = {}) {
  const collections = index && (async () => new Collections({ main: index, name: 'default' }));
  const log = [];
  const server = await listen({
    service: createService({ verifier: verifier ?? createVerifier({ method: 'lexical' }), generator, collections }),
    ...{ host: '127.0.0.1', port: 0, concurrency: 4, maxQueue: 8, maxBodyBytes: 2 ** 20 },
    readBody: parseBody,
    log: (line) => log.push(line),
    ...options,
  });
  if (isReady) server.ready();
  onTestFinished(() => server.stop(AbortSignal.abort()));
  return { ...server, ...callsTo(server.url), log };
}

/** The built command. */
export async function spawnServer(args, { env = {}, nodeArgs = [], command = 'serve' } = {}) {
  const child = spawn(process.execPath, [...nodeArgs, join(ROOT, 'dist/cli.js'), command, '--port', '0', ...args], {
    cwd: ROOT,
    env: { ...process.env, GROUNDWIRE_API_KEY: undefined, ...env },
  });
  const stderr = text(child.stderr);
  const exited = once(child, 'close').then(async ([status]) => ({ status, stderr: await stderr }));
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
  });
  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  const url = /http:\S+\d/.exec(line ?? '')?.[0];
  if (!url) throw new Error(await stderr);
  return { url, child, exited, ...callsTo(url) };
}

/** With node:http, since `fetch` won't send a Host of one's choosing. */
function callsTo(url) {
  async function send(method, path, body, { headers, signal } = {}) {
    const sent = request(url + path, { method, headers, signal, agent: false });
    const [response] = await once(sent.end(typeof body === 'object' ? JSON.stringify(body) : body), 'response');
    const content = await text(response);
    const isJson = response.headers['content-type']?.startsWith('application/json');
    return { status: response.statusCode, headers: response.headers, body: isJson ? JSON.parse(content) : content };
  }
  return {
    send,
    get: (path, options) => send('GET', path, undefined, options),
    post: (path, body, options) => send('POST', path, body, options),
  };
}

/** A verifier whose calls wait until they are released or aborted. */
export function heldVerifier() {
  const lexical = createVerifier({ method: 'lexical' });
  const calls = [];
  return {
    calls,
    async verify(input, { signal }) {
      await new Promise((release, reject) => {
        calls.push({ input, signal, release });
        signal.addEventListener('abort', () => reject(signal.reason));
      });
      return lexical.verify(input);
    },
  };
}
