import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { expect, test } from 'vitest';
import { handbookIndex, LEAVE, QUESTION, ROW, serve } from '../../../test/support/http-server.ts';
import { createPipeline, createVerifier, GroundwireError } from '../../index.ts';

const INVENTED = 'Interns get a company car.';
const generator = { id: 'fake', generate: async () => ({ text: `${LEAVE} ${INVENTED}` }) };
const eventsIn = (body) => Array.from(body.matchAll(/^event: \w+\ndata: (.*)\n\n/gm), ([, data]) => JSON.parse(data));

test("results are the library's, with the id echoed", async () => {
  const [index, verifier] = [await handbookIndex(), createVerifier({ method: 'lexical' })];
  const pipeline = createPipeline({ index, verifier, generator });
  const { post } = await serve({ index, generator });
  expect((await post('/v1/verify', { id: 7, ...ROW, question: null })).body).toEqual({
    id: 7,
    ...(await verifier.verify(ROW)),
  });
  expect((await post('/v1/search', { id: 'q', question: QUESTION, sigma: 1, maxResults: 1 })).body).toEqual({
    id: 'q',
    ...(await pipeline.search(QUESTION, { sigma: 1, maxResults: 1 })),
  });
  const options = { onUngrounded: 'redact', includeDraft: true, messages: [{ role: 'user', content: QUESTION }] };
  const { body } = await post('/v1/ask', { text: 'And annual leave?', ...options });
  expect(body).toEqual(await pipeline.ask('And annual leave?', options));
  expect(body).toMatchObject({
    status: 'redacted',
    answer: LEAVE,
    searchedQuestion: expect.stringContaining('employees'),
  });
});

test('a request names no model, file or URL', async () => {
  const { post } = await serve({ index: await handbookIndex() });
  const named = {
    entailer: 'no/model',
    embedder: 'no/model',
    guardSample: ['a'],
    config: 'x.json',
    llm: 'echo',
    method: 'cgs',
  };
  for (const [path, row] of Object.entries({ '/v1/verify': ROW, '/v1/ask': { text: QUESTION } })) {
    expect((await post(path, { ...row, ...named })).body).toEqual((await post(path, row)).body);
  }
});

test.each([
  ['/v1/verify', '{"answer":', 400, 'one JSON object'],
  ['/v1/verify', '[]', 400, 'one JSON object'],
  ['/v1/verify', { context: LEAVE }, 400, '`answer` is missing'],
  ['/v1/verify', { ...ROW, logprobs: [1] }, 400, 'logprobs'],
  ['/v1/search', {}, 400, '`text`'],
  ['/v1/search', { text: ' ' }, 400, 'blank'],
  ['/v1/search', { vector: [1, 2] }, 400, 'the question'],
  ['/v1/search', { text: QUESTION, maxResults: 1e6 }, 400, 'maxResults'],
  ['/v1/verify', { ...ROW, context: { days: 28 } }, 400, 'JSON.stringify'],
  ['/v1/search', { text: QUESTION, where: { tenant: null } }, 400, 'where.tenant'],
  ['/v1/search', { text: QUESTION, filter: { tenant: 'acme' } }, 400, 'Use `where`'],
  ['/v1/search', { text: QUESTION, sigma: 1, falseAlarmRate: 0.1 }, 400, 'not both'],
  ['/v1/ask', { text: ' ', stream: true }, 400, 'blank'],
  ['/v1/ask', { text: QUESTION, collection: 'other' }, 404, 'collection'],
  ['/v1/search', { text: 'why '.repeat(6000) }, 413, '--max-question-length'],
])('bad input %# to %s is refused with its cause', async (path, row, status, message) => {
  const { post } = await serve({ index: await handbookIndex() });
  const id = typeof row === 'object' ? { id: 'a' } : {};
  const response = await post(path, typeof row === 'object' ? { ...id, ...row } : row);
  expect([response.status, response.body]).toEqual([
    status,
    { ...id, error: { code: expect.any(String), message: expect.stringContaining(message) } },
  ]);
});

test.each([{}, { 'transfer-encoding': 'chunked' }])('the body limit holds with the headers %j', async (headers) => {
  const { post } = await serve({ maxBodyBytes: 1000 });
  expect((await post('/v1/verify', ROW, { headers })).status).toBe(200);
  expect(await post('/v1/verify', { ...ROW, question: 'x'.repeat(1000) }, { headers })).toMatchObject({
    status: 413,
    body: { error: { code: 'LIMIT_EXCEEDED' } },
  });
});

test('a stream gives checked texts, then the result that `ask` gives', async () => {
  const { post } = await serve({ index: await handbookIndex(), generator });
  const row = { id: 'q', text: QUESTION };
  const { headers, body } = await post('/v1/ask', { ...row, stream: true });
  const events = eventsIn(body);
  const { result } = events.pop();
  expect(headers['content-type']).toContain('text/event-stream');
  expect(result).toEqual((await post('/v1/ask', row)).body);
  expect(events.map(({ text }) => text).join('')).toBe(result.answer);
  expect(events.flatMap(({ claims }) => claims.map(({ verdict }) => verdict === 'supported'))).toEqual([true, false]);
});

test("logs and metrics hold none of the users' text", async () => {
  const verifier = {
    async verify({ answer }) {
      throw answer.includes('crash')
        ? new TypeError(`Bad\n    at ${answer}`)
        : new GroundwireError('MODEL_FAILED', answer);
    },
  };
  const { get, post, log } = await serve({ verifier, index: await handbookIndex() });
  const crashed = await post('/v1/verify', { id: 'private', answer: 'private crash', context: 'private' });
  expect([crashed.status, crashed.body.error.code]).toEqual([500, 'SERVER_FAILED']);
  expect((await post('/v1/verify', { answer: 'private', context: 'private' })).status).toBe(500);
  await post('/v1/search?private', { text: 'private', where: { private: 'private' } });
  expect((await get('/private')).status).toBe(404);

  const metrics = (await get('/metrics')).body;
  expect(log).toEqual([expect.stringMatching(/TypeError\s+at /), '/v1/verify failed: MODEL_FAILED']);
  expect(metrics).toContain('groundwire_requests_total{route="/v1/verify",status="500"} 2');
  expect(metrics).toContain('groundwire_results_total{route="/v1/search",outcome="no-evidence"} 1');
  expect(metrics + log.join()).not.toContain('private');
});

test('real requests and responses match the OpenAPI document, with no field left out of it', async () => {
  const index = await handbookIndex();
  const { get, post } = await serve({ index, generator });
  const close = (_, value) => (value?.properties ? { ...value, additionalProperties: false } : value);
  const { paths, components } = JSON.parse(JSON.stringify((await get('/openapi.json')).body), close);
  const faultIn = (value, { schema }) =>
    new AjvJsonSchemaValidator().getValidator({ ...schema, components })(value).errorMessage;

  const entailer = {
    id: 'fake',
    entail: async (pairs) => pairs.map(() => ({ entailment: 1, neutral: 0, contradiction: 0 })),
  };
  const cgs = await serve({ verifier: createVerifier({ method: 'cgs', mode: 'lite', entailer, embedder: 'hashing' }) });
  for (const [path, row, send = post] of [
    ['/v1/verify', { id: 1, ...ROW, context: [{ id: 'leave', text: LEAVE }] }],
    ['/v1/verify', ROW, cgs.post],
    ['/v1/search', { text: QUESTION, where: { team: ['staff'] } }],
    ['/v1/search', { text: QUESTION, gate: 'noise-floor', minResults: 1 }],
    ['/v1/search', { id: 'q', text: ' ' }],
    ['/v1/ask', { text: 'Who painted the Mona Lisa?' }],
    ['/v1/ask', { text: 'Thanks!' }],
    ['/v1/ask', { text: QUESTION, onUngrounded: 'withhold', includeDraft: true }],
    ['/v1/ask', { text: QUESTION, stream: true }],
  ]) {
    const { requestBody, responses } = paths[path].post;
    const { status, headers, body } = await send(path, row);
    expect(faultIn(row, requestBody.content['application/json'])).toBeUndefined();
    const content = responses[status].content[headers['content-type'].split(';')[0]];
    for (const value of row.stream ? eventsIn(body) : [body]) {
      expect(faultIn(value, content), `schemas/results.ts against ${JSON.stringify(value)}`).toBeUndefined();
    }
    expect(faultIn({ ...body, surprise: 1 }, content)).toBeDefined();
  }
  for (const path of ['/health', '/ready']) {
    expect(faultIn((await get(path)).body, paths[path].get.responses[200].content['application/json'])).toBeUndefined();
  }
});

test('a route that takes another method says which', async () => {
  const { url, post } = await serve();
  const response = await fetch(`${url}/v1/ask`);
  expect([response.status, response.headers.get('Allow')]).toEqual([405, 'POST']);
  expect((await response.json()).error.message).toBe('/v1/ask takes POST, not GET.');
  expect((await post('/health', {})).status).toBe(405);
});
