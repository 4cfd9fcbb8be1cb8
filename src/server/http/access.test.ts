import { expect, test } from 'vitest';
import { ROW, serve } from '../../../test/support/http-server.ts';
import { validateAccess } from './access.ts';

test('with a key, everything but health and readiness needs it', async () => {
  const { get, post } = await serve({ apiKey: 'sesame' });
  for (const authorization of ['', 'sesame', 'Bearer ', 'Bearer sesam', 'Bearer sesame2', 'Basic sesame']) {
    const { status, headers, body } = await post('/v1/verify', ROW, { headers: { authorization } });
    expect([status, headers['www-authenticate'], body.error.code]).toEqual([401, 'Bearer', 'UNAUTHORIZED']);
  }
  expect((await post('/v1/verify', ROW, { headers: { authorization: 'bearer sesame' } })).status).toBe(200);
  for (const path of ['/metrics', '/openapi.json']) expect((await get(path)).status).toBe(401);
  for (const path of ['/health', '/ready']) expect((await get(path)).status).toBe(200);
});

test.each([
  ['localhost:1234', 200],
  ['[::1]:1234', 200],
  ['RAG.example.test', 200],
  ['other.example.test', 403],
  ['localhost.example.test', 403],
  ['127.0.0.1.example.test', 403],
  ['192.0.2.1', 403],
])('the Host header %s gets %i', async (host, status) => {
  const { post } = await serve({ allowHost: ['rag.example.test'] });
  expect((await post('/v1/verify', ROW, { headers: { host } })).status).toBe(status);
});

test('--allow-host * takes any name', async () => {
  const { get } = await serve({ allowHost: ['*'] });
  expect((await get('/health', { headers: { host: 'other.example.test' } })).status).toBe(200);
});

test('only its own pages and allowed origins may call', async () => {
  const { url, post } = await serve({ allowOrigin: ['https://app.example.test/'] });
  const from = async (origin) => {
    const { status, headers } = await post('/v1/verify', ROW, { headers: { origin } });
    return [status, headers['access-control-allow-origin']];
  };
  expect(await from(url)).toEqual([200, undefined]);
  expect(await from('https://app.example.test')).toEqual([200, 'https://app.example.test']);
  for (const origin of ['http://app.example.test', 'http://127.0.0.1:1', 'null']) {
    expect(await from(origin)).toEqual([403, undefined]);
  }
});

test("an allowed origin's preflight needs no key, and its page can read errors", async () => {
  const origin = 'https://app.example.test';
  const { send, post } = await serve({ apiKey: 'sesame', allowOrigin: [origin] });
  const asked = { origin, 'access-control-request-method': 'POST', 'access-control-request-headers': 'authorization' };
  expect(await send('OPTIONS', '/v1/verify', undefined, { headers: asked })).toMatchObject({
    status: 204,
    headers: { 'access-control-allow-origin': origin, 'access-control-allow-headers': 'authorization' },
  });
  expect(await post('/v1/verify', ROW, { headers: { origin } })).toMatchObject({
    status: 401,
    headers: { 'access-control-allow-origin': origin },
  });
});

test('any address but loopback needs a key, and an empty key is none', () => {
  for (const host of ['0.0.0.0', '::', '', 'rag.example.test']) {
    expect(() => validateAccess({ host })).toThrow('GROUNDWIRE_API_KEY');
    expect(() => validateAccess({ host, apiKey: '' })).toThrow('GROUNDWIRE_API_KEY');
  }
  for (const host of ['localhost', '127.0.0.1', '::1']) expect(() => validateAccess({ host })).not.toThrow();
  expect(() => validateAccess({ host: '0.0.0.0', apiKey: 'sesame' })).not.toThrow();
  expect(() => validateAccess({ host: '::1', allowOrigin: ['app.example.test'] })).toThrow('--allow-origin');
  expect(() => validateAccess({ host: '::1', allowHost: ['https://rag.example.test'] })).toThrow('--allow-host');
});
