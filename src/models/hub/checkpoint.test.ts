import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { createEmbedder } from '../embedder.ts';
import { statedPrompts } from '../sentence-transformers.ts';
import { findCheckpoint } from './checkpoint.ts';
import { download } from './download.ts';
import { listModels, removeModel } from './inventory.ts';
import { PINS } from './pins.ts';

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
    if (hub.token && request.headers.authorization !== `Bearer ${hub.token}`) return response.writeHead(401).end();
    if (fault?.headers) return response.writeHead(429, fault.headers).end();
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
    HF_HOME: join(hub.cache, 'hf'),
    HF_HUB_CACHE: '',
    HF_TOKEN_PATH: '',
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

test.each([{ 'retry-after': '200' }, { ratelimit: '"resolvers";r=0;t=200' }])(
  'a rate limit is waited out as %j asks, until the caller aborts',
  async (headers) => {
    hub.faults.push({ headers });
    const stop = new AbortController();
    const call = { signal: stop.signal, onProgress: ({ task }) => stop.abort(task) };
    await expect(findCheckpoint('acme/tiny', call)).rejects.toMatch(/^Waiting 200 s/);
    expect(weightRequests()).toHaveLength(1);
    hub.faults.push({ headers: { 'retry-after': '0' } });
    expect(weightsIn(await findCheckpoint('acme/tiny')).equals(WEIGHTS)).toBe(true);
  },
);

test.each([
  [{ headers: { 'retry-after': '86400' } }, /rate limit/],
  [403, /accept its terms/],
])('a refusal (%j) is not blamed on the name', async (fault, hint) => {
  hub.faults.push(fault);
  const { message } = await findCheckpoint('acme/tiny').catch((error) => error);
  expect(message).toMatch(hint);
  expect(message).not.toContain('check the name');
});

function inHfHome(files) {
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(dirname(join(hub.cache, 'hf', file)), { recursive: true });
    writeFileSync(join(hub.cache, 'hf', file), content);
  }
}

function inHfCache(name, commit, files) {
  const model = `hub/models--${name.replace('/', '--')}`;
  inHfHome({ [`${model}/refs/main`]: commit });
  for (const [file, content] of Object.entries(files)) inHfHome({ [`${model}/snapshots/${commit}/${file}`]: content });
}

test('the token of `hf auth login` is sent where one is wanted, and nowhere else', async () => {
  vi.stubEnv('HF_TOKEN', '');
  inHfHome({ token: 'saved\n' });
  await findCheckpoint('acme/public');
  expect(hub.requests.filter(({ authorization }) => authorization)).toEqual([]);
  hub.token = 'saved';
  expect(weightsIn(await findCheckpoint('acme/private')).equals(WEIGHTS)).toBe(true);
});

test("what Hugging Face's own cache holds is not downloaded, and serves offline", async () => {
  inHfCache('acme/tiny', COMMIT, hub.files);
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  expect(weightsIn(await findCheckpoint('acme/tiny')).equals(WEIGHTS)).toBe(true);
  expect(hub.requests).toEqual([]);
  vi.stubEnv('HF_HUB_OFFLINE', '');
  expect(weightsIn(await findCheckpoint('acme/tiny')).equals(WEIGHTS)).toBe(true);
  expect(weightRequests()).toEqual([]);
});

test('a pinned model is taken from that cache only with the right bytes', async () => {
  const sha256 = createHash('sha256').update(WEIGHTS).digest('hex');
  PINS['acme/pinned'] = { revision: COMMIT, files: { 'model.safetensors': sha256 } };
  onTestFinished(() => delete PINS['acme/pinned']);
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  inHfCache('acme/pinned', COMMIT, { 'model.safetensors': 'other bytes' });
  await expect(findCheckpoint('acme/pinned')).rejects.toThrow('HF_HUB_OFFLINE');
  inHfCache('acme/pinned', COMMIT, { 'model.safetensors': WEIGHTS });
  expect(weightsIn(await findCheckpoint('acme/pinned')).equals(WEIGHTS)).toBe(true);
});

test('an embedder with a Dense module is refused before its weights are fetched', async () => {
  hub.files['modules.json'] = Buffer.from('[{"type": "sentence_transformers.models.Dense"}]');
  await expect(createEmbedder({ model: 'acme/tiny' }).embed(['a'], { kind: 'passage' })).rejects.toThrow('Dense');
  expect(weightRequests()).toEqual([]);
  expect(existsSync(join(hub.cache, 'models', 'acme--tiny'))).toBe(false);
});

test("an embedder's prompts are fetched", async () => {
  hub.files['config_sentence_transformers.json'] = Buffer.from('{"prompts": {"query": "query: ", "document": ""}}');
  expect(await statedPrompts(await findCheckpoint('acme/tiny'))).toEqual([['query', 'query: ']]);
});
