import { Document } from '@langchain/core/documents';
import { AIMessage, HumanMessage, SystemMessage } from '@langchain/core/messages';
import { ChatPromptTemplate } from '@langchain/core/prompts';
import { RunnablePassthrough } from '@langchain/core/runnables';
import { FakeListChatModel, FakeVectorStore } from '@langchain/core/utils/testing';
import { describe, expect, test, vi } from 'vitest';
import {
  ANNUAL,
  DOCUMENTS,
  failingAfter,
  MADE_UP,
  MARK,
  MONTHLY,
  memoryLog,
  NOTICE,
  OFF_TOPIC,
  planIndex,
  QUESTION,
  verifier,
} from '../../../test/support/adapters.ts';
import { createHashingEmbedder } from '../../models/hashing-embedder.ts';
import { createPipeline } from '../../pipeline/ask.ts';
import { calibrateGate } from '../../pipeline/create-gate.ts';
import { createGatedRetriever, createRetriever, hitsFrom, withVerification } from './index.ts';

const earlier = [new SystemMessage('Be brief.'), new HumanMessage(QUESTION), new AIMessage(MONTHLY)];

async function storeRetriever(options) {
  const embedder = createHashingEmbedder();
  const embedDocuments = async (texts) => (await embedder.embed(texts, { kind: 'passage' })).map((row) => [...row]);
  const store = new FakeVectorStore({ embedDocuments, embedQuery: async (text) => (await embedDocuments([text]))[0] });
  await store.addDocuments(DOCUMENTS.map(({ text, metadata }) => new Document({ pageContent: text, metadata })));
  const retrieve = hitsFrom(store, options);
  const gate = await calibrateGate({ retrieve, scores: 'similarity', reranker: false });
  return createGatedRetriever({ retrieve, gate });
}

describe.each([
  ['an index', async () => createRetriever(await planIndex())],
  ['a pipeline', async () => createRetriever(createPipeline({ index: await planIndex(), verifier }))],
  ['a vector store', storeRetriever],
])('a retriever over %s', (_, create) => {
  test('finds evidence, and gives nothing for an off-topic question or thanks', async () => {
    const [found, ...refused] = await (await create()).batch([QUESTION, OFF_TOPIC, 'Thanks!']);
    expect(found[0]).toMatchObject({ pageContent: MONTHLY, metadata: { plan: 'monthly' } });
    expect(refused).toEqual([[], []]);
  });

  test('reads a follow-up with the earlier question, which carries no new subject through the gate', async () => {
    const retriever = await create();
    const ask = (question) => retriever.invoke({ question, messages: earlier });
    expect((await ask('And for annual plans?'))[0].pageContent).toBe(ANNUAL);
    expect((await ask('How much is it?'))[0].pageContent).toBe(MONTHLY);
    expect(await ask('What about volcanoes?')).toEqual([]);
  });

  test("calls LangChain's callbacks, and takes its signal", async () => {
    const retriever = await create();
    const handleRetrieverEnd = vi.fn();
    const found = await retriever.invoke(QUESTION, { callbacks: [{ handleRetrieverEnd, awaitHandlers: true }] });
    expect(handleRetrieverEnd.mock.calls.map(([documents]) => documents)).toEqual([found]);
    await expect(retriever.invoke(QUESTION, { signal: AbortSignal.abort(new Error('stop')) })).rejects.toThrow('stop');
  });
});

test('the retrievers keep to their filters', async () => {
  const overIndex = createRetriever(await planIndex(), { where: { plan: 'annual' } });
  const overStore = await storeRetriever({ filter: ({ metadata }) => metadata.plan === 'annual' });
  expect(await overIndex.invoke(QUESTION)).toMatchObject([{ metadata: { source: 'annual', start: 0 } }]);
  expect(await overStore.invoke(QUESTION)).toMatchObject([{ pageContent: ANNUAL }]);
});

describe('withVerification', () => {
  const prompt = ChatPromptTemplate.fromTemplate('{context}\n{question}');
  const saying = (answer, options) =>
    withVerification(prompt.pipe(new FakeListChatModel({ responses: [answer] })), { verifier, ...options });
  const input = { question: QUESTION, context: [new Document({ id: 'fees', pageContent: `${MONTHLY} ${ANNUAL}` })] };
  const mixed = `${MONTHLY} ${MADE_UP} ${ANNUAL}`;

  test.each([
    ['flag', 'flagged', `${MONTHLY} ${MADE_UP} ${MARK} ${ANNUAL}`, mixed],
    ['redact', 'redacted', `${MONTHLY} ${ANNUAL}`, `${MONTHLY} ${ANNUAL}`],
    ['withhold', 'withheld', NOTICE, null],
  ])('%s', async (onUngrounded, status, text, answer) => {
    const onVerdict = vi.fn();
    const output = await saying(mixed, { onUngrounded, onVerdict }).invoke(input);
    expect(output).toMatchObject({ status, text, answer });
    expect(JSON.stringify(output).includes(MADE_UP)).toBe(onUngrounded === 'flag');
    expect(onVerdict.mock.calls).toMatchObject([[{ status, draft: { answer: mixed } }]]);
  });

  test('streams checked sentences behind a retriever, and then the result', async () => {
    const chain = RunnablePassthrough.assign({ context: createRetriever(await planIndex()) }).pipe(saying(mixed));
    const chunks = [];
    for await (const chunk of await chain.stream({ question: QUESTION })) chunks.push(chunk);
    expect(chunks.map(({ text }) => text)).toEqual([MONTHLY, ` ${MADE_UP} ${MARK}`, ` ${ANNUAL}`, '']);
    expect(chunks.at(-1).verification.claims[0].evidence[0].id).toBe('monthly');
  });

  test('with no evidence, the LLM is not called', async () => {
    const chain = vi.fn(() => MADE_UP);
    const verified = withVerification(chain, { verifier, notice: 'No idea.' });
    const output = await verified.invoke({ question: OFF_TOPIC, context: [] });
    expect(output).toEqual({ status: 'no-evidence', text: 'No idea.', answer: null, verification: null });
    expect(chain).not.toHaveBeenCalled();
  });

  test('observed, the chain runs even with no evidence, and its chunks are untouched', async () => {
    const log = memoryLog();
    const verified = saying(MONTHLY, { onUngrounded: 'observe', log });
    const [context, chunks] = [[], []];
    for await (const chunk of await verified.stream({ question: QUESTION, context })) chunks.push(chunk);
    expect(chunks.pop()).toEqual({ text: '', status: 'unverified', answer: MONTHLY, verification: null });
    expect([chunks.map(({ text }) => text), log.rows]).toEqual([[...MONTHLY], []]);
    context.push(MONTHLY);
    await verified.flush();
    expect(log.rows).toMatchObject([{ status: 'flagged', answer: MONTHLY, gate: { hasEvidence: false } }]);
  });

  test('observed, a context that the check can not read fails no call', async () => {
    const onError = vi.fn();
    const verified = saying(MONTHLY, { onUngrounded: 'observe', onError });
    expect((await verified.invoke({ question: QUESTION, context: [{ text: 12 }] })).text).toBe(MONTHLY);
    await verified.flush();
    expect(onError.mock.calls).toMatchObject([[{ code: 'INVALID_INPUT' }]]);
  });

  test('earlier assistant text is no evidence', async () => {
    const output = await saying(MADE_UP).invoke({
      ...input,
      messages: [
        ['human', 'Any perks?'],
        ['ai', MADE_UP],
      ],
    });
    expect(output.status).toBe('flagged');
  });

  test('thanks gets a reply and no notice', async () => {
    const verified = saying("You're welcome!", { onUngrounded: 'withhold' });
    const output = await verified.invoke({ question: 'Thanks', messages: earlier, context: [] });
    expect(output).toMatchObject({ status: 'small-talk', text: "You're welcome!" });
  });

  test('a check that fails fails the call, or with onError is shown as unchecked', async () => {
    await expect(saying(mixed, { verifier: failingAfter(1) }).invoke(input)).rejects.toThrow('out of memory');
    expect(await saying(mixed, { verifier: failingAfter(1), onError() {} }).invoke(input)).toMatchObject({
      status: 'unverified',
      text: `${mixed}\n\n[not checked against the sources]`,
      verification: null,
    });
  });

  test('names what is wrong with its options and input', async () => {
    expect(() => withVerification(prompt, {})).toThrow('verifier must be');
    expect(() => saying(MONTHLY, { onUngrounded: 'retry' })).toThrow('flag, redact, withhold');
    await expect(saying(MONTHLY).invoke({ question: QUESTION })).rejects.toThrow('`context` must be');
    await expect(saying(MONTHLY).invoke({ input: QUESTION, context: MONTHLY })).rejects.toThrow('`question` must be');
    await expect(withVerification(() => ({}), { verifier }).invoke(input)).rejects.toThrow("chain's output");
  });
});
