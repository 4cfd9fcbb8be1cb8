import { wordsOf } from '../../src/text/words.ts';

/** In place of the answerability model. It marks only the word `cue`, and lists the pairs that it has `read`. */
export function plantedModel(probabilityOf, cue = '') {
  const read = [];
  const markingOf = ([question, passage]) => {
    const probability = probabilityOf(question, passage);
    const tokens = wordsOf(passage).map(({ start, end, form }) => ({ start, end, logit: form === cue ? 50 : -1 }));
    return { probabilities: [1 - probability, probability], tokens, truncated: false };
  };
  async function mark(pairs) {
    read.push(...pairs);
    return pairs.map(markingOf);
  }
  return { id: 'planted', read, mark };
}
