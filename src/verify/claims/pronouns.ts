const PRONOUN = /^((?:(?!If |When |While )[^,]{1,30}, )?)(he|she|it|they|his|her|its|their)(?= |'s )/i;
/** "It is important to…" refers to nothing. */
const DUMMY = /^it(?: is| was|'s| can| may| will)(?: \w+){1,3} (?:to|that)\b/i;

const VERB = String.raw`(?:is|are|was|were|has|have|had|can|will|may|must|\p{Ll}{2,}ed|\p{Ll}{2,}s(?! (?:is|are|was|were|have|can|of|and|\p{Ll}+ed)\b))\b`;
const NAME = new RegExp(
  String.raw`^(?:(?:Dr|Mr|Mrs|Ms|Prof)\. )?\p{Lu}[\p{L}'-]+(?: \p{Lu}[\p{L}'-]+){0,4}(?= ${VERB}|, (?:an?|the|who|located) )`,
  'u',
);
const NOUN_PHRASE = new RegExp(
  String.raw`^(?:The|Our|Your|This|These) (?:[\p{L}\d-]+ ){0,2}?[\p{L}\d-]+(?= ${VERB})`,
  'u',
);
const NOT_A_NAME =
  /^(?:An?|In|On|At|If|To|For|After|As|By|There|This|That|These|Those|Some|Many|Most|You|We|One|Another|Other|All|Both|Each)\b|^(?:The|Our|Your)$/;

export function hasPronoun(sentence: string): boolean {
  const match = PRONOUN.exec(sentence);
  return match !== null && !DUMMY.test(sentence.slice(match[1]!.length));
}

/** Replaces a sentence's leading pronoun with the subject of the sentence before, where that plainly fits. */
export function resolvePronoun(sentence: string, previous: string): string {
  const [opening = '', before = '', pronoun = ''] = PRONOUN.exec(sentence) ?? [];
  if (!opening || PRONOUN.test(previous)) return sentence;
  const found = NAME.exec(previous)?.[0];
  const name = found && !NOT_A_NAME.test(found) && !/'s$/.test(found) ? found : undefined;
  const subject = /^(?:he|she|his|her)$/i.test(pronoun) ? name : (name ?? NOUN_PHRASE.exec(previous)?.[0]);
  if (!subject) return sentence;
  const plural = /[^su]s$/.test(subject);
  if (/^the/i.test(pronoun) ? !plural : plural && !name) return sentence;
  const possessive = /^(?:his|her|its|their)$/i.test(pronoun) ? "'s" : '';
  return `${before}${subject}${possessive}${sentence.slice(opening.length)}`;
}
