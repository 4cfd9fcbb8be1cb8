// Text that names a subject and leaves the answer to what follows, without being marked up as a heading.
import { LIST_MARKER } from '../text/markers.ts';
import { plainText } from '../text/markup.ts';

const QUESTION = /^(?:Q|Question) ?\d*[:.)]|[?？]\W{0,3}$/;
const SET_OFF = /^(\*\*|__)[^*_.!]+\1:?$|<\/summary>$/;
/** A few words with no punctuation. A value tends to start with a digit, a sign or a small letter. */
const TITLE = /^[\p{Lu}\p{Lo}][^\p{Sentence_Terminal}:：;,=]{0,60}$/u;

/** A FAQ's question: "Can I park here?" or "Q: Parking". */
export function isQuestion(sentence: string): boolean {
  return QUESTION.test(plainText(sentence).replace(LIST_MARKER, ''));
}

/** A question, a bold line, a `<summary>` or a lead-in that ends with a colon. */
export function isLabel(sentence: string): boolean {
  return isQuestion(sentence) || SET_OFF.test(sentence) || /[:：]$/.test(plainText(sentence));
}

/** Also a bare line such as "Opening hours", though the last line of an address looks the same. */
export function mayBeLabel(sentence: string): boolean {
  return isLabel(sentence) || TITLE.test(plainText(sentence));
}
