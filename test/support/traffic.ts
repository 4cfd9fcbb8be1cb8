// Logs whose truth is planted: an answer is unsupported exactly when `isUnsupported` says so.
import { createVerifier } from '../../src/pipeline/create-verifier.ts';

const KINDS = {
  backed: (shop) => `The delivery fee of shop ${shop} is 5 pounds.`,
  caught: (shop) => `The delivery fee of shop ${shop} is 7 pounds.`,
  wronged: (shop) => `The delivery fee of shop ${shop} is half of 10 pounds.`,
  missed: (shop) => `The return fee of shop ${shop} is 5 pounds.`,
};

export const isUnsupported = (answer) => /7 pounds|return fee/.test(answer);

export function logRow(fields) {
  const time = '2026-01-05T09:00:00.000Z';
  const blank = { gate: null, policy: 'observe', answer: null, context: [], verification: null, milliseconds: null };
  return { id: 'row', time, question: '', status: 'no-evidence', ...blank, ...fields };
}

/** `counts` says how many answers the lexical verifier rightly passes, catches, wrongly flags and misses. */
export async function traffic(counts, first = 100) {
  const inputs = Object.entries(counts)
    .flatMap(([kind, count]) => Array(count).fill(kind))
    .map((kind, place) => ({
      id: `${kind}-${first + place}`,
      question: 'What is the fee?',
      answer: KINDS[kind](first + place),
      context: [{ id: 'fees.md', text: `After a return, the delivery fee of shop ${first + place} is 5 pounds.` }],
    }));
  const results = await createVerifier({ method: 'lexical' }).verifyMany(inputs);
  return inputs.map((input, place) => {
    const verification = results[place];
    return logRow({ ...input, verification, status: verification.verdict === 'ungrounded' ? 'flagged' : 'answered' });
  });
}
