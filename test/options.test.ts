// Whatever the library can't use, it refuses by name.
import { expect, test } from 'vitest';
import * as groundwire from '../src/index.ts';
import { createSearchTool, verifyingMiddleware } from '../src/integrations/ai-sdk/index.ts';
import { createClient } from '../src/integrations/client/index.ts';
import {
  verifyingMiddleware as agentMiddleware,
  createGatedRetriever,
  createRetriever,
  hitsFrom,
  withVerification,
} from '../src/integrations/langchain/index.ts';
import { toBeGroundedIn } from '../src/integrations/testing/index.ts';
import { handbookIndex, LEAVE, QUESTION, ROW, serve } from './support/http-server.ts';

const { createPipeline, createVerifier, openIndex } = groundwire;
const verifier = createVerifier({ method: 'lexical' });

/** The code and message of what a call throws or rejects with. */
async function failureOf(call) {
  try {
    await call();
  } catch ({ code, message }) {
    return `${code}: ${message}`;
  }
  return 'no failure';
}

const first = (events) => events[Symbol.asyncIterator]().next();

test('every call refuses an unknown key, and options that are no object', async () => {
  const index = await handbookIndex();
  const pipeline = createPipeline({ index, verifier });
  const client = createClient({ url: (await serve({ index })).url });
  const retrieve = (question) => [{ score: question.length }];
  const gate = await groundwire.calibrateGate({ retrieve, scores: 'similarity' });
  const calls = [
    [openIndex],
    [createVerifier],
    [createPipeline],
    [groundwire.auditVectors],
    [groundwire.createEmbedder],
    [groundwire.createHashingEmbedder],
    [groundwire.calibrateGate],
    [groundwire.evaluateGate],
    [groundwire.evaluateAnswers],
    [groundwire.createGenerator, 'echo'],
    [groundwire.fastMcd, []],
    [groundwire.loadGate, gate.toJSON()],
    [gate.check, QUESTION, []],
    [gate.isStale],
    [index.add, []],
    [index.remove, []],
    [index.sync, 'docs'],
    [index.repair, null],
    [index.search, QUESTION],
    [index.count],
    [index.calibrate],
    [index.audit],
    [verifier.calibrate, []],
    [pipeline.compare, QUESTION],
    [createClient],
    ...[verifier, client].flatMap((one) => [
      [one.verify, ROW],
      [one.verifyMany, [ROW]],
    ]),
    ...[pipeline, client].flatMap((one) => [
      [one.ask, QUESTION],
      [one.search, QUESTION],
      [(options) => first(one.stream(QUESTION, options))],
    ]),
    [verifyingMiddleware],
    [agentMiddleware],
    [withVerification, () => ''],
    [hitsFrom, {}],
    [createGatedRetriever],
    [toBeGroundedIn, LEAVE, LEAVE],
    [(options) => createRetriever(index, options).invoke(QUESTION)],
    [(options) => createSearchTool(client, options).execute({ question: QUESTION }, { messages: [] })],
  ];
  for (const [call, ...args] of calls) {
    expect(await failureOf(() => call(...args, { tenant: 'acme' }))).toMatch(/^INVALID_OPTION.*no option `tenant`/);
    for (const options of ['secret', null, [], AbortSignal.abort()]) {
      expect(await failureOf(() => call(...args, options))).toMatch(/^INVALID_OPTION(?!.*secret).*an object/);
    }
  }
});

test('the nearest key is named, or else all of them', async () => {
  const index = await handbookIndex();
  expect(await failureOf(() => createVerifier({ methd: 'lexical' }))).toContain('Did you mean `method`?');
  expect(await failureOf(() => index.search(QUESTION, { min_results: 1 }))).toContain('Did you mean `minResults`?');
  expect(await failureOf(() => openIndex({ limits: { maxFileByte: 1 } }))).toContain('Did you mean `maxFileBytes`?');
  expect(await failureOf(() => index.search(QUESTION, { collection: 'acme' }))).toContain('Its options are where, ');
  expect(await failureOf(() => index.search(QUESTION, { collection: undefined }))).toBe('no failure');
});

test('a mistaken argument is named, with what would do', async () => {
  const index = await handbookIndex();
  const pipeline = createPipeline({ index, verifier });
  const client = createClient({ url: (await serve({ index })).url });
  const generator = { id: 'own', generate: async () => LEAVE, stream: () => [LEAVE] };
  const own = createPipeline({ index, verifier, generator });
  for (const [call, message] of [
    [() => index.add([{ id: 'a', text: LEAVE, team: 'hr' }]), /"a", `team`.*in `metadata`/],
    [() => index.add([{ id: 'b', content: LEAVE }]), /"b", `text` is missing/],
    [() => index.sync('docs', { include: '*.md' }), /include must be a list/],
    [() => index.search(QUESTION, { guardSample: 'sample.jsonl' }), /guardSample must be a list/],
    [() => index.calibrate({ offTopic: 'questions.txt' }), /offTopic must be a list/],
    [() => createPipeline({ index, generator: 'echo' }), /generator must be.*createGenerator/],
    [() => createPipeline({ index, verifier: { method: 'lexical' } }), /verifier must be.*createVerifier/],
    [() => groundwire.createReranker({ model: 'a/b' }), /reranker must be a name/],
    [() => groundwire.applyRepair(null, [1]), /repair must be/],
    [() => own.ask(QUESTION, { gate: 'off' }), /`generate` must give \{ text: string \}, and gave a string/],
    [() => first(own.stream(QUESTION, { gate: 'off' })), /`stream` must give/],
    ...[pipeline, client].flatMap((one) => [
      [() => one.ask({ question: QUESTION }), /the field `text`/],
      [() => one.ask({ text: QUESTION, where: { team: 'it' } }), /`where` is an option/],
    ]),
    ...[verifier, client].flatMap((one) => [
      [() => one.verify({ ...ROW, context: { days: 28 } }), /JSON\.stringify/],
      [() => one.verify({ ...ROW, context: [{ days: 28 }] }), /JSON\.stringify/],
      [() => one.verifyMany([ROW, { context: LEAVE }]), /Row 2: `answer`/],
    ]),
  ]) {
    expect(await failureOf(call)).toMatch(message);
  }
});
