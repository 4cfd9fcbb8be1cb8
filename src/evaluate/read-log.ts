import { z } from 'zod';
import { invalid } from '../documents/problems.ts';
import { ANSWER_FIELDS, type AnswerRow, answerOf, isUnanswered } from '../documents/rows/answers.ts';
import type { Cell } from '../documents/rows/row.ts';
import { type InputRow, type RowOptions, readRows } from '../documents/rows/rows.ts';
import type { LogRow } from '../pipeline/watch/log-row.ts';

export interface LabelledLogRow extends LogRow, Pick<AnswerRow, 'label' | 'group'> {}

const span = { start: z.int(), end: z.int() };
const claim = z.looseObject({
  ...span,
  text: z.string(),
  verdict: z.string(),
  risk: z.number(),
  offending: z.array(z.looseObject(span)),
  evidence: z.array(z.looseObject({ ...span, passage: z.int() })),
});
/** What a log has beyond a file of answers. Objects are open, since results may gain fields. */
const logged = z.object({
  id: z.string(),
  time: z.string(),
  gate: z.looseObject({ hasEvidence: z.boolean() }).nullable(),
  status: z.string(),
  policy: z.string().nullable(),
  verification: z
    .looseObject({ verdict: z.string(), risk: z.number(), claims: z.array(claim), warnings: z.array(z.string()) })
    .nullable(),
  milliseconds: z.number().nullable(),
});

/** Every row of a log, refused questions too. A bad row, such as one cut short, is returned as an error. */
export function readLog(path: string, options: RowOptions = {}): Promise<InputRow<LabelledLogRow>[]> {
  return readRows(path, ANSWER_FIELDS, logRowOf, options);
}

function logRowOf(cells: readonly Cell[]): LabelledLogRow {
  const fields = Object.fromEntries(cells);
  const { data, error } = logged.safeParse(fields);
  if (error) throw invalid(`\`${error.issues[0]!.path.join('.')}\` is missing, or not as a log has it`);
  const answered = isUnanswered(cells)
    ? { question: String(fields.question ?? ''), answer: null, context: [] }
    : answerOf(cells, { labels: true });
  return { ...data, ...answered } as unknown as LabelledLogRow;
}
