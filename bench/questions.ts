// What interpreting does to questions that its rules weren't written for. `rules`, the default, needs no model; `gate` gives the off-topic rate for
// each kind of message, which needs the models. The corpora are the made-up pages of training/data.
import { collectionOf, type Index } from '../src/collection/open-index.ts';
import { interpretQuestion } from '../src/collection/search/interpreting.ts';
import { STEPS } from '../src/conversation/interpret/interpret.ts';
import { seededRandom } from '../src/math/random.ts';
import { mean } from '../src/math/statistics.ts';
import { wordsOf } from '../src/text/words.ts';
import { writtenItems } from '../training/prepare/examples.ts';
import { indexOf, offTopicQuestions, some } from './support/retrieval.ts';
import { printTable } from './support/table.ts';

const [mode, ...only] = process.argv.slice(2);
const random = seededRandom(1);
const below = (count: number): number => Math.floor(random() * count);

/** One slip in one of the longer words that the corpus has: a letter dropped, doubled, swapped or replaced. */
function withTypo(question: string, known: ReadonlySet<string>): string | undefined {
  const words = wordsOf(question).filter(({ form, content }) => content && /^[a-z]{5,}$/.test(form) && known.has(form));
  if (words.length === 0) return undefined;
  const { start, end } = words[below(words.length)]!;
  const at = start + 1 + below(end - start - 2);
  const [a, b] = [question[at]!, question[at + 1]!];
  const slip = [b, a + a + b, b + a, String.fromCharCode(97 + below(26)) + b][below(4)]!;
  return slip === a + b ? undefined : question.slice(0, at) + slip + question.slice(at + 2);
}

async function interpreted(index: Index, question: string): Promise<{ text: string; steps: readonly string[] }> {
  const { parts = [{ text: question }], steps = [] } =
    (await interpretQuestion(collectionOf(index), question, {})) ?? {};
  const text = parts.map((part) => part.text).join(' | ');
  if (process.env.VERBOSE && text !== question) console.log(`${steps}: ${question} → ${text}`);
  return { text, steps };
}

async function changes(index: Index, questions: readonly string[]): Promise<Record<string, number>> {
  const steps: string[] = [];
  for (const question of questions) steps.push(...(await interpreted(index, question)).steps);
  const counts = STEPS.map((step) => [step, steps.filter((each) => each === step).length]);
  return { questions: questions.length, ...Object.fromEntries(counts) };
}

async function passed(index: Index, questions: readonly string[]): Promise<number> {
  const results: number[] = [];
  for (const question of questions)
    results.push(Number((await index.search(question, { answerability: false })).hasEvidence));
  return mean(results);
}

const rows: Record<'typos' | 'changes' | 'gate', Record<string, string | number>[]> = {
  typos: [],
  changes: [],
  gate: [],
};
for (const corpus of only.length > 0 ? only : ['saas', 'consumer', 'handbook', 'technical']) {
  const items = [...writtenItems('training'), ...writtenItems('tuning')].filter(({ id }) => id.startsWith(corpus));
  const documents = items.flatMap(({ id, passages }) => passages.map((each, at) => ({ ...each, id: `${id} ${at}` })));
  const known = new Set(documents.flatMap(({ text }) => wordsOf(text).map(({ form }) => form)));
  const own = items.flatMap(({ questions }) => questions.map(({ text }) => text));

  if (mode === 'gate') {
    await using index = await indexOf(documents);
    const count = Number(process.env.MESSAGES ?? 300);
    const draw = (seed: number): string[] => some(offTopicQuestions(count, seed), count, seed).map(({ text }) => text);
    const ending = (seed: number, mark: string): string[] => draw(seed).map((text) => text.replace(/[.?]*$/, mark));
    const [first, second, remarks] = [ending(1, '?'), ending(2, '?'), [3, 4, 5, 6].map((seed) => ending(seed, '.'))];
    const kinds = {
      plain: draw(1),
      'with a typo': draw(1).map((question) => withTypo(question, known) ?? question),
      'two questions': first.map((question, row) => `${question} ${second[row]}`),
      'long, ending in "How do I fix it?"': first.map(
        (_, row) => `${remarks.map((all) => `Also I said ${all[row]}`).join(' ')} How do I fix it?`,
      ),
    };
    for (const [kind, questions] of Object.entries(kinds))
      rows.gate.push({ corpus, kind, messages: count, passed: await passed(index, questions) });
    continue;
  }

  await using index = await indexOf(documents, { embedder: 'hashing' });
  const outcomes = { restored: 0, left: 0, wrong: 0 };
  for (const question of some(own, 250)) {
    const typed = withTypo(question, known);
    if (!typed) continue;
    const read = async (text: string): Promise<string> =>
      (await interpretQuestion(collectionOf(index), text, { interpret: 'words' }))?.parts[0]?.text ?? text;
    const text = await read(typed);
    const outcome =
      text === (await read(question))
        ? 'restored'
        : wordsOf(typed).every(({ form }) => text.toLowerCase().includes(form))
          ? 'left'
          : 'wrong';
    if (process.env.VERBOSE && outcome !== 'restored') console.log(`${outcome}: ${typed} → ${text}`);
    outcomes[outcome]++;
  }
  rows.typos.push({ corpus, ...outcomes });
  const offTopic = offTopicQuestions(300, 2).map(({ text }) => text);
  rows.changes.push({ corpus, asked: 'its own', ...(await changes(index, own)) });
  rows.changes.push({ corpus, asked: 'off topic', ...(await changes(index, offTopic)) });
}

if (mode === 'gate') printTable('Off-topic messages that pass at 2σ, with the answerability model off', rows.gate);
else {
  printTable('Seeded typos', rows.typos);
  printTable('Questions that each step changes', rows.changes);
}
