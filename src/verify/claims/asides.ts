// The plainest courtesies and refusals, which need no model. Each pattern matches all of a clause, or nothing.
import { quantitiesOf } from '../../text/quantities.ts';
import { FINITE_VERB } from '../lead-ins.ts';

const any = (...patterns: string[]): string => `(?:${patterns.join('|')})`;
/** Any run of these words. */
const run = (words: string): string => `(?: (?:${words.replaceAll(' ', '|')}))*`;

const GIVEN = '(?:given|provided|above|available|retrieved|supplied|structured)';
const SOURCES = String.raw`(?:(?:the|these|those|this|your|my|any of the) )?(?:${GIVEN} ){0,2}(?:passages?|documents?|documentation|docs|(?:help )?(?:pages?|articles?)|handbook|guide|manual|context|sources?|texts?|information|data|excerpts?|material|knowledge base)(?: \d\b(?:(?:,| and|, and| &) \d\b){0,4})?(?: ${GIVEN}| i have)?`;
const I_AM = "(?:i am|i'm)";

const ATTRIBUTION = new RegExp(
  any(
    `^(?:based (?:solely |only )?on|according to|as (?:stated|mentioned|described|noted) in|as per|from|in) ${SOURCES}(?: ?[,:] ?| (?=the |it |there |i ))`,
    `^${SOURCES} (?:also )?(?:state|say|mention|suggest|indicate|note|explain|report|highlight|add|show)s? that `,
    `,? (?:as (?:stated|mentioned|described|noted) in|according to) ${SOURCES}(?=[.,]|$)`,
  ),
  'gi',
);

const FILLER = any(
  "(?:hi|hello|hey)(?: there)?|good (?:morning|afternoon|evening|luck)|sure(?: thing)?|certainly|of course|absolutely|ok(?:ay)?|alright|well|oh|no problem|you're welcome|(?:good)?bye|cheers|(?:best|kind) regards",
  `(?:${I_AM} )?(?:so |very |really )?(?:sorry|afraid)(?: to hear that| about that| for the (?:wait|confusion|inconvenience|trouble))?|i apologi[sz]e|(?:my )?apologies|unfortunately`,
  "(?:that's |that is |what )?(?:an? )?(?:great|good|excellent|interesting)(?: question| point)?|(?:that's|that is|you're|you are) (?:true|right|correct)|i (?:agree|see|understand)",
  `however|additionally|in addition|furthermore|moreover|overall|therefore|thus|finally|lastly|also|so|in (?:summary|short|conclusion)|to (?:summari[sz]e|answer your question)|answer|summary|note`,
);
const MORE_HELP = `if (?:you|there)(?:'d|'s)?${run('have need want would like is are any more further other additional anything something else questions help assistance information details clarification i can you with')}`;
const COURTESY = any(
  'thank(?:s| you)(?: (?:so|very) much)?(?: for (?:asking|waiting|reaching out|(?:your|the) (?:question|patience)))?|have an? (?:great|good|nice|lovely) day',
  '(?:i )?hope (?:this|that|it)(?: information)? (?:helps|(?:is|was) helpful|answers your question)',
  `(?:please |just )?(?:let (?:me|us) know|(?:feel free|don't hesitate) to (?:ask|reach out|let me know))(?: ${MORE_HELP})?|${MORE_HELP}`,
  `(?:${I_AM} |i'd be )?(?:happy|glad) (?:to|i could) (?:help|assist)(?: you)?(?: with that)?`,
  `(?:here|below)(?:'s| is| are)${run(String.raw`a an the my some what how i found brief short quick concise objective summary overview steps answer details of to do it your question article text news in within \d+(?=\swords) words`)}`,
  `(?:let me|i'll|i will) (?:look|search|check|find out)${run('that this it up into for you the handbook documents documentation')}`,
  `please (?:contact|ask|check with) (?:support|the front desk|customer (?:support|service))|(?:please|could you) rephrase(?: (?:the|your) question)?`,
  // The same in a few other languages.
  '[¡¿]?(?:hallo|bonjour|hola|ciao|olá|danke|merci|gracias|你好|您好|谢谢|こんにちは|(?:das weiß ich|ich weiß(?: es)?) (?:leider )?nicht|je ne sais pas|no (?:lo )?sé|non lo so|não sei|я не знаю|(?:抱歉，|对不起，)?我?不知道|わかりません|分かりません)',
);
const PLAIN_ASIDE = new RegExp(`^${any(FILLER, COURTESY)}$`, 'iu');

const NO_FACTS =
  '(?:any |enough |that |the |this |sufficient |an )?(?:specific |relevant |further |more )?(?:information|details|answer|mention)';
/** Its last group is what the speaker knows nothing about. */
const REFUSAL = new RegExp(
  `^(?:${I_AM} (?:afraid|sorry) )?${any(
    `(?:i|we) (?:cannot|can't|could not|couldn't|do not|don't|did not|didn't) (?:know|(?:have|provide|give) ${NO_FACTS})`,
    `(?:i (?:cannot|can't|could not|couldn't|do not|don't|did not|didn't)|(?:${I_AM} |i was )?(?:unable|not able) to) (?:tell|say|find|answer|see|determine|confirm|help with)`,
    `(?:${I_AM} )?(?:not sure|unsure)|(?:i have )?no idea|(?:unknown|n/a|not found)$|no answer(?: (?:provided|given|found))?`,
    `${SOURCES} (?:do not|don't|does not|doesn't) (?:\\w+ly )?(?:say|state|mention|specify|cover|address|answer|discuss|(?:provide|contain|include|give|have) ${NO_FACTS})`,
    `(?:there is|there's|i have|i found) (?:(?:no|not enough) ${NO_FACTS}|nothing(?= about | in ${SOURCES}))|nothing in ${SOURCES} (?:answers|mentions|covers)`,
    `(?:that|this|it)(?: is not|'s not| isn't) (?:mentioned|specified|stated) in ${SOURCES}$`,
  )}( .*)?$`,
  'i',
);

const IN_SOURCES = new RegExp(` (?:in|from|based on) ${SOURCES}$`, 'i');
const JOINT = /\s*(?:(?:[,;:!—–]|\s-)\s*(?:(?:but|though|although) )?| (?:but|though|although) )/gi;

/** Without the talk about its own sources, such as "According to the documents,". */
export function withoutAttribution(sentence: string): string {
  return sentence.replace(ATTRIBUTION, '');
}

/** What is left of a sentence without the asides at its ends. Empty when it asserts nothing. */
export function assertionIn(sentence: string, question = ''): string {
  const joints = [...sentence.matchAll(JOINT)].filter(
    ({ index }) => !/^\d[,:]\d/.test(sentence.slice(index - 1, index + 2)),
  );
  const starts = [0, ...joints.map(({ 0: joint, index }) => index + joint.length)];
  const ends = [...joints.map(({ index }) => index), sentence.length];
  const asserts = starts.map((start, index) => {
    const clause = sentence.slice(start, ends[index]);
    return (
      !isAside(clause, question) && !(index === 0 && joints.length > 0 && /^(?:yes|yeah|yep|no|nope)$/i.test(clause))
    );
  });
  const [first, last] = [asserts.indexOf(true), asserts.lastIndexOf(true)];
  if (first < 0) return '';
  const isCut = /[\p{L}\p{N}]/u.test(sentence.slice(ends[last]));
  const rest = isCut ? `${sentence.slice(starts[first], ends[last])}.` : sentence.slice(starts[first]);
  return withoutAttribution(rest).replace(/^(?:please )?note that |^(?:did|do) you know that (.*)\?$/i, (_, told) =>
    told ? `${told}.` : '',
  );
}

function isAside(text: string, question: string): boolean {
  const clause = text.replace(/^[^\p{L}\p{N}¡¿]+|[^\p{L}\p{N}]{1,20}$/gu, '');
  if (!/[\p{L}\p{N}]/u.test(clause) || PLAIN_ASIDE.test(clause)) return true;
  const refusal = REFUSAL.exec(clause);
  return refusal !== null && isTopic(refusal[1] ?? '', question);
}

/** Whether the words only say what was asked: no figure or name of their own, and no clause that is taken as true. */
function isTopic(text: string, question: string): boolean {
  const words = text.replace(IN_SOURCES, '');
  const figures = quantitiesOf(words).map(({ start, end }) => words.slice(start, end));
  const names = words.match(/(?<= )(?!I\b)\p{Lu}\S*|\S*[\d@/]\S*/gu) ?? [];
  if ([...figures, ...names].some((own) => !question.toLowerCase().includes(own.toLowerCase()))) return false;
  if (/[()]|\b(?:because|since|so|probably|maybe|perhaps)\b|\bwhy .|\b(?:and|that) \S+ \S+ \S/i.test(words))
    return false;
  return /\b(?:whether|if|how|what|when|where|who|which)\b/i.test(words) || !FINITE_VERB.test(words);
}
