// A small real LLM on squad2, with plain top-k and through groundwire:  .ci/ollama npx tsx bench/llm.ts [COUNT] [SEED]
import { answerPrompt } from '../src/answer/prompt.ts';
import { collectionOf } from '../src/collection/open-index.ts';
import { plainTopK } from '../src/collection/search/search.ts';
import type { Generator } from '../src/core/models.ts';
import { createEntailer } from '../src/models/entailer.ts';
import { createPipeline } from '../src/pipeline/ask.ts';
import { createGenerator } from '../src/pipeline/create-generator.ts';
import { createVerifier } from '../src/pipeline/create-verifier.ts';
import { splitClaims } from '../src/verify/claims/split-claims.ts';
import type { Policy } from '../src/verify/release/policy.ts';
import { cachedEntailer, remembered } from './support/cached-models.ts';
import { corpusRows, indexOf, type QueryRow, queryRows, some } from './support/retrieval.ts';
import { printTable } from './support/table.ts';

interface SquadRow extends QueryRow {
  /** The set's own answers. None for an unanswerable question. */
  readonly answers?: readonly string[];
}

type Grade = 'right' | 'wrong' | 'refused';

interface Graded {
  readonly grade: Grade;
  readonly isAnswerable: boolean;
  readonly isFlagged: boolean;
}

const [count = 100, seed = 1] = process.argv.slice(2).map(Number);
const PASSAGES = 3;
const MAX_TOKENS = 48;
const { GROUNDWIRE_TEST_OLLAMA: baseUrl, GROUNDWIRE_TEST_OLLAMA_MODEL: model } = process.env;
if (!baseUrl || !model) throw new Error('This benchmark needs a server. Put .ci/ollama before the command.');

const live = createGenerator(`ollama:${model}`, { baseUrl, maxTokens: MAX_TOKENS, timeoutMs: 1_800_000 });
/** One generation for each prompt, so that the settings are compared on the same drafts. */
const generator: Generator = {
  id: live.id,
  async generate(request) {
    const key = `${live.id} ${MAX_TOKENS}`;
    return (await remembered(key, [answerPrompt(request)], async () => [await live.generate(request)]))[0]!;
  },
};
const index = await indexOf(corpusRows('squad2'), { maxResults: PASSAGES });
const verifier = createVerifier({ entailer: cachedEntailer(createEntailer()) });
const pipeline = createPipeline({ index, generator, verifier });

/** SQuAD's own normalisation: lower case, without punctuation or articles. */
function normalised(text: string): string {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return ` ${words.filter((word) => !['a', 'an', 'the'].includes(word)).join(' ')} `;
}

/** An answer is right when it holds one of the set's answers. Any answer to an unanswerable question is wrong. */
function graded({ relevant, answers = [] }: SquadRow, answer: string | null, isFlagged = false): Graded {
  const isAnswerable = relevant.length > 0;
  const isRight = isAnswerable && answers.some((one) => normalised(answer ?? '').includes(normalised(one)));
  return { grade: answer === null ? 'refused' : isRight ? 'right' : 'wrong', isAnswerable, isFlagged };
}

/** The same prompt with the nearest passages, unverified. The LLM's own "I don't know" counts as a refusal. */
async function plainly(row: SquadRow): Promise<Graded> {
  const { evidence } = await plainTopK(collectionOf(index), row.text, PASSAGES, {});
  const { text } = await generator.generate({ question: row.text, evidence });
  return graded(row, splitClaims(text, row.text).length > 0 ? text : null);
}

const all: SquadRow[] = queryRows('squad2');
const [answerable, unanswerable] = [true, false].map((wanted) =>
  some(
    all.filter(({ relevant }) => relevant.length > 0 === wanted),
    count,
    seed,
  ),
);
const questions = answerable!.flatMap((row, place) => [row, unanswerable![place]!]);
const runs = new Map<string, Graded[]>();

async function run(name: string, ask: (row: SquadRow) => Promise<Graded>): Promise<void> {
  const results = [];
  for (const row of questions) {
    results.push(await ask(row));
    if (results.length % 20 === 0) console.error(`${name}: ${results.length}/${questions.length}`);
  }
  runs.set(name, results);
}

function report(): void {
  const total = (results: readonly Graded[], grade: Grade, holds = (_: Graded): boolean => true): number =>
    results.filter((result) => result.grade === grade && holds(result)).length;
  const plain = runs.get('plain top-k')!;
  printTable(
    `${live.id} on ${count} answerable and ${count} unanswerable squad2 questions (seed ${seed}, ${PASSAGES} passages, ${MAX_TOKENS} tokens)`,
    Array.from(runs, ([setting, results]) => ({
      setting,
      right: total(results, 'right'),
      wrong: total(results, 'wrong'),
      'of them unanswerable': total(results, 'wrong', ({ isAnswerable }) => !isAnswerable),
      refused: total(results, 'refused'),
      'right, flagged': total(results, 'right', ({ isFlagged }) => isFlagged),
      'wrong, flagged': total(results, 'wrong', ({ isFlagged }) => isFlagged),
      "right, share of top-k's": total(results, 'right') / total(plain, 'right'),
      "top-k's right ones still right":
        results.filter(({ grade }, place) => grade === 'right' && plain[place]!.grade === 'right').length /
        total(plain, 'right'),
      "wrong, share of top-k's": total(results, 'wrong') / total(plain, 'wrong'),
    })),
  );
}

async function through(requireAnswer: boolean, onUngrounded: Policy): Promise<void> {
  await run(`${onUngrounded}${requireAnswer ? ', require-answer' : ''}`, async (row) => {
    const { answer, status } = await pipeline.ask(row.text, { requireAnswer, onUngrounded });
    return graded(row, answer, status === 'flagged');
  });
}

await run('plain top-k', plainly);
for (const requireAnswer of [true, false]) {
  for (const policy of ['flag', 'redact', 'withhold'] as const) await through(requireAnswer, policy);
  report();
}
// Last, since it needs generations of its own.
for (const requireAnswer of [true, false]) await through(requireAnswer, 'retry');
report();
await index.close();
