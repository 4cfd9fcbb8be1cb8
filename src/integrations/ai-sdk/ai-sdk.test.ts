import {
  generateText,
  jsonSchema,
  Output,
  simulateReadableStream,
  stepCountIs,
  streamText,
  wrapLanguageModel,
} from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { describe, expect, test, vi } from 'vitest';
import {
  ANNUAL,
  failingAfter,
  heldVerifier,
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
import { createSearchTool, verifyingMiddleware } from './index.ts';

const usage = { inputTokens: { total: 10 }, outputTokens: { total: 5 } };
const mixed = `${MONTHLY} ${MADE_UP} ${ANNUAL}`;
const context = () => [MONTHLY, ANNUAL];
const searchFor = (question) => ({
  type: 'tool-call',
  toolCallId: '1',
  toolName: 'search',
  input: JSON.stringify({ question }),
});

/** Each reply is a part, or a list of them. A string is a block of text, which streams in small pieces. */
function modelOf(...replies) {
  function next() {
    const content = [replies.shift()].flat().map((part) => (part.type ? part : { type: 'text', text: part }));
    const unified = content.some(({ type, providerExecuted }) => type === 'tool-call' && !providerExecuted);
    return { content, usage, finishReason: { unified: unified ? 'tool-calls' : 'stop' }, warnings: [] };
  }
  const streamed = ({ type, text, ...rest }, id) =>
    type === 'text'
      ? [
          { type: 'text-start', id: `${id}` },
          ...text.match(/.{1,7}/gs).map((delta) => ({ type: 'text-delta', id: `${id}`, delta })),
          { type: 'text-end', id: `${id}` },
        ]
      : { type, ...rest };
  return new MockLanguageModelV3({
    doGenerate: async () => next(),
    async doStream() {
      const { content, finishReason } = next();
      const chunks = [...content.flatMap(streamed), { type: 'finish', usage, finishReason }];
      return { stream: simulateReadableStream({ chunks, initialDelayInMs: null, chunkDelayInMs: null }) };
    },
  });
}

const wrapped = (model, options) =>
  wrapLanguageModel({ model, middleware: verifyingMiddleware({ verifier, ...options }) });

async function throughGenerate(call) {
  const { steps, providerMetadata, totalUsage } = await generateText(call);
  return { text: steps.map(({ text }) => text).join(''), steps, totalUsage, ...providerMetadata?.groundwire };
}

async function throughStream(call) {
  const result = streamText({ ...call, onError() {} });
  let text = '';
  for await (const part of result.fullStream) {
    if (part.type === 'error') throw part.error;
    if (part.type === 'text-delta') text += part.text;
  }
  const [steps, totalUsage, metadata] = await Promise.all([result.steps, result.totalUsage, result.providerMetadata]);
  return { text, steps, totalUsage, ...metadata?.groundwire };
}

describe.each([
  ['generateText', throughGenerate],
  ['streamText', throughStream],
])('%s', (_, through) => {
  const run = (model, options, call) =>
    through({
      model: wrapped(model, options),
      stopWhen: stepCountIs(3),
      ...(call?.messages ? {} : { prompt: QUESTION }),
      ...call,
    });
  const toolGiving = (execute) => ({ tools: { search: { inputSchema: jsonSchema({}), execute } } });

  test.each([
    ['flag', 'flagged', `${MONTHLY} ${MADE_UP} ${MARK} ${ANNUAL}`],
    ['redact', 'redacted', `${MONTHLY} ${ANNUAL}`],
    ['withhold', 'withheld', NOTICE],
  ])('%s', async (onUngrounded, status, text) => {
    const onVerdict = vi.fn();
    const result = await run(modelOf(mixed), { context, onUngrounded, onVerdict });
    expect(result).toMatchObject({ status, text });
    expect(JSON.stringify(result).includes(MADE_UP)).toBe(onUngrounded === 'flag');
    expect(onVerdict.mock.calls).toMatchObject([[{ status, draft: { answer: mixed } }]]);
  });

  test('retry tells the model once what was unbacked, and counts both calls', async () => {
    const model = modelOf(mixed, MONTHLY);
    const result = await run(model, { context, onUngrounded: 'retry' });
    expect(result).toMatchObject({ status: 'answered', text: MONTHLY, totalUsage: { outputTokens: 10 } });
    const [{ text: feedback }] = model.doGenerateCalls.at(-1).prompt.at(-1).content;
    expect([feedback.includes(MADE_UP), feedback.includes(MONTHLY)]).toEqual([true, false]);
    const stubborn = await run(modelOf(mixed, MADE_UP), { context, onUngrounded: 'retry' });
    expect(stubborn).toMatchObject({ status: 'flagged', text: `${MADE_UP} ${MARK}` });
  });

  test.each(['flag', 'withhold', 'retry'])('with %s, a step that calls a tool passes through', async (onUngrounded) => {
    const tools = { search: createSearchTool(await planIndex()) };
    for (const narration of [[], ['Let me look that up. ']]) {
      const onVerdict = vi.fn();
      const model = modelOf([...narration, searchFor(QUESTION)], MONTHLY);
      const result = await run(model, { onUngrounded, onVerdict }, { tools });
      expect(result).toMatchObject({ status: 'answered', text: narration.join('') + MONTHLY });
      expect(result.verification.claims[0].evidence[0].id).toBe('monthly');
      expect(onVerdict).toHaveBeenCalledOnce();
    }
  });

  test('a claim made before a tool call is withheld with no notice', async () => {
    const model = modelOf([MADE_UP, searchFor(QUESTION)], MONTHLY);
    const tools = toolGiving(() => MONTHLY);
    expect((await run(model, { onUngrounded: 'withhold' }, tools)).text).toBe(MONTHLY);
  });

  test('when the gate refuses, an answer from memory is withheld and a refusal is kept', async () => {
    const call = { prompt: OFF_TOPIC, tools: { search: createSearchTool(await planIndex()) } };
    const saying = (answer) => run(modelOf(searchFor(OFF_TOPIC), answer), { onUngrounded: 'withhold' }, call);
    const result = await saying('Rembrandt painted the Night Watch.');
    expect(result).toMatchObject({ status: 'withheld', text: NOTICE });
    expect(result.steps[0].toolResults[0].output).toMatchObject({ hasEvidence: false, evidence: [] });
    expect(await saying("I don't know.")).toMatchObject({ status: 'declined', text: "I don't know." });
  });

  const nearMiss = { hasEvidence: false, evidence: [], nearestMisses: [{ text: MONTHLY }] };
  test.each([
    ['text', () => MONTHLY, 'answered'],
    ['JSON', () => ({ name: 'monthly plans', cancellationFee: '12 euros' }), 'answered'],
    ['an error', () => Promise.reject(new Error(MONTHLY)), 'flagged'],
    ['a near miss', () => nearMiss, 'flagged'],
    ['a near miss, as text', () => JSON.stringify(nearMiss), 'flagged'],
  ])('an answer that repeats what a tool gave as %s', async (_, execute, status) => {
    expect((await run(modelOf(searchFor(QUESTION), MONTHLY), {}, toolGiving(execute))).status).toBe(status);
  });

  test("the provider's own tools give evidence, and a sentence broken by a citation is read whole", async () => {
    const model = modelOf([
      { ...searchFor(QUESTION), providerExecuted: true, dynamic: true },
      { type: 'tool-result', toolCallId: '1', toolName: 'search', result: MONTHLY, dynamic: true },
      MONTHLY.slice(0, 30),
      { type: 'source', sourceType: 'url', id: 's', url: 'https://example.com' },
      MONTHLY.slice(30),
    ]);
    const result = await run(model, {});
    expect(result).toMatchObject({
      status: 'answered',
      text: MONTHLY,
      steps: [{ sources: [{ id: 's' }, { id: 'search' }] }],
    });
  });

  const after = (question) => ({
    messages: [
      { role: 'user', content: QUESTION },
      { role: 'assistant', content: MADE_UP },
      { role: 'user', content: question },
    ],
  });

  test('the context callback gets the conversation, whose assistant text is no evidence', async () => {
    const given = vi.fn(({ toolResults }) => toolResults);
    expect((await run(modelOf(MADE_UP), { context: given }, after('Are you sure?'))).status).toBe('flagged');
    expect(given.mock.calls).toMatchObject([[{ question: 'Are you sure?', messages: after('').messages.slice(0, 2) }]]);
  });

  test.each([
    ["You're welcome! Have a great day.", "You're welcome! Have a great day."],
    [`No problem. ${MADE_UP}`, "You're welcome."],
  ])('thanks, answered with %j, gets no notice and no made-up fact', async (reply, text) => {
    const result = await run(modelOf(reply), { onUngrounded: 'withhold' }, after('Thanks!'));
    expect(result).toMatchObject({ status: 'small-talk', text });
  });

  test('an "OK" that leads to a search gets a checked answer', async () => {
    const call = { ...after('OK'), ...toolGiving(() => MONTHLY) };
    expect((await run(modelOf(searchFor(QUESTION), mixed), {}, call)).status).toBe('flagged');
  });

  test('a check that fails never passes as checked', async () => {
    const failing = { context, verifier: failingAfter(0) };
    await expect(run(modelOf(mixed), failing)).rejects.toThrow('out of memory');
    const onError = vi.fn();
    const unverified = { status: 'unverified', verification: null };
    const text = `${mixed}\n\n[not checked against the sources]`;
    expect(await run(modelOf(mixed), { ...failing, onError })).toMatchObject({ ...unverified, text });
    const noContext = { context: () => Promise.reject(new Error('offline')), onUngrounded: 'redact', onError };
    expect(await run(modelOf(mixed), noContext)).toMatchObject({ ...unverified, text: NOTICE });
    expect(onError.mock.calls.map(([{ message }]) => message)).toEqual(['out of memory', 'offline']);
  });

  test('the mark can be chosen', async () => {
    expect((await run(modelOf(MADE_UP), { context, mark: '($&?)' })).text).toBe(`${MADE_UP} ($&?)`);
    expect(await run(modelOf(mixed), { context, mark: '' })).toMatchObject({ status: 'flagged', text: mixed });
  });

  describe('observed', () => {
    async function observed(model, options, call) {
      const log = memoryLog();
      const middleware = verifyingMiddleware({ verifier, onUngrounded: 'observe', log, ...options });
      const watched = wrapLanguageModel({ model, middleware });
      const result = await through({ model: watched, stopWhen: stepCountIs(3), prompt: QUESTION, ...call });
      return { result, rows: log.rows, flush: middleware.flush };
    }

    test('the answer is untouched, and waits for neither its context nor its check', async () => {
      const [held, given, controller] = [heldVerifier(), vi.fn(context), new AbortController()];
      const options = { context: given, verifier: held };
      const { result, rows, flush } = await observed(modelOf(` ${mixed}\n`), options, {
        abortSignal: controller.signal,
      });
      expect([result.text, result.status, given.mock.calls]).toEqual([` ${mixed}\n`, undefined, []]);
      controller.abort();
      held.release();
      expect(await flush()).toEqual({ checked: 1, failed: 0, shed: 0 });
      expect(rows).toMatchObject([{ status: 'flagged', question: QUESTION, answer: result.text, context: context() }]);
    });

    test("an agent's answer gets one row, with what the gate decided", async () => {
      const call = { prompt: OFF_TOPIC, tools: { search: createSearchTool(await planIndex()) } };
      const { rows, flush } = await observed(
        modelOf(['Let me look that up.', searchFor(OFF_TOPIC)], MADE_UP),
        {},
        call,
      );
      await flush();
      expect(rows).toMatchObject([{ status: 'flagged', answer: MADE_UP, context: [], gate: { hasEvidence: false } }]);
    });

    test('a made-up reply to thanks is reported as the reader saw it', async () => {
      const { rows, flush } = await observed(modelOf(MADE_UP), {}, { prompt: 'Thanks!' });
      await flush();
      expect(rows).toMatchObject([{ status: 'flagged', answer: MADE_UP }]);
    });

    test.each([{ verifier: failingAfter(0) }, { context: () => Promise.reject(new Error('offline')) }])(
      'a failure goes to onError alone',
      async (options) => {
        const onError = vi.fn();
        const { result, rows, flush } = await observed(modelOf(mixed), { ...options, onError });
        expect([result.text, await flush()]).toEqual([mixed, { checked: 0, failed: 1, shed: 0 }]);
        expect(rows).toMatchObject([{ status: 'unverified', answer: mixed, verification: null }]);
        expect(onError).toHaveBeenCalledOnce();
      },
    );
  });

  test('each document that a shown claim rests on is a source, once', async () => {
    const url = 'https://example.com/annual';
    const cited = () => [{ id: 'fees.md', text: MONTHLY }, { id: url, text: ANNUAL }, 'Managers get 2 company cars.'];
    const sourcesOf = async (options) =>
      (await run(modelOf(`${mixed} ${MONTHLY}`), { context: cited, ...options })).steps[0].sources;
    const citations = Array(2).fill({ claim: MONTHLY, evidence: MONTHLY });
    expect(await sourcesOf({})).toMatchObject([
      { sourceType: 'document', id: 'fees.md', title: 'fees.md', providerMetadata: { groundwire: { citations } } },
      { sourceType: 'url', url },
    ]);
    for (const options of [{ sources: false }, { onUngrounded: 'withhold' }, { onUngrounded: 'observe' }])
      expect(await sourcesOf(options)).toEqual([]);
  });

  describe('structured output', () => {
    const data = {
      answer: mixed,
      fees: [{ amount: '12 euros' }, { amount: '45 euros' }],
      mood: 'cheerful',
      count: 2,
      note: '',
    };
    const schema = jsonSchema({ type: 'object', properties: { mood: { enum: ['cheerful', 'grim'] } } });
    const structured = (options, ...replies) =>
      run(
        modelOf(...replies.map((reply) => JSON.stringify(reply, null, 1))),
        { context, ...options },
        { output: Output.object({ schema }) },
      );

    test('is left as it is by flag, which lists its strings but not its choices', async () => {
      const given = vi.fn(context);
      const { text, status, fields } = await structured({ context: given }, data);
      expect([text, status, given.mock.calls.length]).toEqual([JSON.stringify(data, null, 1), 'flagged', 1]);
      expect(fields.map(({ path, status }) => [path.join('.'), status])).toEqual([
        ['answer', 'flagged'],
        ['fees.0.amount', 'answered'],
        ['fees.1.amount', 'flagged'],
      ]);
    });

    test.each([
      ['redact', `${MONTHLY} ${ANNUAL}`],
      ['withhold', NOTICE],
    ])('keeps its shape under %s', async (onUngrounded, answer) => {
      const result = await structured({ onUngrounded }, data);
      expect(JSON.parse(result.text)).toEqual({ ...data, answer, fees: [data.fees[0], { amount: NOTICE }] });
      expect(JSON.stringify(result)).not.toMatch(/cars|45 euros/);
    });

    test('is asked for again once, and only the second is reported', async () => {
      const onVerdict = vi.fn();
      const result = await structured({ onUngrounded: 'retry', onVerdict }, data, { answer: MADE_UP });
      expect(result).toMatchObject({ status: 'flagged', answer: MADE_UP, totalUsage: { outputTokens: 10 } });
      expect(onVerdict).toHaveBeenCalledOnce();
    });

    test('has only the named fields checked, and with none of them is unverified', async () => {
      const checked = (fields) => structured({ fields }, data);
      expect((await checked(['fees'])).fields).toHaveLength(2);
      expect((await checked(['mood', 'fees.amount'])).fields).toHaveLength(3);
      expect(await checked(['fee'])).toMatchObject({ status: 'unverified', fields: [] });
    });

    test('whose check fails is unverified, and stays JSON', async () => {
      const result = await structured({ verifier: failingAfter(0), onError() {} }, data);
      expect([result.status, JSON.parse(result.text)]).toEqual(['unverified', data]);
    });
  });
});

describe('a stream', () => {
  function live(options) {
    const [start, cancel] = [vi.fn(), vi.fn()];
    const stream = new ReadableStream({ start, cancel });
    const [controller] = start.mock.calls[0];
    const model = wrapped(new MockLanguageModelV3({ doStream: { stream } }), { context, ...options });
    const sentences = streamText({ model, prompt: QUESTION, onError() {} }).textStream.getReader();
    controller.enqueue({ type: 'text-start', id: '1' });
    controller.enqueue({ type: 'text-delta', id: '1', delta: `${MONTHLY} ${MADE_UP} The fee ` });
    return { controller, cancel, next: async () => (await sentences.read()).value };
  }

  test("releases each sentence before the model has finished, and the model's failure isn't the check's", async () => {
    const onError = vi.fn();
    const { controller, next } = live({ onError });
    expect([await next(), await next()]).toEqual([MONTHLY, ` ${MADE_UP} ${MARK}`]);
    controller.error(new Error('connection reset'));
    await expect(next()).rejects.toThrow('connection reset');
    expect(onError).not.toHaveBeenCalled();
  });

  test('that is observed passes each chunk on at once', async () => {
    expect(await live({ onUngrounded: 'observe' }).next()).toBe(`${MONTHLY} ${MADE_UP} The fee `);
  });

  test('stops the model when the check fails', async () => {
    const { cancel, next } = live({ verifier: failingAfter(0) });
    await expect(next()).rejects.toThrow('out of memory');
    expect(cancel).toHaveBeenCalledOnce();
  });

  test('keeps the sentences that were checked before a failure, and redacts the rest', async () => {
    const model = wrapped(modelOf(mixed), { context, verifier: failingAfter(1), onUngrounded: 'redact', onError() {} });
    expect(await throughStream({ model, prompt: QUESTION })).toMatchObject({ status: 'unverified', text: MONTHLY });
  });
});

test('the model chooses only the question of a search', async () => {
  const tools = { search: createSearchTool(await planIndex(), { where: { plan: 'annual' } }) };
  const calling = async (input) => {
    const model = modelOf({ ...searchFor(''), input: JSON.stringify(input) });
    return { model, content: (await generateText({ model, tools, prompt: QUESTION })).content };
  };
  const { model, content } = await calling({ question: QUESTION, where: {}, gate: 'off' });
  expect(model.doGenerateCalls[0].tools[0].inputSchema.required).toEqual(['question']);
  expect(content[1].output.evidence).toMatchObject([{ documentId: 'annual', text: ANNUAL }]);
  expect((await calling({ question: ' ' })).content[1].type).toBe('tool-error');
});

test('the search tool passes on a warning that says how to ask', async () => {
  const { execute } = createSearchTool(await planIndex());
  expect((await execute({ question: 'Summarize this' }, { messages: [] })).warnings).toContainEqual(
    expect.stringMatching(/Name one/),
  );
  expect(await execute({ question: QUESTION }, { messages: [] })).not.toHaveProperty('warnings');
});

test('names what is wrong with its options', () => {
  expect(() => verifyingMiddleware({})).toThrow('verifier must be');
  expect(() => verifyingMiddleware({ verifier, context: [MONTHLY] })).toThrow('context must be a function');
  expect(() => verifyingMiddleware({ verifier, fields: 'answer' })).toThrow('fields must be a list');
  expect(() => createSearchTool(Promise.resolve())).toThrow('awaited');
});
