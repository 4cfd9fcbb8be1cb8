// Combines a request with the options that the server was started with.

import type { Question } from '../collection/search/questions.ts';
import { GroundwireError } from '../core/errors.ts';
import type { AskOptions } from '../pipeline/ask.ts';
import type { Where } from '../store/store.ts';
import type { AskRequest } from './schemas/requests.ts';

export function questionOf({ text, question, vector }: AskRequest): Question {
  if (vector) return { text: text ?? question ?? undefined, vector };
  const words = text ?? question;
  if (typeof words !== 'string') throw new GroundwireError('INVALID_INPUT', 'Give `text` (or `question`) or `vector`.');
  return words;
}

/** The request overrides the server's settings, but only narrows its filter. */
export function optionsOf(request: AskRequest, defaults: AskOptions): AskOptions {
  const { gate = defaults.gate, guard = defaults.guard, messages, includeDraft } = request;
  const { sigma, falseAlarmRate } = (request.sigma ?? request.falseAlarmRate) === undefined ? defaults : request;
  return {
    ...defaults,
    ...{ gate, guard, sigma, falseAlarmRate, messages, includeDraft },
    onUngrounded: request.onUngrounded ?? defaults.onUngrounded,
    maxResults: request.maxResults ?? defaults.maxResults,
    answerability: request.answerability ?? defaults.answerability,
    requireAnswer: request.requireAnswer ?? defaults.requireAnswer,
    interpret: request.interpret ?? defaults.interpret,
    // These two belong to one gate and one guard, and are errors with another.
    minResults: request.minResults ?? (gate === 'noise-floor' ? defaults.minResults : undefined),
    guardSample: (guard ?? 'repair') === 'repair' ? defaults.guardSample : undefined,
    where: narrowed(defaults.where, request.where),
    // In the background, the calibration of each new filter would be work that no queue bounds and no client cancels.
    awaitCalibration: true,
  };
}

/** A key in both filters keeps the values that both allow. With none left, it matches nothing. */
function narrowed(outer: Where = {}, inner: Where = {}): Where {
  const valuesOf = (value: Where[string]): string[] => [value].flat().map(String);
  const filter = new Map(Object.entries(inner));
  for (const [key, allowed] of Object.entries(outer)) {
    const asked = valuesOf(filter.get(key) ?? allowed);
    filter.set(
      key,
      valuesOf(allowed).filter((value) => asked.includes(value)),
    );
  }
  return Object.fromEntries(filter);
}
