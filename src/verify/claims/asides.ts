// What an answer says besides its claims: courtesies, refusals, and talk about its own sources.
import { negates } from '../../text/words.ts';
import { DANGLING } from '../lead-ins.ts';

const SOURCES = String.raw`(?:(?:the|these|those|this|your|my|all|any of the|all three) )?(?:(?:given|provided|above|available|retrieved|supplied|structured) ){0,2}(?:passages?|documents?|documentation|context|sources?|texts?|articles?|information|data|excerpts?)\b(?: \d\b(?:(?:,| and|, and| &) \d\b){0,4})?(?: (?:provided|given|above|available|you provided|i have))?`;
const I_AM = "(?:i am|i'm|we are|we're)";
const CANNOT =
  "(?:cannot|can't|can not|could not|couldn't|do not|don't|did not|didn't|(?:am|was|are) (?:unable|not able) to)";

const any = (...patterns: string[]): string => `(?:${patterns.join('|')})`;

const INTERJECTION = any(
  '(?:hi|hello|hey)(?: there)?|good (?:morning|afternoon|evening)|sure(?: thing)?|certainly|of course|ok(?:ay)?|alright|well|oh|ah|wow|hm+|ha(?:ha)*|lol',
  `(?:${I_AM} )?(?:so |very |really )?(?:sorry|afraid)|(?:i|we) apologi[sz]e|(?:my )?apologies|unfortunately|thanks|thank you|no problem|you're welcome`,
  "(?:(?:that's|that is|what) )?(?:an? )?(?:(?:very|really|so|pretty) )?(?:great|good|excellent|interesting|cool|nice|awesome|amazing)(?: question| point| idea| choice| to hear| to know)?",
  "(?:that's|that is|it's|it is|you're|you are) (?:very )?(?:true|right|correct)|i (?:agree|see|understand)|exactly|indeed",
);
const CONNECTIVE =
  'however|additionally|in addition|furthermore|moreover|overall|therefore|thus|finally|lastly|also|so|in (?:summary|short|conclusion|other words)|to (?:summari[sz]e|answer your question)';

const OPENING = new RegExp(
  `^${any(
    `(?:${INTERJECTION}|${CONNECTIVE}|yes|yeah|yep|no|nope|absolutely) ?[,!:—–]+`,
    `(?:but|and|unfortunately|sorry|${I_AM} (?:afraid|sorry)(?: that)?) (?!for |about |to )`,
    `(?:based (?:solely |only )?on|according to|as (?:stated|mentioned|described|noted) in|as per) ${SOURCES}(?: ?[,:]| (?=the |it |there |i ))`,
    `(?:from|in) ${SOURCES} ?[,:]`,
    `${SOURCES} (?:also )?(?:state|say|mention|suggest|indicate|note|explain|report|highlight|add|show)s? that `,
    `${SOURCES} ?:|(?:it can be|we can) (?:concluded?|infer(?:red)?) that `,
    '(?:i|we) (?:do |just |also )?(?:think|believe|know|guess|heard|read|have heard|can tell you)(?: that)? (?!of |about |so\\b)|(?:did|do) you know that |did you know ',
    "(?:please )?note that |(?:it is|it's) (?:important|worth) (?:to note|noting) that |(?:answer|a|summary|note|step \\d+) ?:",
  )}\\s*`,
  'i',
);

const CITATION = new RegExp(
  any(
    String.raw`\( ?(?:\[[^[\]]{1,200}\]\([^()\s]{1,500}\)[,; ]{0,2}){1,8}\)`,
    String.raw`\[\^?\d{1,3}(?:[,;–-] ?\d{1,3}){0,20}\](?:\([^()\s]{1,500}\))?|\[\^[\w-]{1,30}\]|【[^【】]{1,60}】`,
    String.raw`[[(] ?(?:see |from )?(?:passages?|sources?|doc(?:ument)?s?|refs?|context|cite)(?::[^()[\]]{1,80}|[ _#]?\d[^()[\]]{0,40})[\])]`,
    String.raw`[[(][\w/-]{1,80}\.(?:mdx?|pdf|txt|html|docx)(?:[:#,][\w .-]{1,20})?[\])]|\(\p{L}{2,30} et al\.?,? \d{4}\)`,
    `,? (?:as (?:stated|mentioned|described|noted) in|according to) ${SOURCES}(?=[.,]|$)`,
  ),
  'giu',
);

const COURTESY = new RegExp(
  `^${any(
    `(?:${INTERJECTION}|goodbye|bye|enjoy|cheers|good luck|best regards|kind regards)\\W*$`,
    '(?:hi|hello|dear) \\w+\\W*$|thank(?:s| you)(?: (?:so|very) much)?(?: for\\b|\\W*$)|have an? (?:great|good|nice|lovely)\\b',
    "(?:i |we )?hope (?:this|that|it|you)\\b|(?:please |just )?(?:let (?:me|us) know|feel free|don't hesitate|do not hesitate)\\b",
    'if you (?:have|need|want|would like) (?:any |some )?(?:more|further|other|additional|questions|help|anything)\\b.{0,60}(?:let (?:me|us) know|ask|feel free|hesitate|reach out)',
    `(?:${I_AM} |i'd be |i would be |i'll be )?(?:happy|glad|here) (?:to|(?:that )?(?:i|we) could) (?:help|assist)\\b|${I_AM} (?:glad|happy) (?:you|to hear|that you)\\b|i can (?:\\w+ly )?(?:help|answer)\\b`,
    `this (?:information|answer) (?:can be found in|is (?:based on|from|found in|provided in)) ${SOURCES}\\W*$`,
    `(?:sorry|apologies|(?:i|we) apologi[sz]e|${I_AM} sorry) (?:for|about|to hear)\\b|\\(?word count\\b|(?:sources?|references?) ?:`,
  )}`,
  'i',
);

/** What an agent says before it calls a tool. With a figure or a second deed, it is a promise. */
const NARRATION =
  /^(?:(?:first|now),? )?(?:let me|I'll|I will|I'm going to|I need to) (?:\w+ )?(?:look|search|check|find out)\b(?!.* (?:and|then) )[a-z' -]{0,80}[.:!…]*$/i;

/** Sending the user elsewhere asserts nothing, unless it gives a name, number or address. */
const REFERRAL =
  /^(?:Please|You (?:may|might) want to|I(?: would|'d)? (?:recommend|suggest)) (?:contact|consult|check|refer|reach|rephras|try rephras|ask)[^\p{Lu}\d@/]*$/u;

const REFUSAL = new RegExp(
  `^${any(
    `(?:i|we) (?:really |honestly )?${CANNOT} (?:really )?(?:know|tell|say|find|answer|see|determine|confirm|help|provide|locate|verify|give|have (?:any |enough |that |the |this |sufficient )?(?:access|information|details|data|answer|context|idea))\\b`,
    `(?:${I_AM} )?(?:not (?:\\w+ )?(?:sure|certain)|unsure|(?:unable|not able) to (?:answer|find|tell|say|determine|provide|confirm|help))\\b`,
    "(?:i have|i've|i) (?:never|not) heard (?:of|about|that)\\b|(?:i have |i've )?no (?:idea|clue)\\b|(?:don't|do not) know\\b|(?:unknown|n/a|not found|no answer)\\W*$|no answer (?:is |was |can be )?(?:provided|given|found|available)(?: (?:for|to) (?:this|that|the|your) question| in the \\w+)?\\W*$|i (?:have|found) no (?:information|answer|details|comment)\\b",
    "(?:no )?i (?:haven't|have not|don't|do not|didn't|did not)(?=[,.]|$)",
    `(?:none of )?${SOURCES} (?:(?:do not|don't|does not|doesn't|did not) (?:\\w+ly )?(?:say|state|mention|specify|provide|contain|include|cover|give|address|answer|offer|discuss|indicate)|(?:says?|contains?|provides?|has|have) no(?:thing)?)\\b`,
    "(?:there is|there's|there are) (?:no|not enough|insufficient) (?:\\w+ )?(?:information|mention|details)\\b|(?:no|not enough|insufficient) (?:\\w+ )?information\\b",
    `.{0,80}(?:is|are|was)(?: not|n't) (?:\\w+ly )?(?:mentioned|specified|stated|provided|covered|given|found|available) in ${SOURCES}`,
    `(?:there is|there's) nothing (?:about .{1,80} )?in ${SOURCES}|nothing in ${SOURCES}`,
    "it(?: is|'s) (?:not possible|impossible) to (?:say|tell|answer|determine)\\b",
  )}`,
  'i',
);

/** Where an assertion may be attached to a courtesy or a refusal. */
const JOINT =
  /,? (?:but|although|though|however,?|yet) |[;:] | [—–-] |—|, (?:and |as |so |since |because )?(?=(?:i|he|she|the|these|it|its|they|there|our|your|we) )| (?:because|since) /i;

/** A question that offers something or asks the user for something. */
const REQUEST =
  /^(?:(?:would|could|can|may|shall|should|will) (?:you|i|we)|(?:do|did) you (?:want|need|mean|have|try)|(?:are|have) you|is there|does (?:that|this)|how (?:can|may|else)|anything|need|want|which)\b|\b(?:your|you mean|are you|you're)\b/i;
/** A name, a figure or a clause that a question takes for granted: "Why did Ana sell the firm in 2019?" */
const PRESUPPOSITION =
  / \p{Lu}[\p{Ll}\p{Lu}]|\d|\b(?:[Ww]hy|[Hh]ow come)\b|\S (?:when|where|that|who|how|about the|of the) \S+ \S/u;

const PREAMBLE =
  /^(?:here|below)(?:'s| is| are)\b|\b(?:as follows|(?:these|following|the) (?:\w+ )?(?:steps|instructions|tips)|summary|overview|answer to (?:the|your) question)\b/i;

/** The plainest greetings and refusals of a few other languages. */
const FOREIGN_ASIDE =
  /^[¡¿]?(?:hallo|bonjour|hola|ciao|olá|danke|merci|gracias|你好|您好|谢谢|こんにちは|(?:das weiß ich|ich weiß(?: es)?) (?:leider )?nicht|je ne sais pas|no (?:lo )?sé|non lo so|não sei|я не знаю|(?:抱歉，|对不起，)?我?不知道|わかりません|分かりません)[.!。！]?$/iu;

export function withoutCitations(text: string): string {
  return text.replace(CITATION, '');
}

/** What a sentence asserts, without its opening words and asides. Empty when it asserts nothing. */
export function assertionIn(sentence: string): string {
  if (FOREIGN_ASIDE.test(sentence)) return '';
  let rest = sentence;
  for (;;) {
    if (NARRATION.test(rest)) return '';
    const opening = OPENING.exec(rest);
    if (opening) {
      rest = rest.slice(opening[0].length);
      if (/^(?:did|do) you know/i.test(opening[0])) rest = rest.replace(/\?$/, '.');
    } else if (COURTESY.test(rest) || REFUSAL.test(rest) || REFERRAL.test(rest) || isPlainQuestion(rest)) {
      const tagged = /^(.+), (?:right|ok|isn't it|doesn't it|aren't they)\?$/i.exec(rest);
      if (tagged) return `${tagged[1]}.`;
      const joint = JOINT.exec(rest);
      if (!joint) return '';
      rest = rest.slice(joint.index + joint[0].length);
    } else {
      // An aside may also trail the assertion.
      const joint = JOINT.exec(rest);
      const tail = joint ? rest.slice(joint.index + joint[0].length) : '';
      const trailing = joint && (COURTESY.test(tail) || REFUSAL.test(tail)) && assertionIn(tail) === '';
      return trailing ? `${rest.slice(0, joint.index)}.` : /[\p{L}\p{N}]/u.test(rest) ? rest : '';
    }
  }
}

function isPlainQuestion(sentence: string): boolean {
  return /[?？؟]\W{0,2}$/.test(sentence) && (REQUEST.test(sentence) || !PRESUPPOSITION.test(sentence));
}

/** What a lead-in says about its subject: "Here are the banned items:" becomes "the banned items:". */
export function withoutAnnouncement(leadIn: string): string {
  const rest = leadIn.replace(/^(?:here|below)(?:'s| is| are) (?:a list of |some )?|,? as follows(?=:$)/gi, '');
  return PREAMBLE.test(rest) && !negates(rest) ? '' : rest;
}

/** "Here are the steps:" and the like, which only announce what follows. */
export function isPreamble(assertion: string): boolean {
  const hasFigure = /\d/.test(assertion.replace(/\d+[ -](?:words?|steps|sentences)/g, ''));
  if (!assertion.endsWith(':'))
    return /^(?:here|below)(?:'s| is| are) (?:an?|the|my|some|how|what)\b[^:,]*$/i.test(assertion) && !hasFigure;
  return (
    !hasFigure &&
    (PREAMBLE.test(assertion) ||
      (DANGLING.test(assertion) && !/, (?:including|such as):$/.test(assertion)) ||
      assertion.split(' ').length <= 5)
  );
}
