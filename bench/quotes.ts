// What `ask` quotes and cites with no LLM, with the models' outputs cached. Name the sets to run: support, aws, tuning.
import type { Index } from '../src/collection/open-index.ts';
import { mean } from '../src/math/statistics.ts';
import { type AskResult, createPipeline } from '../src/pipeline/ask.ts';
import { wordsOf } from '../src/text/words.ts';
import { sliceOf, writtenItems } from '../training/prepare/examples.ts';
import { awsFolder } from './support/aws-folder.ts';
import { readShared, sharedPath } from './support/data.ts';
import { indexOf, type QueryRow, queryRows } from './support/retrieval.ts';
import { printTable } from './support/table.ts';

type Row = Pick<QueryRow, 'text' | 'relevant'> & { readonly answers?: readonly string[] };

const LONGEST = 1500;

function holds({ answer }: AskResult, { answers = [] }: Row): boolean {
  const spaced = (text: string): string =>
    ` ${wordsOf(text)
      .map(({ form }) => form)
      .join(' ')} `;
  return answer !== null && answer.length <= LONGEST && answers.some((one) => spaced(answer).includes(spaced(one)));
}

async function measure(set: string, index: Index, rows: readonly Row[]): Promise<Record<string, string | number>> {
  const pipeline = createPipeline({ index });
  const asked: [AskResult, Row][] = [];
  for (const row of rows.filter(({ relevant }) => relevant.length > 0)) asked.push([await pipeline.ask(row.text), row]);
  await index.close();
  const share = (counts: (result: AskResult, row: Row) => boolean): number =>
    mean(asked.map((one) => Number(counts(...one))));
  return {
    set,
    'answerable questions': asked.length,
    refused: share(({ answer }) => answer === null),
    'right page cited first': share(({ citations }, { relevant }) => relevant.includes(citations[0]?.documentId ?? '')),
    'quotation holds the answer': rows.some(({ answers }) => answers?.length) ? share(holds) : '',
    'mean characters': Math.round(mean(asked.flatMap(([{ answer }]) => answer?.length ?? []))),
  };
}

async function indexOfFolder(folder: string): Promise<Index> {
  const index = await indexOf([]);
  await index.sync(folder);
  return index;
}

/** Each made-up item is a page, with a section for each passage. Nothing is refused, so that only quoting is measured. */
async function measureTuning(): ReturnType<typeof measure> {
  const items = writtenItems('tuning');
  const pages = items.map(({ id, passages }) => ({
    id,
    text: passages.map(({ title, text }) => `# ${title}\n\n${text}`).join('\n\n'),
  }));
  const rows = items.flatMap(({ id, passages, questions }) =>
    questions.flatMap(({ text, answeredBy: [at], cue }) =>
      cue && at !== undefined ? { text, relevant: [id], answers: [sliceOf(passages[at]!.text, cue)] } : [],
    ),
  );
  return measure('tuning', await indexOf(pages, { gate: 'off', answerability: 0 }), rows);
}

const sets = process.argv.length > 2 ? process.argv.slice(2) : ['support', 'aws'];
const results = [];
for (const name of sets.includes('support') ? ['helpcentre', 'guidebook'] : []) {
  const index = await indexOfFolder(sharedPath(`data/support/${name}/docs`));
  results.push(await measure(name, index, readShared<Row>(`data/support/${name}/questions.jsonl`)));
}
if (sets.includes('aws'))
  results.push(await measure('aws-docs', await indexOfFolder(awsFolder()), queryRows('aws-docs')));
if (sets.includes('tuning')) results.push(await measureTuning());
printTable('ask with no LLM; a refusal counts as a miss', results);
