// To a model, a passage about one product or error code answers a question about the next. Spelling tells them apart.
import { identifiersOf, mentions } from '../text/words.ts';

const NAME = /[a-z\d]{1,40}(?:[-_.][a-z\d]{1,20}){0,4}/gi;
const MOST_NAMES = 8;

/**
 * The question's codes that the passages lack although they have another of the series: OPS-4499, beside OPS-4471. Any
 * other code may be the asker's own order number, which a rule can cover without naming it.
 */
export function unmatchedNames(question: string, passages: string): string[] {
  const series = new Set(passages.match(NAME)?.flatMap(seriesOf));
  return [...new Set(question.match(NAME))]
    .filter((name) => seriesOf(name).some((key) => series.has(key)))
    .slice(0, MOST_NAMES)
    .filter((name) => !mentions(passages, name));
}

/** What a code shares with the others of its series: all but its digits, or all but the last word of a variable. */
function seriesOf(name: string): string[] {
  if (!/^(?:[a-z]|0x)/i.test(name)) return [];
  if (!/\d/.test(name)) return /^[A-Z]+_[A-Z_]+$/.test(name) ? [name.slice(0, name.lastIndexOf('_') + 1)] : [];
  const codes = /^[a-z]{1,2}\d{1,2}$/i.test(name) ? [name.toLowerCase()] : identifiersOf(name);
  return codes.map((code) => code.replace(/\d/g, '0'));
}
