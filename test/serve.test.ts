// The built `serve` and `mcp` commands.
import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readLog } from '../src/evaluate/read-log.ts';
import { openIndex } from '../src/index.ts';
import { folderWith, groundwire, jsonLines, ROOT } from './support/command.ts';
import { NO_MODELS, QUESTION, ROW, spawnServer } from './support/http-server.ts';
import { storeKinds } from './support/postgres-or-file.ts';

const HANDBOOK = join(ROOT, 'examples/handbook');
const freshCache = () => ({ GROUNDWIRE_CACHE: folderWith(), HF_HUB_CACHE: folderWith(), HF_HUB_OFFLINE: '1' });
const shown = ({ evidence, nearestMisses }) =>
  [...evidence, ...nearestMisses].map(({ documentId }) => documentId).sort();

async function tenantsAt(path) {
  for (const collection of ['acme', 'globex']) {
    const index = await openIndex({ path, collection, embedder: 'hashing', reranker: false });
    await index.add(
      [
        ['staff', 'Staff get 28 days of annual leave.'],
        ['board', 'Directors may take leave whenever they wish.'],
      ].map(([team, text]) => ({ id: `${collection}-${team}`, text, metadata: { team } })),
    );
    await index.close();
  }
  return path;
}

async function mcp(args, env = freshCache()) {
  const client = new Client({ name: 'test', version: '1' });
  const errors = [];
  client.onerror = (error) => errors.push(error);
  const command = { command: process.execPath, args: [join(ROOT, 'dist/cli.js'), 'mcp', ...args] };
  await client.connect(new StdioClientTransport({ ...command, env, stderr: 'ignore' }));
  onTestFinished(() => client.close());
  // From now on, the client checks each result against its tool's output schema.
  const { tools } = await client.listTools();
  return { tools, errors, call: (name, input) => client.callTool({ name, arguments: input }) };
}

describe('serve', () => {
  test("gives the commands' own results, and after SIGTERM finishes a request and exits 0", async () => {
    const env = freshCache();
    const { url, child, exited, get, post } = await spawnServer([HANDBOOK, ...NO_MODELS, '--llm', 'echo'], { env });
    const served = await post('/v1/search', { id: '1', text: QUESTION });
    const printed = await groundwire(['search', HANDBOOK, QUESTION, ...NO_MODELS.slice(0, 4), '--json'], { env });
    expect(served.body).toMatchObject(printed.rows()[0]);
    expect(served.body.evidence[0].documentId).toBe('leave.md');

    expect((await post('/v1/ask', { text: QUESTION })).body.status).toBe('unverified');

    // Its body is held back, so that the request is surely in progress when the signal comes.
    const slow = request(`${url}/v1/verify`, { method: 'POST', headers: { expect: '100-continue' } });
    slow.flushHeaders();
    await once(slow, 'continue');
    child.kill('SIGTERM');
    await vi.waitFor(() => expect(get('/health')).rejects.toThrow(), { timeout: 60_000 });
    const [response] = await once(slow.end(JSON.stringify(ROW)), 'response');
    expect(await json(response)).toMatchObject({ verdict: 'ungrounded' });
    expect((await exited).status).toBe(0);
  });

  test('logs what it observes, refuses and verifies before it exits, and `verify` reads the log', async () => {
    const log = join(folderWith(), 'traffic.jsonl');
    const flags = [...NO_MODELS, '--on-ungrounded', 'observe', '--log', log];
    const { child, exited, post } = await spawnServer([HANDBOOK, ...flags], { env: freshCache() });
    await post('/v1/verify', ROW);
    expect((await post('/v1/ask', { text: 'Who painted the Night Watch?' })).body.status).toBe('no-evidence');
    expect((await post('/v1/ask', { text: QUESTION })).body.status).toBe('unverified');
    child.kill('SIGTERM');
    await exited;
    const statuses = (await readLog(log)).map(({ value }) => value.status);
    expect(statuses).toEqual(['flagged', 'no-evidence', 'answered']);
    const { rows } = await groundwire(['verify', log, '--method', 'lexical', '--json']);
    expect(rows().map(({ verdict }) => verdict)).toEqual(['ungrounded', 'grounded']);
  });

  test('with no source it only verifies, behind GROUNDWIRE_API_KEY', async () => {
    const { post } = await spawnServer(['--method', 'lexical', '--json'], { env: { GROUNDWIRE_API_KEY: 'sesame' } });
    const headers = { authorization: 'Bearer sesame' };
    expect((await post('/v1/verify', ROW)).status).toBe(401);
    expect((await post('/v1/verify', ROW, { headers })).status).toBe(200);
    expect((await post('/v1/ask', { text: QUESTION }, { headers })).status).toBe(404);
  });

  test.each([
    [['--host', '0.0.0.0'], 'GROUNDWIRE_API_KEY'],
    [['no-such-folder'], 'no-such-folder'],
    [[], 'HF_HUB_OFFLINE'],
  ])('%j ends with status 2', async (args, message) => {
    const env = { ...freshCache(), GROUNDWIRE_API_KEY: undefined };
    const { status, stderr } = await groundwire(['serve', '--port', '0', ...args], { env });
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });

  test.each(storeKinds('serving tenants'))('a request may name a collection in $name', async ({ freshLocation }) => {
    const { post } = await spawnServer([await tenantsAt(await freshLocation()), ...NO_MODELS, '--gate', 'off']);
    const search = (options) => post('/v1/search', { text: QUESTION, ...options });
    expect(shown((await search({ collection: 'acme' })).body)).toEqual(['acme-board', 'acme-staff']);
    expect(shown((await search({ collection: 'globex', where: { team: 'staff' } })).body)).toEqual(['globex-staff']);
    expect(shown((await search()).body)).toEqual([]);
    expect((await search({ collection: 'initech' })).status).toBe(404);
  });

  test('--collection and --where hold whatever a request says', async () => {
    const path = await tenantsAt(join(folderWith(), 'index.db'));
    const { post } = await spawnServer([path, ...NO_MODELS, '--collection', 'acme', '--where', 'team=staff']);
    for (const route of ['/v1/search', '/v1/ask']) {
      const send = (options) => post(route, { text: QUESTION, gate: 'off', ...options });
      for (const where of [undefined, {}, { team: ['staff', 'board'] }]) {
        expect(shown((await send({ where, collection: 'acme' })).body)).toEqual(['acme-staff']);
      }
      for (const where of [{ team: 'board' }, { team: [] }]) expect(shown((await send({ where })).body)).toEqual([]);
      const [other, absent] = [await send({ collection: 'globex' }), await send({ collection: 'initech' })];
      expect([other.status, other.body]).toEqual([404, absent.body]);
    }
  });
});

describe('mcp', () => {
  test("search, ask and verify work with the SDK's client", async () => {
    const { tools, errors, call } = await mcp([HANDBOOK, ...NO_MODELS]);
    expect(tools.map(({ name }) => name)).toEqual(['search', 'ask', 'verify']);
    const found = await call('search', { text: QUESTION });
    expect(found.structuredContent.evidence[0].documentId).toBe('leave.md');
    expect(JSON.parse(found.content[0].text)).toEqual(found.structuredContent);
    expect((await call('ask', { question: QUESTION })).structuredContent.status).toBe('answered');
    const refused = await call('ask', { question: 'Who painted the Mona Lisa?' });
    expect([refused.isError, refused.structuredContent.answer]).toEqual([undefined, null]);
    expect((await call('verify', ROW)).structuredContent.verdict).toBe('ungrounded');

    expect((await call('verify', { answer: 'No context.' })).isError).toBe(true);
    expect(JSON.parse((await call('search', {})).content[0].text).error.code).toBe('INVALID_INPUT');
    expect((await call('search', { text: QUESTION, filter: {} })).content[0].text).toContain('Use `where`');
    expect((await call('delete', {})).isError).toBe(true);
    expect(errors).toEqual([]);

    expect(JSON.stringify(tools)).not.toContain('$schema');
    expect(tools.map(({ inputSchema }) => inputSchema.required)).toEqual([['text'], ['text'], ['answer', 'context']]);
  });

  test.each([
    [[], false],
    [['--allow-overrides'], true],
  ])("with %j, a model's settings can open the gate: %s", async (flags, canOpen) => {
    const { call } = await mcp([HANDBOOK, ...NO_MODELS, ...flags]);
    for (const tool of ['search', 'ask']) {
      for (const setting of [{ sigma: -5 }, { gate: 'off' }]) {
        const { hasEvidence, warnings } = (await call(tool, { text: 'Who won the World Cup?', ...setting }))
          .structuredContent;
        expect([hasEvidence, warnings.join().includes('was ignored')]).toEqual([canOpen, !canOpen]);
      }
      expect((await call(tool, { text: QUESTION, sigma: 1000 })).structuredContent.hasEvidence).toBe(false);
    }
  });

  test('--collection and --where hold there too', async () => {
    const path = await tenantsAt(join(folderWith(), 'index.db'));
    const { call } = await mcp([path, ...NO_MODELS, '--gate', 'off', '--collection', 'acme', '--where', 'team=staff']);
    const wider = await call('search', { text: QUESTION, where: { team: ['staff', 'board'] } });
    expect(shown(wider.structuredContent)).toEqual(['acme-staff']);
    expect((await call('search', { text: QUESTION, collection: 'globex' })).isError).toBe(true);
  });

  test("the handshake needs no model, and a missing one is the call's error", async () => {
    const { call } = await mcp([HANDBOOK, '--method', 'lexical']);
    expect(JSON.parse((await call('search', { text: QUESTION })).content[0].text).error.code).toBe('MODEL_UNAVAILABLE');
    expect((await call('verify', ROW)).structuredContent.verdict).toBe('ungrounded');
  });

  test('it prints only protocol, and answers what it was sent before its input ended', async () => {
    const clientInfo = { name: 'test', version: '1' };
    const input = jsonLines(
      [
        { id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } },
        { method: 'notifications/initialized' },
        { id: 2, method: 'tools/list' },
        { id: 3, method: 'tools/call', params: { name: 'verify', arguments: ROW } },
      ].map((message) => ({ jsonrpc: '2.0', ...message })),
    );
    const { status, rows } = await groundwire(['mcp', '--method', 'lexical'], { input });
    expect(status).toBe(0);
    expect(rows().sort((a, b) => a.id - b.id)).toMatchObject([
      { result: { serverInfo: { name: 'groundwire' } } },
      { result: { tools: [{ name: 'verify' }] } },
      { result: { structuredContent: { verdict: 'ungrounded' } } },
    ]);
  });
});
