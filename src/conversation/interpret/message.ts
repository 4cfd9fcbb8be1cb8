// Finds the questions in a message, and what else it says.
import { ANY_MARKER } from '../../text/markers.ts';
import { oneLine } from '../../text/markup.ts';
import { splitSentences } from '../../text/sentences.ts';
import { keywordsOf, wordsOf } from '../../text/words.ts';
import { smallTalkReply } from '../small-talk.ts';
import { isFollowUp, pointsBack, standaloneQuestion, subjectsOf } from '../standalone.ts';

/** In characters. A shorter message with one question is searched whole, since the rest of it is what it asks about. */
export const LONG = 150;

const VERB = "(?:is|are|was|were|am|do|does|did|has|have|can|could|will|would|should|must|may)(?:n['’]?t|['’]t)?";
const SUBJECT = String.raw`(?:i|we|you|he|she|they|it|there|this|that|the|an?|my|our|your)\b`;
/** A question word before its verb, or a verb before its subject. "When I was away" and "Do not guess" are neither. */
const ASKING = String.raw`(?:(?:wh(?:o|ose|at|ich|en|ere|y)|how)(?:['’]?s\b|(?: (?!${SUBJECT})\w+){0,3}? ${VERB}\b|(?<=who) (?!${SUBJECT})\w|(?<=what) \w+(?:s|ed)\b|(?<=how) (?:to|(?:many|much)(?: (?!${SUBJECT})\w+){1,7}? ${VERB})\b)|${VERB} ${SUBJECT})`;
const OPENS_ASKING = new RegExp(`^${ASKING}`, 'i');
const JOINED = new RegExp(`(?:,? (?:and also|and|also|plus),?|;) (?=${ASKING})`, 'i');
const RUNS_INTO = new RegExp(String.raw`(?:[,;:–—]| -|\b(?:so|anyway)) (?=${ASKING})`, 'i');
const REPORTED =
  /\b(?:wonder(?:ing|ed)?|(?:to|me|you|anyone) know|tell me|to ask|find out) ((?:wh(?:o|at|ich|en|ere|y|ether)|how|if) .+)/i;
const REQUEST = /^(?:please )?(?:tell|show|give|explain|describe|list|summari[sz]e)\b/i;
const LEAD = new RegExp(
  String.raw`^(?:${ANY_MARKER}\s+|\(?\w\)\s*)?(?:(?:and|also|but|so|oh|anyway|then|plus|first|second|third|finally|lastly|by the way|btw|hi|hello|hey)\b(?!-)[\s,]+)*`,
  'i',
);
/** Where a prompt's template puts the user's words. */
const LABEL =
  /(?<=^|[\n.!?:]\s{0,9})\W{0,4}(?:(?:user|customer)(?:['’]s)? )?(?:question|query|user|q)\W{0,2}:|<question>/gi;
const AFTER_LABELLED = /\n\W{0,4}(?:answer|a|assistant|context|response)\W{0,2}:|<\/question>/i;
/** "Can you help?" and "Any ideas?" ask nothing of their own. */
const APPEAL = new Set(keywordsOf('help idea advice advise know think anyone someone sense right ok question'));

export interface Message {
  readonly questions: readonly string[];
  /** Its other sentences. */
  readonly remarks: readonly string[];
}

export function readMessage(message: string): Message {
  const label = message.length > LONG ? [...message.matchAll(LABEL)].at(-1) : undefined;
  const text =
    (label &&
      message
        .slice(label.index + label[0].length)
        .split(AFTER_LABELLED)[0]!
        .trim()) ||
    message;
  if (text !== message && splitSentences(text).length === 1) return { questions: clausesAsked(text), remarks: [] };

  const sentences = splitSentences(text)
    .map(({ start, end }) => oneLine(text.slice(start, end)).replace(LEAD, ''))
    .filter((sentence) => !smallTalkReply(sentence))
    .flatMap(withoutRunUp);
  const asked = sentences.map(questionIn);
  // A prompt's own orders open the same way, but the user's words come last.
  if (message.length > LONG && !asked.some(Boolean) && REQUEST.test(sentences.at(-1) ?? ''))
    asked[asked.length - 1] = sentences.at(-1);
  const remarks = sentences.filter((_, at) => !asked[at]);
  const questions = asked.flatMap((question) => (question ? clausesAsked(question) : []));
  return { questions: questions.length > 0 || text === message ? questions : [oneLine(text)], remarks };
}

/** A long sentence may end in its question, and any sentence in several: "Two things: when is…, and where is…?" */
function withoutRunUp(sentence: string): string[] {
  const turn = OPENS_ASKING.test(sentence) ? null : RUNS_INTO.exec(sentence);
  if (!turn) return [sentence];
  const [runUp, asked] = [sentence.slice(0, turn.index), sentence.slice(turn.index + turn[0].length)];
  if (sentence.length > LONG) return [runUp, asked];
  const clauses = clausesAsked(asked);
  if (clauses.length === 1) return [sentence];
  // Before a comma, it is a condition of each: "On the Pro plan, …"
  return turn[0] === ', ' ? clauses.map((clause) => `${runUp}, ${clause.replace(/\W?$/, '?')}`) : [runUp, asked];
}

function questionIn(sentence: string): string | undefined {
  if (/\?\W{0,3}$/.test(sentence.slice(-4))) return sentence;
  // An initial, in a message without capitals.
  if (/ [a-z]\.$/.test(sentence.slice(-3))) return undefined;
  // With a full stop, "Do the following." is an order.
  if (OPENS_ASKING.test(sentence) && (/^(?:wh|how)/i.test(sentence) || !/[.!:]$/.test(sentence))) return sentence;
  return REPORTED.exec(sentence)?.[1];
}

/** "When is lunch and how much is parking?" is two questions. "When and where is lunch?" is one. */
function clausesAsked(question: string): string[] {
  const clauses = question.split(JOINED);
  const isSeveral = clauses.every((clause) => OPENS_ASKING.test(clause) && wordsOf(clause).length >= 3);
  if (!isSeveral || !question.endsWith('?')) return isSeveral ? clauses : [question];
  return clauses.map((clause) => clause.replace(/\??$/, '?'));
}

/** The words by which a question names its subject. */
export function ownSubjectsOf(question: string): string[] {
  return subjectsOf(question).filter((stem) => !APPEAL.has(stem));
}

/** Whether a question can't be understood without something said before it. */
export function leansOnRemarks(question: string): boolean {
  return ownSubjectsOf(question).length === 0 || pointsBack(question) || /\b(?:ones?|another)\W*$/i.test(question);
}

/** Makes each of several questions stand alone. One that names no subject stays with the one before it. */
export function standingAlone(questions: readonly string[]): string[] {
  const alone: string[] = [];
  for (const question of questions) {
    const previous = alone.at(-1);
    const isAppeal = ownSubjectsOf(question).length === 0 && subjectsOf(question).length > 0;
    if (isAppeal || (!previous && subjectsOf(question).length === 0)) continue;
    if (!previous || !isFollowUp(question)) alone.push(question);
    else if (pointsBack(question) && PRONOUN.test(question)) alone.push(question.replace(PRONOUN, topicOf(previous)));
    else if (ownSubjectsOf(question).length === 0) alone.splice(-1, 1, `${previous} ${question}`);
    else alone.push(standaloneQuestion(question, [{ role: 'user', content: previous }]));
  }
  return [...new Set(alone)];
}

const PRONOUN = /\b(?:it|they|them)\b/;

/** The longest run of words that name a question's subject, or the last of those. */
export function topicOf(question: string): string {
  const subjects = subjectsOf(question);
  const runs: string[][] = [[]];
  for (const { start, end, stem, content } of wordsOf(question)) {
    if (content && subjects.includes(stem)) runs.at(-1)!.push(question.slice(start, end));
    else runs.push([]);
  }
  return `the ${runs.reduce((longest, run) => (run.length >= longest.length ? run : longest)).join(' ')}`;
}
