import type { Span } from '../../core/document.ts';
import { quantitiesOf } from '../../text/quantities.ts';
import { keywordsOf, negates } from '../../text/words.ts';
import { linksIn } from '../citations/links.ts';
import type { PassageNames } from '../citations/markers.ts';
import { completed, DANGLING, FINITE_VERB, needsLeadIn } from '../lead-ins.ts';
import { assertionIn } from './asides.ts';
import { plainWords } from './plain-words.ts';
import { hasPronoun, resolvePronoun } from './pronouns.ts';
import { affirmedBy, statementOf, wantsPhrase } from './questions.ts';
import { type Form, MAX_CLAIM_BYTES, type Sentence, sentencesOf } from './sentences.ts';

export interface Claim extends Span {
  readonly form: Form;
  /** The claim's own words, without markup and citations. */
  readonly assertion: string;
  /** The assertion made to stand alone, for the model. */
  readonly statement: string;
  /** The heading and the lead-in that it stands under. */
  readonly under: readonly string[];
  /** Another reading, tried when the first finds no support. */
  readonly alternative?: string;
  /** True for a "No": the context has to contradict the statement. */
  readonly denied?: boolean;
  /** What it can't be understood without: the question, or the answer from this offset. */
  readonly leansOn?: 'question' | number;
}

export interface Splitting {
  /** Whether the context speaks of something. */
  readonly isKnown?: (text: string) => boolean;
  readonly names?: PassageNames;
  /** For a checker that reads a sentence as it was written, with its "Yes," and its courtesies. */
  readonly keepsWhole?: boolean;
}

type Asserting = Sentence & Pick<Claim, 'assertion' | 'under'>;

const YES_OR_NO =
  /^(?:(yes|yeah|yep|yup|correct|true|absolutely|definitely|👍)|no|nope|false|incorrect|👎)(?=[^\p{L}\p{N}]*$| ?[,—–:;])/iu;
/** These open an answer as often as they give one, so they are a "yes" only where nothing else is said. */
const ASSENT =
  /^(?:of course|sure|certainly|exactly|indeed|(?:that's|that is|you're|you are) (?:right|correct|true))\W*$/i;
const VERB_AFTER_SUBJECT = /(?:^The \S+|(?:^| )[^\p{Ll}\d\s]\S*) \p{Ll}{2,}(?:s|ed) (?!of )/u;

/** Everything in the answer that may assert something. Only what is wholly a known aside is left out. */
export function splitClaims(answer: string, question: string, splitting: Splitting = {}): Claim[] {
  const { isKnown = () => false, names, keepsWhole = false } = splitting;
  const sentences = sentencesOf(answer, names).map((sentence): Asserting => {
    const { form, clean, heading, leadIn } = sentence;
    const rest = form === 'code' ? clean : assertionIn(clean, question);
    const under = [heading, leadIn && plainWords(leadIn.text, names)].flatMap((text) => text || []);
    return { ...sentence, assertion: keepsWhole && rest ? clean : rest, under };
  });
  const claims: Claim[] = [];
  let previous: Claim | undefined;
  let asked = question;
  for (const [index, sentence] of sentences.entries()) {
    const { start, end, form, clean, assertion, under } = sentence;
    const reply = replyIn(answer, sentence, asked, keepsWhole);
    if (reply)
      claims.push(
        ...(keepsWhole && reply.length === 1 ? reply.map((one) => withReason(one, sentences[index + 1])) : reply),
      );
    else if (assertion && form !== 'reference') {
      const bound = underLeadIn(sentence, isKnown);
      // A lead-in that can't stand alone is checked with the items that complete it.
      const last = claims.at(-1);
      const isAbove = bound && last?.form === 'title' && last.end === sentence.leadIn?.end;
      if (isAbove && isIncomplete(last.assertion) && !/\d/.test(last.assertion)) claims.pop();
      claims.push(bound ?? standalone(sentence, { question, previous, keepsWhole }));
    } else if (linksIn(answer.slice(start, end), names).length > 0)
      claims.push({ start, end, form: 'reference', assertion: clean, statement: clean, under });
    if (claims.at(-1)?.form === 'statement') previous = claims.at(-1);
    // The answer may put a question of its own. The user's is answered once, near the start.
    if (clean.endsWith('?')) asked = clean;
    else if (reply || claims.length > 1) asked = '';
  }
  const assent = claims.length === 0 ? sentences.find(({ clean }) => ASSENT.test(clean)) : undefined;
  const statement = assent && affirmedBy(question);
  if (!statement || isAboutYou(statement)) return claims;
  return [
    {
      start: assent.start,
      end: assent.end,
      form: 'statement',
      assertion: assent.clean,
      statement,
      under: [],
      leansOn: 'question',
    },
  ];
}

/** A question about "you" is small talk. */
function isAboutYou(statement: string): boolean {
  return /^you\b/i.test(statement);
}

/** The claims of a sentence that opens with "Yes" or "No", or undefined when that word needs no check of its own. */
function replyIn(answer: string, sentence: Asserting, question: string, keepsWhole: boolean): Claim[] | undefined {
  const { start, end, clean, assertion, under } = sentence;
  const [word, yes] = YES_OR_NO.exec(clean) ?? [];
  if (!word) return undefined;
  const statement = affirmedBy(question);
  const reply = { start, end, form: 'statement', assertion: word, under, denied: !yes, leansOn: 'question' } as const;
  if (!/[\p{L}\p{N}]/u.test(clean.slice(word.length))) {
    if (statement) return [{ ...reply, statement }];
    return answer.trim().length === end - start
      ? [{ ...reply, denied: false, statement: statementOf(question, clean) }]
      : [];
  }
  // "Yes, pets are allowed" says it all again; "Yes, in the garden" doesn't.
  if (!statement || isAboutYou(statement) || restates(assertion, statement, !yes)) return undefined;
  if (keepsWhole && assertion && !(yes && isAtOdds(assertion, statement))) return undefined;
  const text = answer.slice(start, end);
  const wordEnd = start + text.indexOf(word) + word.length;
  const rest = { ...sentence, start: wordEnd + answer.slice(wordEnd, end).search(/[\p{L}\p{N}]/u) };
  const isElliptical = assertion === '' || keywordsOf(assertion).length === 0;
  return isElliptical
    ? [{ ...reply, statement }]
    : [
        { ...reply, end: wordEnd, statement },
        standalone({ ...rest, assertion: assertionIn(assertion) }, { question: '' }),
      ];
}

function restates(assertion: string, statement: string, denied: boolean): boolean {
  const said = new Set(keywordsOf(assertion));
  const asked = keywordsOf(statement);
  const lost = asked.filter((stem) => !said.has(stem));
  const repeats = lost.length <= asked.length / 2 && (denied || !lost.some((stem) => /\d/.test(stem)));
  return repeats && (denied ? negates(assertion) || lost.length > 0 : negates(assertion) === negates(statement));
}

/** The checker reads "No, it starts at $50" far better than a question turned round, so a reply is joined to its reason. */
function withReason(reply: Claim, next: Asserting | undefined): Claim {
  if (next?.form !== 'statement' || next.kind !== 'paragraph') return reply;
  const asked = keywordsOf(reply.statement);
  const isRelevant = keywordsOf(next.assertion).some((stem) => asked.includes(stem));
  if (!isRelevant || (!reply.denied && isAtOdds(next.assertion, reply.statement))) return reply;
  const reason = next.assertion.replace(/^(?!I\b)\p{Lu}(?=[\p{Ll} ])/u, (first) => first.toLowerCase());
  return { ...reply, statement: `${reply.denied ? 'No' : 'Yes'}, ${reason}`, denied: false };
}

/** The question's own words, with another figure or a negation: "Yes, it closes at 6" to "Does it close at 8?". */
function isAtOdds(assertion: string, statement: string): boolean {
  const [said, asked] = [keywordsOf(assertion), keywordsOf(statement)];
  const lost = asked.filter((stem) => !said.includes(stem));
  if (lost.length === 0) return negates(assertion) !== negates(statement);
  return said.length === asked.length && lost.every((stem) => /\d/.test(stem));
}

function isIncomplete(leadIn: string): boolean {
  return (DANGLING.test(leadIn) && !/\bsteps\b/.test(leadIn)) || negates(leadIn);
}

/** A title that the context knows nothing of, such as "Pros", only sorts the answer, and is left out. */
function underLeadIn(sentence: Asserting, isKnown: (text: string) => boolean): Claim | undefined {
  const { start, end, form, assertion, under, kind, leadIn } = sentence;
  if (!leadIn || !needsLeadIn(assertion, kind)) return undefined;
  const opening = assertionIn(plainWords(leadIn.text)).replace(
    /^(?:here|below)(?:'s| is| are) |,? as follows(?=:$)/gi,
    '',
  );
  const isBinding = isIncomplete(opening) || (isKnown(opening) && (isPhrase(assertion, '') || hasPronoun(assertion)));
  if (!isBinding) return undefined;
  return { start, end, form, assertion, under, statement: completed(opening, assertion), leansOn: leadIn.start };
}

function standalone(
  { start, end, form, assertion, under, kind }: Asserting,
  { question, previous, keepsWhole }: { question: string; previous?: Claim; keepsWhole?: boolean },
): Claim {
  const claim = { start, end, form, assertion, under };
  const phrase = assertion.replace(
    /^(?:It is|It was|It's|That is|That was|That would be|The answer is) (?=[\p{Lu}\d])/u,
    '',
  );
  const mayAnswer = !previous && form === 'statement' && kind === 'paragraph' && (!keepsWhole || isBare(phrase));
  if (mayAnswer && question.trim() && wantsPhrase(question) && isPhrase(phrase, question)) {
    return { ...claim, statement: statementOf(question, phrase), leansOn: 'question' };
  }
  if (previous && hasPronoun(assertion)) {
    const statement = resolvePronoun(assertion, previous.statement);
    const together = `${previous.assertion} ${assertion}`;
    const isUseful = statement !== assertion && Buffer.byteLength(together) <= MAX_CLAIM_BYTES;
    return { ...claim, statement, alternative: isUseful ? together : undefined, leansOn: previous.start };
  }
  return { ...claim, statement: assertion.replace(/(?:, including|, such as):$/, '.') };
}

/** A word, a name or an amount. The trained checker reads anything longer better as it stands, beside the question. */
function isBare(phrase: string): boolean {
  const words = phrase.split(' ');
  const [amount] = quantitiesOf(phrase);
  if (amount && words.length <= 4) return !/[ '].*[ ']|'/.test(phrase.slice(0, amount.start));
  return !phrase.endsWith('!') && words.slice(1).every((word) => /^\P{Ll}|^(?:of|and|the)$/u.test(word));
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
