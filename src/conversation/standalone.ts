// Makes a question in an English conversation stand alone.
import type { Message } from '../core/models.ts';
import { demand } from '../core/validate.ts';
import { keywordsOf, wordsOf } from '../text/words.ts';
import { smallTalkReply } from './small-talk.ts';

/** A conversation may run to megabytes, and reading it all would hold up the event loop. */
const MESSAGES_READ = 100;
const CHARACTERS_READ = 1000;

const LEADING_PLEASANTRY = /^(?:(?:ok(?:ay)?|thanks|thank you|great|got it|i see|cool|oh)\b[\s,.!]*)+/i;

const CONNECTIVE = /^(?:(?:and|but|or|so|also|then|same)\b[\s,]*)+/i;
const WHAT_ABOUT = /^(?:what|how) about\s+/i;
const ASKS =
  /^(?:wh(?:o|om|ose|at|ich|en|ere|y)|how|is|are|was|were|am|do|does|did|has|have|can|could|will|would|should|must|may|tell|explain|show|list|give|describe)\b/i;
/** "this" and "that" before a noun, and the "it" of "is it possible to", point at nothing earlier. */
const POINTS_BACK =
  /\b(?:it(?! \w+ (?:to|that)\b)|its|they|them|their|he|she|him|his|her|those|these|the same|(?:that|this) one)\b|\b(?:that|this|there)(?=\W*$)|\b(?:is|was|does|did|will|would|can) (?:that|this)\b/i;
/** Questions about the assistant or the hour, which look like follow-ups and aren't. */
const NO_REFERENT =
  /^(?:(?:who|what|where|how old) are you|are you|what can you do|what (?:time|day|date|year) is it(?: now| today)?\W*$)/i;
const PREPOSITION = /^(?:for|in|on|at|with|without|during|after|before|from|to|under|by)$/i;
/** Words that ask about any subject, and so name none. */
const GENERAL = new Set(
  keywordsOf(
    'much many long often soon far big old cost price mean work take happen need get apply use go tell say explain more else again detail example please exactly really one possible allowed true still',
  ),
);

/** Whether the question seems to lean on an earlier one: it is a fragment, names no subject, or points back. */
export function isFollowUp(question: string): boolean {
  const text = question.trim().replace(LEADING_PLEASANTRY, '');
  const core = text.replace(CONNECTIVE, '');
  if (NO_REFERENT.test(core)) return false;
  if (WHAT_ABOUT.test(core) || /^what if\b/i.test(core) || subjectsOf(core).length === 0) return true;
  const [opener = '', ...rest] = core.split(/\s+/);
  const hasOwnQuestion =
    ASKS.test(core) || ASKS.test(rest.join(' ')) || core.split(', ').some((part) => ASKS.test(part));
  if (!hasOwnQuestion && (core !== text || PREPOSITION.test(opener))) return true;
  return pointsBack(core);
}

export function pointsBack(question: string): boolean {
  // In a longer question, a pronoun mostly has its noun beside it. "IT" is a department.
  const pointer = POINTS_BACK.exec(question.replace(/\bIT\b/g, 'XX'));
  return pointer !== null && subjectsOf(question.slice(0, pointer.index)).length < 2;
}

/** The question as it would be asked with no conversation before it. Only the user's own messages are drawn on. */
export function standaloneQuestion(question: string, messages: readonly Message[] = []): string {
  let topic: string | undefined;
  for (const { role, content } of messages.slice(-MESSAGES_READ)) {
    const said = content.trim();
    if (role !== 'user' || said === '' || smallTalkReply(content)) continue;
    const opening = said.slice(0, CHARACTERS_READ);
    topic = topic && isFollowUp(opening) ? (substituted(topic, opening) ?? topic) : said.slice(-CHARACTERS_READ);
  }
  if (!topic || smallTalkReply(question) || !isFollowUp(question)) return question;
  return substituted(topic, question) ?? `${topic} ${question.trim().replace(LEADING_PLEASANTRY, '')}`;
}

/** An LLM's rewording, unless it has lost the question or run on into an answer. Otherwise `standaloneQuestion`. */
export async function rewordToStandAlone(
  question: string,
  messages: readonly Message[],
  rewrite?: () => Promise<string>,
): Promise<string> {
  const byRule = standaloneQuestion(question, messages);
  if (!rewrite || messages.length === 0 || !isFollowUp(question)) return byRule;
  const reworded = (await rewrite()).trim();
  const isQuestion = /^[^\n<]+[?？]$/.test(reworded) && reworded.length <= question.length + 300;
  const kept = subjectsOf(reworded);
  const isFaithful = subjectsOf(question).every((stem) => kept.includes(stem));
  return isQuestion && isFaithful && reworded !== question ? reworded : byRule;
}

/** What should choose a quotation: where a follow-up was only put after the earlier question, its own words. */
export function focusOf(asked: string, searched: string): string {
  return searched.endsWith(asked) && subjectsOf(asked).length > 0 ? asked : searched;
}

/** The stems of the words by which a question names what it is about. */
export function subjectsOf(question: string): string[] {
  return [...new Set(keywordsOf(question.trim().replace(LEADING_PLEASANTRY, '')))].filter((stem) => !GENERAL.has(stem));
}

export function validateMessages(messages: readonly Message[] | undefined): void {
  if (messages === undefined) return;
  demand(Array.isArray(messages), '`messages`', 'a list', messages, 'INVALID_INPUT');
  for (const [index, message] of messages.entries()) {
    const isValid = ['user', 'assistant'].includes(message?.role) && typeof message.content === 'string';
    const requirement = 'an object with `role`, "user" or "assistant", and `content`, a string';
    demand(isValid, `Message ${index + 1}`, requirement, message, 'INVALID_INPUT');
  }
}

/** "What is the fee for monthly plans?" and "And for annual plans?" give "What is the fee for annual plans?" */
function substituted(topic: string, followUp: string): string | undefined {
  const fragment = followUp
    .trim()
    .replace(LEADING_PLEASANTRY, '')
    .replace(CONNECTIVE, '')
    .replace(WHAT_ABOUT, '')
    .replace(/[\s?.!]{1,9}$/, '');
  const parts = wordsOf(fragment);
  if (parts.length < 2 || parts.length > 6 || ASKS.test(fragment) || POINTS_BACK.test(fragment)) return undefined;
  const words = wordsOf(topic);
  const opener = PREPOSITION.test(parts[0]!.form) ? parts[0]!.form : undefined;
  const isArticle = (index: number): boolean => /^(?:an?|the|my|our)$/.test(words[index]?.form ?? '');

  let first = words.findLastIndex(({ form }) => form === opener);
  let last = words.findLastIndex(({ stem, content }) => content && stem === parts.at(-1)!.stem);
  if (first >= 0 && last < first) {
    // The phrase that the same preposition opens.
    for (last = first; words[last + 1]?.content || isArticle(last + 1); ) last++;
  } else if (first < 0 && last >= 0 && !opener) {
    // The phrase that ends in the same noun.
    first = words[last - 1]?.content ? last - 1 : last;
    if (!parts[0]!.content && isArticle(first - 1)) first--;
  } else if (first < 0) {
    return opener && `${topic.replace(/[\s?.!]{1,9}$/, '')} ${fragment.replace(/^\w+/, opener)}?`;
  }
  const phrase = opener ? fragment.replace(/^\w+/, opener) : fragment;
  return topic.slice(0, words[first]!.start) + phrase + topic.slice(words[last]!.end);
}
