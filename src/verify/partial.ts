// How a stream and a judge agree on one call an answer. These are symbols, so they stay out of the API and of JSON.

/** On the options of a call that verifies the start of an answer, for which the judge is not asked. */
export const IS_PARTIAL = Symbol('isPartial');

/** On the result of such a call, when a claim would have gone to the judge. */
export const AWAITS_JUDGE = Symbol('awaitsJudge');
