import { context, SpanStatusCode, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { InMemoryLogRecordExporter, LoggerProvider, SimpleLogRecordProcessor } from '@opentelemetry/sdk-logs';
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { generateText, simulateReadableStream, streamText, wrapLanguageModel } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { beforeEach, expect, test } from 'vitest';
import {
  failingAfter,
  MADE_UP,
  MONTHLY,
  OFF_TOPIC,
  planIndex,
  QUESTION,
  verifier,
} from '../../../test/support/adapters.ts';
import { verifyingMiddleware } from '../../integrations/ai-sdk/index.ts';
import { createPipeline } from '../ask.ts';
import { calibrateGate, loadGate } from '../create-gate.ts';
import { createVerifier } from '../create-verifier.ts';

const [spans, records] = [new InMemorySpanExporter(), new InMemoryLogRecordExporter()];
trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(spans)] }));
context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
const logs = new LoggerProvider({ processors: [new SimpleLogRecordProcessor({ exporter: records })] });
beforeEach(() => {
  spans.reset();
  records.reset();
});

const mixed = `${MONTHLY} ${MADE_UP} ${MONTHLY}`;
const named = (name) => spans.getFinishedSpans().filter((span) => span.name === name);
const events = () => spans.getFinishedSpans().flatMap((span) => span.events);
const recorded = () =>
  JSON.stringify(spans.getFinishedSpans().map((span) => [span.attributes, span.events, span.status]));

test('a streamed answer gets three spans under the active one, and one event with no text', async () => {
  const generator = { id: 'planted', generate() {}, stream: () => [...mixed].map((text) => ({ text })) };
  const pipeline = createPipeline({ index: await planIndex(), generator, verifier });
  const { spanId } = await trace.getTracer('test').startActiveSpan('request', async (span) => {
    for await (const _ of pipeline.stream(QUESTION, { onUngrounded: 'redact' }));
    return span.spanContext();
  });
  expect(spans.getFinishedSpans()).toMatchObject(
    [
      { name: 'groundwire.search', attributes: { 'gen_ai.operation.name': 'retrieval' } },
      { name: 'groundwire.gate', attributes: { 'groundwire.has_evidence': true } },
      { name: 'groundwire.verify', attributes: { 'groundwire.status': 'redacted', 'groundwire.claims_unbacked': 1 } },
    ].map((span) => ({ ...span, parentSpanContext: { spanId } })),
  );
  expect(events().map(({ name, attributes }) => [name, attributes])).toEqual([
    [
      'gen_ai.evaluation.result',
      {
        'gen_ai.evaluation.name': 'groundedness',
        'gen_ai.evaluation.score.label': 'ungrounded',
        'gen_ai.evaluation.score.value': 1 - named('groundwire.verify')[0].attributes['groundwire.risk'],
      },
    ],
  ]);
  expect(recorded()).not.toMatch(/fee|cars|monthly/);
});

test('an index and a gate are traced on their own', async () => {
  await (await planIndex()).search(OFF_TOPIC);
  const retrieve = (question) => [{ score: question.length }];
  const gate = await calibrateGate({ retrieve, scores: 'similarity' });
  await loadGate(gate.toJSON()).check(QUESTION, [{ score: 5000 }]);
  await expect(gate.check(' ', [])).rejects.toThrow('blank');
  expect(named('groundwire.search')).toHaveLength(1);
  expect(named('groundwire.gate')).toMatchObject([
    { attributes: { 'groundwire.has_evidence': false, 'groundwire.refusal': 'noise' } },
    { attributes: { 'groundwire.has_evidence': true } },
    { attributes: { 'error.type': 'INVALID_INPUT' }, status: { code: SpanStatusCode.ERROR } },
  ]);
});

test('a verifier on its own records each verdict, with text when that is asked for', async () => {
  const talking = createVerifier({ method: 'lexical', telemetry: { recordText: true } });
  await talking.verifyMany([MADE_UP, ''].map((answer) => ({ question: QUESTION, answer, context: MONTHLY })));
  const [flagged, empty] = events().map(({ attributes }) => attributes);
  expect(flagged['gen_ai.evaluation.explanation']).toContain(MADE_UP);
  expect(empty).toEqual({ 'gen_ai.evaluation.name': 'groundedness', 'gen_ai.evaluation.score.label': 'no-claims' });
  expect(named('groundwire.verify')[0].attributes['groundwire.question']).toBe(QUESTION);
  expect(() => createVerifier({ telemetry: { recordText: 'no' } })).toThrow('recordText must be');
});

function watched(options) {
  const end = { usage: { inputTokens: {}, outputTokens: {} }, finishReason: { unified: 'stop' } };
  const chunks = [
    { type: 'response-metadata', id: 'reply-1' },
    { type: 'text-start', id: '1' },
    { type: 'text-delta', id: '1', delta: mixed },
    { type: 'text-end', id: '1' },
    { type: 'finish', ...end },
  ];
  const model = new MockLanguageModelV3({
    doGenerate: { ...end, content: [{ type: 'text', text: mixed }], response: { id: 'reply-1' }, warnings: [] },
    doStream: async () => ({ stream: simulateReadableStream({ chunks }) }),
  });
  const telemetry = { logger: logs.getLogger('test') };
  const middleware = verifyingMiddleware({ verifier, context: () => MONTHLY, telemetry, ...options });
  const call = { model: wrapLanguageModel({ model, middleware }), prompt: QUESTION };
  return { call: { ...call, experimental_telemetry: { isEnabled: true } }, flush: middleware.flush };
}

test.each([
  ['observe', generateText, 'ai.generateText.doGenerate'],
  ['observe', streamText, 'ai.streamText.doStream'],
  ['flag', streamText, 'ai.streamText.doStream'],
])("with %s, the log record belongs to the LLM's span and response (%#)", async (onUngrounded, run, parent) => {
  const { call, flush } = watched({ onUngrounded });
  await (await run(call)).text;
  await flush();
  await logs.forceFlush();
  const { spanId } = named(parent)[0].spanContext();
  expect(named('groundwire.verify')).toMatchObject([{ parentSpanContext: { spanId } }]);
  const attributes = { 'gen_ai.evaluation.score.label': 'ungrounded', 'gen_ai.response.id': 'reply-1' };
  expect(records.getFinishedLogRecords()).toMatchObject([
    { eventName: 'gen_ai.evaluation.result', attributes, spanContext: { spanId } },
  ]);
});

test('a check that is shed or fails is an error, with no score', async () => {
  const { call, flush } = watched({ onUngrounded: 'observe', verifier: failingAfter(0), maxQueue: 1, onError() {} });
  await Promise.all([generateText(call), generateText(call)]);
  await flush();
  expect(events().map(({ attributes }) => attributes['error.type'])).toEqual(['LIMIT_EXCEEDED', 'Error']);
  expect(named('groundwire.verify').map(({ status }) => status.code)).toEqual(Array(2).fill(SpanStatusCode.ERROR));
  expect(recorded()).not.toMatch(/score|out of memory/);
});
