// A passage is read without its links' addresses, and "Buy a voucher" then doesn't seem to say where.
import { LINK_OR_IMAGE, plainText } from '../text/markup.ts';
import { splitSentences } from '../text/sentences.ts';
import type { Narrowed } from './named-rows.ts';

/** For other questions, a link would make "See Refunds" look like an answer. */
const ASKS_FOR_PLACE = /\b(?:where|links?|url)\b/i;

/** Says which of the words shown are links in `text`, the document's own words. */
export function showLinks(question: string, text: string, shown: Narrowed): Narrowed {
  if (!ASKS_FOR_PLACE.test(question)) return shown;
  let { body } = shown;
  const reworded = new Map(shown.reworded);
  for (const { start, end } of splitSentences(text)) {
    const sentence = text.slice(start, end);
    const plain = plainText(sentence);
    const marked = plainText(sentence.replace(LINK_OR_IMAGE, (one) => (one.startsWith('!') ? one : `${one} (link)`)));
    if (marked === plain || !plain || reworded.has(plain) || !body.includes(plain)) continue;
    body = body.replace(plain, () => marked);
    reworded.set(plain, marked);
  }
  return { ...shown, body, reworded };
}
