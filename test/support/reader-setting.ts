// What the manual's examples take for granted: the reader's files, and the variables of the program around a snippet.
import { cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Document } from '@langchain/core/documents';
import { ChatPromptTemplate } from '@langchain/core/prompts';
import { RunnablePassthrough } from '@langchain/core/runnables';
import { FakeListChatModel } from '@langchain/core/utils/testing';
import { wrapLanguageModel } from 'ai';
import * as groundwire from 'groundwire';
import { verifyingMiddleware } from 'groundwire/ai-sdk';
import { expect } from 'vitest';
import { scriptedModel } from '../../examples/scripted-model.ts';
import { BANK } from '../../src/gate/fit.ts';
import { makeGuardTrial } from '../../src/guard/synthetic.ts';
import { dot } from '../../src/math/vectors.ts';
import { jsonLines, ROOT } from './command.ts';

const question = 'How many days of annual leave do I get?';
const answer = 'Full-time employees get 28 days of paid annual leave a year.';
const labelled = Array.from({ length: 50 }, (_, row) => ({
  answer: `Room ${row + 100} seats ${row % 2 ? 99 : 12}.`,
  context: `Room ${row + 100} seats 12.`,
  label: row % 2,
}));
const answerable = ['leave', 'the VPN', 'expenses', 'remote work', 'passwords'].flatMap((subject) =>
  ['What is the policy on', 'Who do I ask about', 'Tell me about', 'What are the rules for'].map((opening) => ({
    text: `${opening} ${subject}?`,
  })),
);

/** Inside the package, so that `groundwire` resolves to its build. */
export const FOLDER = join(ROOT, '.cache/manual');

export async function layOutFiles() {
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER, { recursive: true });
  symlinkSync(join(ROOT, 'examples'), join(FOLDER, 'examples'));
  for (const name of ['handbook', 'docs']) symlinkSync(join(ROOT, 'examples/handbook'), join(FOLDER, name));
  const offTopic = BANK.slice(0, 45).map((text) => ({ text }));
  const files = {
    'answers.jsonl': labelled.slice(0, 4),
    'labelled.jsonl': labelled,
    'questions.jsonl': [{ text: question, relevant: ['leave.md'] }, ...offTopic.slice(0, 24)],
    'answered.jsonl': answerable,
    'unanswered.jsonl': offTopic,
  };
  for (const [name, rows] of Object.entries(files)) writeFileSync(join(FOLDER, name), jsonLines(rows));
  for (const collection of ['default', 'acme']) {
    await using index = await groundwire.openIndex({ path: join(FOLDER, 'handbook.db'), collection });
    await index.sync(join(FOLDER, 'handbook'));
    if (collection === 'default') await index.calibrate();
  }
  cpSync(join(FOLDER, 'handbook.db'), join(FOLDER, 'docs.db'));
}

/** A vector database of one's own, with bare scores. */
async function nearest(text) {
  const texts = [answer, 'The VPN needs a security key.', 'Claim expenses within 30 days.'];
  const embedder = groundwire.createHashingEmbedder();
  const [asked, ...vectors] = await embedder.embed([text, ...texts], { kind: 'passage' });
  return texts.map((content, row) => ({ content, score: dot(asked, vectors[row]) })).sort((a, b) => b.score - a.score);
}

function llmFor(code) {
  if (code.includes('streamText')) return scriptedModel(answer);
  if (!code.includes('generateText')) return new FakeListChatModel({ responses: [answer] });
  // With no question before it, the scripted model answers at once.
  return wrapLanguageModel({
    model: scriptedModel(answer),
    middleware: { transformParams: async ({ params }) => ({ ...params, prompt: [{ role: 'system', content: '' }] }) },
  });
}

export async function variablesFor(page, code, index) {
  const retrieve = async (text) =>
    (await nearest(text)).map(({ content, score }) => ({ score: 1 - score, text: content }));
  const trial = makeGuardTrial();
  const [passages, questions] = [trial.passages, trial.questions].map((rows) => rows.map(({ vector }) => vector));
  const ofPage = {
    'docs/gate.md': async () => ({
      database: { query: async (text) => (await nearest(text)).map((row) => ({ ...row, distance: 1 - row.score })) },
      gate: code.includes('isStale') && groundwire.loadGate(JSON.parse(await readFile('gate.json', 'utf8'))),
      retrieve,
    }),
    'docs/generation.md': () => ({ createGenerator: (id) => ({ id, generate: async () => ({ text: answer }) }) }),
    'docs/guard.md': () => ({ passages, questions, vector: passages[0] }),
    'docs/production.md': () => ({ model: llmFor(code) }),
    'docs/published-methods.md': () => ({ rows: passages }),
    'docs/integrations.md': () => ({
      ...{
        RunnablePassthrough,
        verifyingMiddleware,
        expect,
        passages: [answer],
        tools: [],
        filter: undefined,
      },
      messages: [{ role: 'user', content: question }],
      model: llmFor(code),
      prompt: ChatPromptTemplate.fromTemplate('{context} {question}'),
      vectorStore: {
        similaritySearchWithScore: async (text) =>
          (await nearest(text)).map(({ content, score }) => [new Document({ pageContent: content }), score]),
      },
    }),
  };
  return {
    ...groundwire,
    ...{ question, answer, context: answer, messages: [], rows: labelled, index, readFile, writeFile },
    ...{ verifier: groundwire.createVerifier(), apiKey: undefined, signal: undefined, show: () => {} },
    ...(await ofPage[page]?.()),
  };
}
