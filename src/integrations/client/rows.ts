// The library's arguments as request rows.

import type { Question } from '../../collection/search/questions.ts';
import { GroundwireError } from '../../core/errors.ts';
import { CALL_KEYS, demandOptions } from '../../core/options.ts';
import { demandQuestion } from '../../core/question.ts';
import { demand } from '../../core/validate.ts';
import type { VerifyInput } from '../../verify/input.ts';

/** The options that a request can carry. */
export const SENT = [
  'collection',
  'where',
  'messages',
  'interpret',
  'gate',
  'guard',
  'sigma',
  'falseAlarmRate',
  'maxResults',
  'minResults',
  'answerability',
  'requireAnswer',
  'onUngrounded',
  'includeDraft',
] as const;

const FOR_ANSWERS = ['onUngrounded', 'includeDraft'];

/** Options that change a result, and that only the server's own flags can set. */
const SERVER_ONLY = ['guardSample', 'leveragePercentile', 'leveragePool'];

export function answerRow(input: VerifyInput): object {
  demand(Object(input) === input, 'The input', 'an object with `answer` and `context`', input, 'INVALID_INPUT');
  const { question, answer, context, logprobs } = input;
  // Passages often come with metadata, which has no need to travel.
  const bare = (passage: VerifyInput['context'][number]): unknown =>
    typeof passage === 'string' ? passage : { id: passage?.id, text: passage?.text };
  return { question, answer, context: Array.isArray(context) ? context.map(bare) : context, logprobs };
}

export function questionRow(method: 'search' | 'ask' | 'stream', question: Question, given: object): object {
  const options: Readonly<Record<string, unknown>> = { ...given };
  const unsent = SERVER_ONLY.find((name) => options[name] !== undefined);
  if (unsent) throw new GroundwireError('INVALID_OPTION', `${unsent} can't be sent. Give it to \`groundwire serve\`.`);
  const sent = SENT.filter((key) => method !== 'search' || !FOR_ANSWERS.includes(key));
  const settings = Object.fromEntries(sent.map((key) => [key, options[key]]));
  // The server always awaits calibration, so options written for a pipeline may ask for that.
  demandOptions(method, given, { ...settings, awaitCalibration: true, ...CALL_KEYS });
  demandQuestion(question);
  const { where } = options;
  // JSON would drop an undefined tenant id, or empty a Map, and the filter would then match everything.
  const survives = where?.constructor === Object && Object.values(where).every((value) => JSON.stringify(value));
  demand(where === undefined || survives, 'where', 'an object in which every key has a value', where);
  const { text, vector } = typeof question === 'string' ? { text: question, vector: undefined } : question;
  return { text, vector: vector && Array.from(vector), ...settings };
}
