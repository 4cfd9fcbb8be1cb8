import type { Span } from '../../core/document.ts';
import { keywordsOf, negates } from '../../text/words.ts';
import { completed, DANGLING, FINITE_VERB, needsLeadIn } from '../lead-ins.ts';
import { assertionIn, isPreamble, withoutAnnouncement, withoutCitations } from './asides.ts';
import { hasPronoun, resolvePronoun } from './pronouns.ts';
import { affirmedBy, statementOf, wantsPhrase } from './questions.ts';
import { MAX_CLAIM_BYTES, type Sentence, sentencesOf } from './sentences.ts';

export interface Claim extends Span {
  /** The claim's own words, without markup, citations and asides. */
  readonly assertion: string;
  /** The assertion made to stand alone, for the entailer. */
  readonly statement: string;
  /** Another reading, tried when the first finds no support. */
  readonly alternative?: string;
  /** True for a "No": the context has to contradict the statement. */
  readonly denied?: boolean;
  /** What it can't be understood without: the question, or the answer from this offset. */
  readonly leansOn?: 'question' | number;
}

const YES_OR_NO =
  /^(?:(yes|yeah|yep|yup|correct|true|absolutely|definitely)|no|nope|false|incorrect)(?=[^\p{L}\p{N}]*$| ?[,—–:;])/iu;
const VERB_AFTER_SUBJECT = /(?:^The \S+|(?:^| )[^\p{Ll}\d\s]\S*) \p{Ll}{2,}(?:s|ed) (?!of )/u;

/** `isKnown` says whether the context speaks of something. */
export function splitClaims(
  answer: string,
  question: string,
  isKnown: (text: string) => boolean = () => false,
): Claim[] {
  const sentences = sentencesOf(answer);
  const claims: Claim[] = [];
  for (const [index, sentence] of sentences.entries()) {
    const { assertion } = sentence;
    const previous = claims.at(-1);
    const reply = replyIn(answer, sentence, previous ? '' : question, sentences.length === 1);
    if (reply) claims.push(...reply);
    else if (assertion && !(isPreamble(assertion) && index < sentences.length - 1)) {
      claims.push(underLeadIn(sentence, isKnown) ?? standalone(sentence, { question, previous }));
    }
  }
  return claims;
}

/** The claims of a sentence that opens with "Yes" or "No", or undefined when that word needs no check of its own. */
function replyIn(answer: string, sentence: Sentence, question: string, isAlone: boolean): Claim[] | undefined {
  const { start, end, clean, assertion } = sentence;
  const [word, yes] = YES_OR_NO.exec(clean) ?? [];
  if (!word) return undefined;
  const statement = affirmedBy(question);
  const reply = { start, end, assertion: word, denied: !yes, leansOn: 'question' } as const;
  if (!/[\p{L}\p{N}]/u.test(clean.slice(word.length))) {
    if (statement) return [{ ...reply, statement }];
    return isAlone ? [{ ...reply, denied: false, statement: statementOf(question, clean) }] : [];
  }
  // "Yes, pets are allowed" says it all again; "Yes, in the garden" doesn't. A question about "you" is small talk.
  if (!statement || /^you\b/i.test(statement) || restates(assertion, statement, !yes)) return undefined;
  const text = answer.slice(start, end);
  const wordEnd = start + text.indexOf(word) + word.length;
  const rest = { ...sentence, start: wordEnd + answer.slice(wordEnd, end).search(/[\p{L}\p{N}]/u) };
  const isElliptical = assertion === '' || keywordsOf(assertion).length === 0;
  return isElliptical
    ? [{ ...reply, statement }]
    : [{ ...reply, end: wordEnd, statement }, standalone(rest, { question: '' })];
}

function restates(assertion: string, statement: string, denied: boolean): boolean {
  const said = new Set(keywordsOf(assertion));
  const asked = keywordsOf(statement);
  const lost = asked.filter((stem) => !said.has(stem));
  const repeats = lost.length <= asked.length / 2 && (denied || !lost.some((stem) => /\d/.test(stem)));
  return repeats && (denied ? negates(assertion) || lost.length > 0 : negates(assertion) === negates(statement));
}

/** A title that the context knows nothing of, such as "Pros", only sorts the answer, and is left out. */
function underLeadIn(
  { start, end, assertion, kind, leadIn }: Sentence,
  isKnown: (text: string) => boolean,
): Claim | undefined {
  if (!leadIn || !needsLeadIn(assertion, kind)) return undefined;
  const opening = withoutAnnouncement(assertionIn(withoutCitations(leadIn.text)));
  const isBinding =
    DANGLING.test(opening) ||
    negates(opening) ||
    (isKnown(opening) && (isPhrase(assertion, '') || hasPronoun(assertion)));
  if (!isBinding) return undefined;
  return { start, end, assertion, statement: completed(opening, assertion), leansOn: leadIn.start };
}

function standalone(
  { start, end, assertion, kind }: Sentence,
  { question, previous }: { question: string; previous?: Claim },
): Claim {
  const claim = { start, end, assertion };
  const phrase = assertion.replace(
    /^(?:It is|It was|It's|That is|That was|That would be|The answer is) (?=[\p{Lu}\d])/u,
    '',
  );
  if (!previous && kind === 'paragraph' && question.trim() && wantsPhrase(question) && isPhrase(phrase, question)) {
    return { ...claim, statement: statementOf(question, phrase), leansOn: 'question' };
  }
  if (previous && hasPronoun(assertion)) {
    const statement = resolvePronoun(assertion, previous.statement);
    const together = `${previous.assertion} ${assertion}`;
    const isUseful = statement !== assertion && Buffer.byteLength(together) <= MAX_CLAIM_BYTES;
    return { ...claim, statement, alternative: isUseful ? together : undefined, leansOn: previous.start };
  }
  return { ...claim, statement: assertion.replace(/(?:, including|, such as)?:$/, '.') };
}

/** A few words with no verb of their own, such as "Paris" or "about 40 days". */
function isPhrase(assertion: string, question: string): boolean {
  if (FINITE_VERB.test(assertion) || VERB_AFTER_SUBJECT.test(assertion)) return false;
  const words = assertion.split(' ');
  const asked = new Set(keywordsOf(question));
  const repeated = keywordsOf(assertion).filter((stem) => asked.has(stem)).length;
  if (words.length === 1) return !/\p{sc=Han}|\p{sc=Thai}/u.test(assertion) || (assertion.length < 7 && repeated < 2);
  const ordinary = words.filter((word) => /^\p{Ll}/u.test(word)).length;
  return words.length <= 10 && (ordinary === 0 || (ordinary <= 3 && words.length <= 6 && repeated < 2));
}
