import { AIMessage } from '@langchain/core/messages';
import { fakeModel } from '@langchain/core/testing';
import { createAgent, tool, toolStrategy } from 'langchain';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import {
  failingAfter,
  heldVerifier,
  MADE_UP,
  MARK,
  MONTHLY,
  memoryLog,
  NOTICE,
  QUESTION,
  verifier,
} from '../../../test/support/adapters.ts';
import { verifyingMiddleware, withVerification } from './index.ts';

const mixed = `${MONTHLY} ${MADE_UP}`;
const input = { messages: [{ role: 'user', content: QUESTION }] };
const calling = (name, args = {}, content = '') => new AIMessage({ content, tool_calls: [{ id: name, name, args }] });
const found = () => ({ hasEvidence: true, evidence: [{ documentId: 'monthly', text: MONTHLY }] });

/** The model searches, and then gives the replies in turn. */
function agentOf(replies, options, { search = found, narration, ...rest } = {}) {
  const model = fakeModel().respond(calling('search', {}, narration));
  for (const reply of replies) model.respond(typeof reply === 'string' ? new AIMessage(reply) : reply);
  const middleware = verifyingMiddleware({ verifier, ...options });
  const tools = [tool(search, { name: 'search', description: 'Searches.', schema: z.object({}) })];
  return { agent: createAgent({ model, tools, middleware: [middleware], ...rest }), model, flush: middleware.flush };
}
const lastOf = async ({ agent }, config) => (await agent.invoke(input, config)).messages.at(-1);

test.each([
  ['flag', 'flagged', `${mixed} ${MARK}`],
  ['redact', 'redacted', MONTHLY],
  ['withhold', 'withheld', NOTICE],
  ['retry', 'answered', MONTHLY],
])('with %s, the state and the stream hold only checked text', async (onUngrounded, status, text) => {
  const log = memoryLog();
  const { agent } = agentOf([mixed, MONTHLY], { onUngrounded, log });
  const seen = { messages: [], values: [] };
  for await (const [mode, chunk] of await agent.stream(input, { streamMode: ['messages', 'values'] }))
    seen[mode].push(chunk);
  const streamed = seen.messages.flatMap(([message]) => (message.type === 'ai' ? message.text : []));
  const { messages } = seen.values.at(-1);
  expect([streamed.join(''), messages.at(-1).text, messages.length]).toEqual([text, text, 4]);
  expect(messages.at(-1).response_metadata.groundwire.status).toBe(status);
  expect(JSON.stringify(seen).includes(MADE_UP)).toBe(onUngrounded === 'flag');
  expect(log.rows).toMatchObject([{ status, context: [{ id: 'monthly' }], gate: { hasEvidence: true } }]);
});

test('a claim before a tool call is dropped, and the call and other blocks stay', async () => {
  const thought = { type: 'reasoning', reasoning: 'Hm.' };
  const answer = new AIMessage({
    content: [thought, ...[MONTHLY, ` ${MADE_UP}`].map((text) => ({ type: 'text', text }))],
  });
  const { messages } = await agentOf([answer], { onUngrounded: 'redact' }, { narration: MADE_UP }).agent.invoke(input);
  expect(messages[1]).toMatchObject({ content: '', tool_calls: [{ name: 'search' }] });
  expect(messages[3].content).toEqual([thought, { type: 'text', text: MONTHLY }]);
});

test("a tool's error is no evidence, and the runtime can bring some", async () => {
  const failing = { search: () => Promise.reject(new Error(MONTHLY)) };
  expect((await lastOf(agentOf([MONTHLY], {}, failing))).text).toBe(`${MONTHLY} ${MARK}`);
  const own = agentOf([MONTHLY], { context: ({ runtime }) => runtime.context.passages }, failing);
  expect((await lastOf(own, { context: { passages: [MONTHLY] } })).text).toBe(MONTHLY);
});

test('a check that fails fails the run', async () => {
  await expect(lastOf(agentOf([MONTHLY], { verifier: failingAfter(0) }))).rejects.toThrow('out of memory');
});

test('withVerification points an agent to the middleware', () => {
  expect(() => withVerification(agentOf([]).agent, { verifier })).toThrow('give an agent `verifyingMiddleware`');
});

test('observed, the run ends before its check', async () => {
  const [held, onVerdict] = [heldVerifier(), vi.fn()];
  const watched = agentOf([mixed], { onUngrounded: 'observe', verifier: held, onVerdict });
  expect((await lastOf(watched)).text).toBe(mixed);
  held.release();
  await watched.flush();
  expect(onVerdict.mock.calls).toMatchObject([[{ status: 'flagged', question: QUESTION, answer: mixed }]]);
});

test('a structured response is redacted in the messages too, and is no evidence for the next', async () => {
  const responseFormat = toolStrategy(z.object({ answer: z.string(), fee: z.number() }).meta({ title: 'Reply' }));
  const reply = () => calling('Reply', { answer: mixed, fee: 12 });
  const redacted = await agentOf([reply()], { onUngrounded: 'redact' }, { responseFormat }).agent.invoke(input);
  expect(redacted.structuredResponse).toEqual({ answer: MONTHLY, fee: 12 });
  expect(JSON.stringify(redacted)).not.toContain(MADE_UP);

  const { agent } = agentOf([reply(), reply()], {}, { responseFormat });
  const first = await agent.invoke(input);
  const second = await agent.invoke({ messages: [...first.messages, ...input.messages] });
  expect(second.structuredResponse.answer).toBe(mixed);
  expect(second.messages.at(-1).response_metadata.groundwire).toMatchObject({ fields: [{ status: 'flagged' }] });
});
