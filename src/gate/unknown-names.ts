// To a model, a passage about one product or error code answers a question about the next. Spelling tells them apart.
import { identifiersOf, mentions } from '../text/words.ts';

const NAME = /[a-z][a-z\d]{0,40}(?:[-_.][a-z\d]{1,20}){0,4}/gi;
const MOST_NAMES = 8;

/**
 * The question's names that the passages lack, of two kinds: one spelled as a brand is (iPhone), and a code where the
 * passages have another of its series (OPS-4499, beside OPS-4471). Any other code may be the asker's own order number,
 * and any other capitalised word their town, which a rule can cover without naming it.
 */
export function unmatchedNames(question: string, passages: string): string[] {
  const seriesOf = (identifier: string): string => identifier.replace(/\d/g, '0');
  const series = new Set(identifiersOf(passages).map(seriesOf));
  const isTelling = (name: string): boolean =>
    /\d/.test(name) ? identifiersOf(name).some((code) => series.has(seriesOf(code))) : /^\w*[a-z][A-Z]\w*$/.test(name);
  return [...new Set(question.match(NAME))]
    .filter(isTelling)
    .slice(0, MOST_NAMES)
    .filter((name) => !mentions(passages, name));
}
