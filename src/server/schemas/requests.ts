// What a request may say. Keys that aren't here are dropped, so no request can name a file, a model or a URL.
import { z } from 'zod';
import { GUARDS } from '../../collection/search/guard.ts';
import { INTERPRET } from '../../conversation/interpret/interpret.ts';
import { GroundwireError } from '../../core/errors.ts';
import { GATES } from '../../gate/decide.ts';
import { POLICIES } from '../../verify/release/policy.ts';

const MAX_RESULTS = 100;
const MAX_FILTER_KEYS = 32;
/** What vector databases call these. Ignoring one would show a tenant the others' documents. */
const MISNAMED = { filter: 'where', filters: 'where', namespace: 'collection' };

export const rowId = z.union([z.string(), z.number()], 'must be a string or a number');
const id = rowId.nullish().describe('Echoed in the response.');
const scalar = z.union([z.string(), z.number(), z.boolean()]);
/** One that isn't a string was always ignored. */
const title = z.string().optional().catch(undefined).describe('Says what the passage is about.');
const passage = z.union([z.string(), z.object({ id: z.string().optional(), title: title, text: z.string() })]);

export const verifyRequest = z.object({
  id,
  question: z.string().nullish().describe('Lets a bare "Paris" or "No" be understood. It never counts as evidence.'),
  answer: z.string().describe('The text whose claims are checked.'),
  context: z
    .union(
      [z.string(), z.array(passage)],
      'must be a string, or a list of strings or of { id, text }. Send structured data as a string, as JSON.stringify gives it',
    )
    .describe('The sources that should back the answer.'),
  logprobs: z.array(z.number()).nullish().describe("The log-probability of each of the answer's tokens, for CGS."),
});

export const searchRequest = z.object({
  id,
  text: z.string().nullish().describe('The question.'),
  question: z.string().nullish().describe('Another name for `text`.'),
  vector: z.array(z.number()).nullish().describe("The question's vector, which is then not embedded."),
  messages: z
    .array(z.object({ role: z.enum(['user', 'assistant']), content: z.string() }))
    .optional()
    .describe('The conversation before the question, oldest first.'),
  collection: z.string().optional().describe('A collection of the index, unless the server keeps to one.'),
  where: z
    .record(z.string(), z.union([scalar, z.array(scalar)], 'must be a string, number or boolean, or a list of them'))
    .refine((where) => Object.keys(where).length <= MAX_FILTER_KEYS, `must have at most ${MAX_FILTER_KEYS} keys`)
    .optional()
    .describe("Metadata that a document must have. It narrows the server's own filter."),
  interpret: z.enum(INTERPRET).optional().describe('"off" searches for the question as typed, typos and all.'),
  gate: z.enum(GATES).optional(),
  guard: z.enum(GUARDS).optional(),
  sigma: z.number().optional().describe('How far above noise evidence must stand.'),
  falseAlarmRate: z.number().optional().describe('The same, as the share of off-topic questions that may pass.'),
  maxResults: z.int().min(1).max(MAX_RESULTS).optional().describe('The most passages returned.'),
  minResults: z.int().min(0).max(MAX_RESULTS).optional().describe('For the noise-floor gate: lowers sigma to fit.'),
  answerability: z
    .union([z.boolean(), z.number()], 'must be true, false or a probability')
    .optional()
    .describe("Whether evidence that doesn't answer is refused, or the probability of an answer that is demanded."),
  requireAnswer: z.boolean().optional().describe('Demands a surer answer, and returns its words as `shortAnswer`.'),
});

export const askRequest = searchRequest.extend({
  onUngrounded: z.enum(POLICIES).optional().describe("What becomes of claims that the evidence doesn't back."),
  includeDraft: z.boolean().optional().describe('Also returns a draft that was redacted or withheld.'),
  stream: z.boolean().optional().describe('Answers in server-sent events, a checked sentence at a time.'),
});

export type VerifyRequest = z.infer<typeof verifyRequest>;
export type SearchRequest = z.infer<typeof searchRequest>;
export type AskRequest = z.infer<typeof askRequest>;

export function parseRequest<Row>(schema: z.ZodType<Row>, body: unknown): Row {
  const { data, error } = schema.safeParse(body, { reportInput: true });
  if (!error) {
    const misnamed = Object.entries(MISNAMED).find(([key]) => key in (body as object));
    if (!misnamed) return data;
    throw new GroundwireError('INVALID_INPUT', `There is no field \`${misnamed[0]}\`. Use \`${misnamed[1]}\`.`);
  }
  const { path, message, input } = error.issues[0]!;
  if (path.length === 0) throw new GroundwireError('INVALID_INPUT', 'The body must be one JSON object.');
  const fault = input === undefined ? 'is missing' : message.startsWith('must') ? message : `is not valid. ${message}`;
  throw new GroundwireError('INVALID_INPUT', `\`${path.join('.')}\` ${fault}.`);
}
