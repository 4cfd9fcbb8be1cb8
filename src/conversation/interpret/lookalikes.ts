// Pages about two versions, countries or plans say the same things, and only their paths and headings tell them apart.
import { keywordsOf } from '../../text/words.ts';
import type { Corpus } from './corpus.ts';

const PASSAGES_COMPARED = 8;

/** The stems that would choose among the passages which match a question alike. None if the question has chosen. */
export async function choosingStems(question: string, corpus: Corpus): Promise<Set<string>> {
  const passages = (await corpus.matching(question, PASSAGES_COMPARED)).map((text) => {
    const [body = '', above = ''] = text.split('\n\n').reverse();
    return { body: new Set(keywordsOf(body)), place: keywordsOf(above.split('\n')[0]!) };
  });
  const best = passages[0]?.body ?? new Set();
  const alike = passages.filter(
    ({ body }) => 2 * [...body].filter((stem) => best.has(stem)).length > Math.max(body.size, best.size),
  );
  const stems = new Set(
    alike.flatMap(({ place }) => place).filter((stem) => !alike.every(({ place }) => place.includes(stem))),
  );
  return keywordsOf(question).some((stem) => stems.has(stem)) ? new Set() : stems;
}
