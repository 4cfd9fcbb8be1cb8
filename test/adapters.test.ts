import { join } from 'node:path';
import { generateText, stepCountIs, wrapLanguageModel } from 'ai';
import { createSearchTool, verifyingMiddleware } from 'groundwire/ai-sdk';
import { createClient } from 'groundwire/client';
import { createRetriever, withVerification } from 'groundwire/langchain';
import { toBeGroundedIn } from 'groundwire/testing';
import { Rolldown } from 'tsdown';
import { describe, expect, test } from 'vitest';
import { scriptedModel } from '../examples/scripted-model.ts';
import { ANNUAL, MADE_UP, MARK, MONTHLY, OFF_TOPIC, planIndex, QUESTION } from './support/adapters.ts';
import { node, ROOT } from './support/command.ts';
import { consumerWith } from './support/consumer.ts';
import { serve } from './support/http-server.ts';

expect.extend({ toBeGroundedIn });

describe('with the client', () => {
  const connect = async (options) => createClient({ url: (await serve({ index: await planIndex(), ...options })).url });

  test('the AI SDK searches and verifies', async () => {
    const client = await connect();
    const middleware = verifyingMiddleware({ verifier: client });
    const { text } = await generateText({
      model: wrapLanguageModel({ model: scriptedModel(`${MONTHLY} ${MADE_UP}`), middleware }),
      tools: { search: createSearchTool(client) },
      stopWhen: stepCountIs(3),
      prompt: QUESTION,
    });
    expect(text).toBe(`${MONTHLY} ${MADE_UP} ${MARK}`);
  });

  test('LangChain retrieves for a follow-up, and verifies', async () => {
    const client = await connect();
    const retriever = createRetriever(client, { maxResults: 1 });
    expect(await retriever.invoke(OFF_TOPIC)).toEqual([]);
    const turn = { question: 'And for annual plans?', messages: [{ role: 'user', content: QUESTION }] };
    const verified = withVerification(() => `${MADE_UP} ${ANNUAL}`, { verifier: client, onUngrounded: 'redact' });
    const output = await verified.invoke({ ...turn, context: await retriever.invoke(turn) });
    expect(output).toMatchObject({ status: 'redacted', text: ANNUAL });
  });

  test('the matcher verifies, and fails when the server turns it away', async () => {
    await expect(MONTHLY).toBeGroundedIn(MONTHLY, { verifier: await connect() });
    const verifier = await connect({ apiKey: 'sesame' });
    const [outcome] = await Promise.allSettled([expect(MADE_UP).not.toBeGroundedIn(MONTHLY, { verifier })]);
    expect(outcome.reason?.code).toBe('UNAUTHORIZED');
  });
});

test.each([
  ['ai-sdk', []],
  ['langchain', ['@langchain/core']],
  ['testing', []],
])('groundwire/%s bundles for a host without Node', async (entry, packages) => {
  const bundle = await Rolldown.rolldown({
    input: join(ROOT, `dist/${entry}.js`),
    platform: 'neutral',
    resolve: { mainFields: ['module', 'main'] },
    // The matcher's default verifier, which is left unloaded when it is given the client.
    plugins: [{ name: 'late', resolveDynamicImport: () => (entry === 'testing' ? false : null) }],
    external: (id, importer) =>
      !/^[./]|^(?:@opentelemetry\/api|stemmer|lru-cache|markdown-it)$/.test(id) && !importer?.includes('node_modules'),
  });
  const { output } = await bundle.generate();
  const imports = output.flatMap((chunk) => chunk.imports).map((id) => id.split('/').slice(0, 2).join('/'));
  expect([...new Set(imports)]).toEqual(packages);
  expect(output.map(({ code }) => code).join('')).not.toMatch(/\b(?:Buffer|process)\.\w/);
});

test('the built types add the matcher to Vitest and to Jest, and fit the AI SDK', async () => {
  const suite = `
    expect.extend({ toBeGroundedIn });
    export const checked: Promise<void> = expect('An answer.').not.toBeGroundedIn(['A passage.'], { question: 'Why?' });
    // @ts-expect-error
    expect('An answer.').toBeGroundedIn(42);`;
  const projects = {
    'vitest.mts': `import { toBeGroundedIn } from 'groundwire/testing'; import { expect } from 'vitest'; ${suite}`,
    'jest.cts': `import { toBeGroundedIn } from 'groundwire/testing'; import { expect } from '@jest/globals'; ${suite}`,
    'ai.mts': `
      import { generateText, type LanguageModelMiddleware } from 'ai';
      import { createSearchTool, verifyingMiddleware } from 'groundwire/ai-sdk';
      import { createClient } from 'groundwire/client';
      const client = createClient({ url: '' });
      export const middleware: LanguageModelMiddleware = verifyingMiddleware({ verifier: client });
      const tools = { search: createSearchTool(client, { collection: 'staff' }) };
      const { staticToolResults: [found] } = await generateText({ model: '', prompt: '', tools });
      export const texts: string[] = [found.input.question, found.output.evidence[0].text];`,
  };
  const compilerOptions = { module: 'nodenext', strict: true, noEmit: true, skipLibCheck: true, types: ['node'] };
  const folder = consumerWith({ ...projects, 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  expect(await node(['node_modules/typescript/bin/tsc', '--project', folder])).toMatchObject({ status: 0, stdout: '' });
});

test.each([
  ['ai-sdk.ts', `Employees get 28 days of annual leave. Managers get a company car. ${MARK}\nflagged\n`],
  [
    'langchain.ts',
    "redacted: Employees get 28 days of annual leave.\nno-evidence: I can't answer that from the sources.\n",
  ],
])('the example %s runs', async (file, stdout) => {
  expect(await node(['--import', 'tsx', `examples/${file}`])).toMatchObject({ status: 0, stdout });
});
