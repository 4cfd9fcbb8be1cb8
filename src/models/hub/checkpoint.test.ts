import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { findCheckpoint } from './checkpoint.ts';
import { download } from './download.ts';
import { listModels, removeModel } from './inventory.ts';

const COMMIT = 'a'.repeat(40);
const WEIGHTS = Buffer.from(Array.from({ length: 200_000 }, (_, i) => i % 251));
const BERT = { model_type: 'bert', hidden_size: 8, num_hidden_layers: 1, num_attention_heads: 1 };

let hub = {};

beforeEach(async () => {
  const files = {
    'config.json': Buffer.from(JSON.stringify(BERT)),
    'tokenizer.json': Buffer.from('{}'),
    'model.safetensors': WEIGHTS,
  };
  hub = { files, requests: [], faults: [], cache: mkdtempSync(join(tmpdir(), 'groundwire-')) };
  hub.server = createServer((request, response) => {
    const file = request.url.split('/').slice(5).join('/');
    hub.requests.push({ file, url: request.url, ...request.headers });
    const fault = file === 'model.safetensors' ? hub.faults.shift() : undefined;
    if (!files[file] || typeof fault === 'number') return response.writeHead(fault ?? 404).end();
    const from = fault === 'ignores range' ? 0 : Number(/\d+/.exec(request.headers.range)?.[0] ?? 0);
    const body = files[file].subarray(from);
    response.writeHead(from > 0 ? 206 : 200, { 'content-length': body.length, 'x-repo-commit': COMMIT });
    if (fault === 'cut') response.write(body.subarray(0, 50_000), () => setTimeout(() => response.destroy(), 200));
    else response.end(body);
  });
  await new Promise((resolve) => hub.server.listen(0, '127.0.0.1', resolve));
  hub.url = `http://127.0.0.1:${hub.server.address().port}`;
  for (const [name, value] of Object.entries({
    HF_ENDPOINT: hub.url,
    GROUNDWIRE_CACHE: hub.cache,
    HF_TOKEN: 'secret',
    HF_HUB_OFFLINE: '',
    no_proxy: '127.0.0.1',
  })) {
    vi.stubEnv(name, value);
  }
});

afterEach(() => {
  hub.server.close().closeAllConnections();
  rmSync(hub.cache, { recursive: true });
  vi.unstubAllEnvs();
});

const weightRequests = () => hub.requests.filter(({ file }) => file === 'model.safetensors');
const weightsIn = ({ folder }) => readFileSync(join(folder, 'model.safetensors'));

test('downloads one commit with the token, once, even when asked twice at once', async () => {
  const [first] = await Promise.all([findCheckpoint('acme/tiny'), findCheckpoint('acme/tiny')]);
  expect(weightsIn(first).equals(WEIGHTS)).toBe(true);
  expect(weightRequests()).toMatchObject([{ url: expect.stringContaining(COMMIT), authorization: 'Bearer secret' }]);
  hub.requests.length = 0;
  await findCheckpoint('acme/tiny');
  expect(hub.requests).toEqual([]);
});

test('retries a server error, and resumes a cut download', async () => {
  hub.faults.push(503, 'cut');
  expect(weightsIn(await findCheckpoint('acme/tiny')).equals(WEIGHTS)).toBe(true);
  expect(weightRequests().map(({ range }) => range)).toEqual([
    undefined,
    undefined,
    expect.stringMatching(/^bytes=[1-9]/),
  ]);
});

test('starts over when the server ignores the range', async () => {
  hub.faults.push('cut', 'ignores range');
  expect(weightsIn(await findCheckpoint('acme/tiny')).equals(WEIGHTS)).toBe(true);
});

test('a failed download never counts as cached, and the next run carries on', async () => {
  hub.faults.push('cut', 403);
  await expect(findCheckpoint('acme/tiny')).rejects.toMatchObject({ code: 'MODEL_UNAVAILABLE' });
  expect((await listModels()).at(-1)).toMatchObject({ name: 'acme/tiny', cached: false });
  await findCheckpoint('acme/tiny');
  expect(weightRequests().at(-1).range).toMatch(/^bytes=[1-9]/);
  expect((await listModels()).at(-1).cached).toBe(true);
  await removeModel('acme/tiny');
  expect((await listModels()).map(({ name }) => name)).not.toContain('acme/tiny');
});

test('a spoilt partial file is downloaded again', async () => {
  const target = join(hub.cache, 'weights');
  writeFileSync(`${target}.partial`, 'rubbish');
  const sha256 = createHash('sha256').update(WEIGHTS).digest('hex');
  await download(`${hub.url}/acme/tiny/resolve/main/model.safetensors`, target, { task: '', sha256 });
  expect(readFileSync(target).equals(WEIGHTS)).toBe(true);
});

test('a default model is asked for at its pinned revision, and other bytes are refused', async () => {
  await expect(findCheckpoint('cross-encoder/ms-marco-MiniLM-L6-v2')).rejects.toThrow(/checksum/);
  expect(hub.requests[0].url).toContain('/resolve/233902d25c440f23af6f7d6e94d2946bac0bee0a/');
});

test('another architecture is named before its weights are fetched', async () => {
  hub.files['config.json'] = Buffer.from('{"model_type": "mpnet"}');
  await expect(findCheckpoint('acme/tiny')).rejects.toThrow(/architecture "mpnet"/);
  expect(weightRequests()).toEqual([]);
  expect(existsSync(join(hub.cache, 'models', 'acme--tiny'))).toBe(false);
});

test('offline, the error names the model and how to supply a folder', async () => {
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  await expect(findCheckpoint('acme/tiny')).rejects.toThrow(/acme\/tiny.*folder/);
  expect(hub.requests).toEqual([]);
});
