// Prints the answerability model's examples, with passages as the index keeps them:  answerability.ts [tuning]
import { cachedEmbedder } from '../../bench/support/cached-models.ts';
import { readShared } from '../../bench/support/data.ts';
import { sideOf } from '../../bench/support/held-out.ts';
import { searchTextOf } from '../../src/documents/passages.ts';
import { sample, seededRandom } from '../../src/math/random.ts';
import { cosine } from '../../src/math/vectors.ts';
import { createEmbedder } from '../../src/models/embedder.ts';
import { plainText } from '../../src/text/markup.ts';
import { splitSentences } from '../../src/text/sentences.ts';
import { type Example, print, type Range, rangeOf, sliceOf, unitsOf, writtenItems } from './examples.ts';

/** How many pairs of each label a public set gives. */
const QUOTAS = { 'squad2-sample': 500, nq: 500, selqa: 250, repliqa: 60, epqa: 150 };
const PASSES = 2;
const LONGEST_PASSAGE = 750;
/** How often an answered question also comes with its nearest passage that doesn't answer it. */
const SIBLING_SHARE = 0.4;
/** The same in siblings.jsonl, whose passages were written to be mistaken for each other. */
const LOOKALIKE_SHARE = 0.6;

const side = process.argv[2] === 'tuning' ? 'tuning' : 'training';
const random = seededRandom(1);
const isOnSide = (group: string): boolean => (sideOf(group) === 'tuning') === (side === 'tuning');

/** `answer` is false when the passage doesn't answer, and else an offset in its answering sentence, if that is known. */
function exampleOf(source: string, question: string, passage: string, answer: false | number | undefined): Example {
  const pair = { source, first: question, second: passage };
  if (answer === false) return { ...pair, classes: [0], spans: [] };
  if (answer === undefined || answer < 0) return { ...pair, classes: [1] };
  const lineStart = passage.lastIndexOf('\n', answer) + 1;
  const sentence = splitSentences(passage.slice(lineStart).split('\n')[0]!).find(({ end }) => lineStart + end > answer);
  return {
    ...pair,
    classes: [1],
    spans: sentence && [rangeOf(passage, lineStart + sentence.start, lineStart + sentence.end)],
  };
}

/** Negatives are those that the default embedder ranks first, among the passages whose label is known. */
async function writtenRuns(): Promise<Example[][]> {
  const embedder = cachedEmbedder(createEmbedder({ precision: 'int8' }));
  const runs: Example[][] = [];
  for (const { id, passages, questions } of writtenItems(side)) {
    const texts = passages.map(({ title, text }) => searchTextOf(title, text));
    const vectors = await embedder.embed(texts, { kind: 'passage' });
    const asked = await embedder.embed(
      questions.map(({ text }) => text),
      { kind: 'question' },
    );
    for (const [index, { text, answeredBy, cue }] of questions.entries()) {
      const nearness = vectors.map((vector) => cosine(asked[index]!, vector));
      const [nearest] = [...texts.keys()]
        .filter((at) => !answeredBy.includes(at))
        .sort((a, b) => nearness[b]! - nearness[a]!);
      const run = answeredBy.slice(0, 1).map((at) => {
        const words = cue && plainText(sliceOf(passages[at]!.text, cue));
        return exampleOf(
          'written',
          text,
          texts[at]!,
          words ? texts[at]!.indexOf(words, passages[at]!.title.length) : undefined,
        );
      });
      const share = id.startsWith('siblings') ? LOOKALIKE_SHARE : SIBLING_SHARE;
      if (nearest !== undefined && (run.length === 0 || random() < share)) {
        run.push(exampleOf(run.length === 0 ? 'written' : 'sibling', text, texts[nearest]!, false));
      }
      // In these files, each question that isn't answered follows one that is.
      if (/^(?:twins|siblings)/.test(id) && answeredBy.length === 0) runs.at(-1)!.push(...run);
      else runs.push(run);
    }
  }
  return runs;
}

/** Without the passages of aws-docs, on which the gate is scored. */
function contrastRuns(): Example[][] {
  type Contrast = { id: string; source: unknown; passage: string; questions: { text: string; label: 0 | 1 }[] };
  return readShared<Contrast>('data/training/contrast.jsonl')
    .filter(({ id, source }) => isOnSide(id) && !JSON.stringify(source).includes('aws-docs'))
    .map(({ passage, questions }) =>
      questions.map(({ text, label }) => exampleOf('contrast', text, plainText(passage), label ? undefined : false)),
    );
}

function publicRuns(): Example[][] {
  type Pair = { question: string; passage: string; label: 0 | 1; group: string; title?: string; span?: Range };
  const key = (question: string): string => question.toLowerCase().replace(/\W+/g, '');
  // Natural Questions also supplies questions that the gate is scored on.
  const scored = ['questions/nq-open', 'retrieval/clapnq/queries'].flatMap((file) =>
    readShared<{ text: string }>(`data/${file}.jsonl`),
  );
  const barred = new Set(scored.map(({ text }) => key(text)));
  return Object.entries(QUOTAS).flatMap(([set, quota]) => {
    const rows = readShared<Pair>(`data/training/answerability/${set}.jsonl`).filter(
      ({ group, question, passage }) =>
        isOnSide(group) && passage.length <= LONGEST_PASSAGE && !barred.has(key(question)),
    );
    const chosen = [0, 1].flatMap((wanted) =>
      sample(
        rows.filter(({ label }) => label === wanted),
        quota,
        random,
      ),
    );
    return chosen.map(({ question, passage, title, label, span }) => {
      const heading = title ? `${title}\n\n` : '';
      return [
        exampleOf(set, question, heading + passage, label ? span && heading.length + unitsOf(passage, span[0]) : false),
      ];
    });
  });
}

// Each pass draws its own public pairs and siblings.
for (let pass = 0; pass < (side === 'training' ? PASSES : 1); pass++) {
  print([...(await writtenRuns()), ...contrastRuns(), ...publicRuns()], random);
}
