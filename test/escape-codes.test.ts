import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, groundwire, jsonLines } from './support/command.ts';

const NO_MODELS = ['--embedder', 'hashing', '--reranker', 'off'];

/** Clears the screen by a 7-bit and an 8-bit code, and rings the bell. */
const coded = (name) => `${name}\x1b[2J\x9b2J\x07`;
const shown = (name) => `${name}\\u001b[2J\\u009b2J\\u0007`;

const LEAVE = `Staff get 28 days of annual leave ${coded('document')}.`;
const FILES = {
  [`docs/${coded('file')}.md`]: LEAVE,
  [`docs/${coded('broken')}.pdf`]: 'Not a PDF.',
  'corpus.jsonl': jsonLines([coded('name'), 'copy'].map((id) => ({ id, text: LEAVE }))),
  'questions.jsonl': jsonLines([
    {
      id: coded('id'),
      text: `How many days of annual leave do staff get? ${coded('question')}`,
      relevant: [coded('relevant')],
    },
    { id: coded('bad') },
  ]),
  'answers.jsonl': jsonLines([
    { id: coded('id'), answer: `Staff get 45 days of annual leave ${coded('answer')}.`, context: LEAVE },
    { id: coded('bad'), context: LEAVE },
  ]),
};
const ON_QUESTIONS = ['--questions', '@questions.jsonl', ...NO_MODELS];

// `@` stands for the folder that holds the files.
test.each([
  ['ask', ['ask', '@docs', ...ON_QUESTIONS], ['id', 'question', 'document', 'file', 'broken', 'bad']],
  ['search', ['search', '@corpus.jsonl', ...ON_QUESTIONS, '--guard', 'off'], ['id', 'question', 'document', 'name']],
  ['search --json', ['search', '@docs', ...ON_QUESTIONS, '--json'], ['id', 'document', 'file']],
  ['compare', ['compare', '@docs', ...ON_QUESTIONS], ['id', 'question', 'document', 'file']],
  ['index', ['index', '@docs', '--out', '@index.db', ...NO_MODELS], ['broken']],
  ['audit', ['audit', '@corpus.jsonl', ...NO_MODELS], ['document']],
  ['verify', ['verify', '@answers.jsonl', '--method', 'lexical'], ['id', 'answer', 'document', 'bad']],
  ['eval on answers', ['eval', '@answers.jsonl', '--method', 'lexical'], ['id', 'answer', 'bad']],
  ['eval on the gate', ['eval', '@docs', ...ON_QUESTIONS], ['bad']],
  ['a missing file', ['verify', `@${coded('absent')}`], ['absent']],
  ['--report', ['demo', '--guard', '--report', `@${coded('report')}.html`], ['report']],
])('terminal escape codes come out as text: %s', async (_, args, names) => {
  const folder = folderWith(FILES);
  const { stdout, stderr } = await groundwire(
    args.map((arg) => arg.replace(/^@/, `${folder}/`)),
    { env: { GROUNDWIRE_CACHE: join(folder, 'cache') } },
  );
  expect(stdout + stderr).not.toMatch(/(?!\n)\p{Cc}/u);
  for (const name of names) expect(stdout + stderr).toContain(shown(name));
});
