// An entailer reads statements, so a bare answer is put into its question's words. It forgives rough grammar.

const BE = 'is|are|was|were|am';
const DO = 'do|does|did';
const AUXILIARY = `${BE}|${DO}|has|have|had|can|could|will|would|should|must|may|might`;
const WH = /\b(who|whom|what|which|when|where|how (?:many|much|long|old|far|big|tall|high|often|large|fast))\b/i;
const PREDICATE =
  /^(?:\p{Ll}{2,}(?:ed|ing|able|ible|ful)|an?|the|in|on|at|both|open|free|born|made|built|held|known|paid|sold|written)$/u;

/** The last sentence that asks something, without its question mark. */
function asked(question: string): string {
  const sentences = question
    .trim()
    .slice(-400)
    .split(/(?<=\?|\p{Ll}{3}[.!])\s+(?=\p{Lu})/u);
  return (sentences.findLast((sentence) => sentence.endsWith('?')) ?? sentences.at(-1)!).replace(/[\s?？]{1,5}$/, '');
}

/** "are pets allowed" becomes "pets are allowed". */
function uninvert(auxiliary: string, clause: string): string {
  if (new RegExp(`^(?:${DO})$`, 'i').test(auxiliary)) return clause;
  const words = clause.split(' ');
  let subject = 1;
  if (!/^(?:i|you|we|it|he|she|they|there)$/i.test(words[0]!)) {
    const least = /^(?:the|an?|my|our|your|this|that|both)$/i.test(words[0]!) ? 2 : 1;
    const predicate = words.findIndex(
      (word, index) => index >= least && PREDICATE.test(word) && !/^(?:of|and|the)$/.test(words[index - 1]!),
    );
    subject =
      predicate > 0
        ? predicate
        : new RegExp(`^(?:${BE})$`, 'i').test(auxiliary)
          ? Math.max(least, words.length - 1)
          : least;
  }
  return words.toSpliced(subject, 0, auxiliary.toLowerCase()).join(' ');
}

/** The statement that "yes" affirms, or undefined when the question isn't of that kind. */
export function affirmedBy(question: string): string | undefined {
  const match = new RegExp(`(?:^|, )(${AUXILIARY}) (.+)`, 'i').exec(asked(question));
  if (!match || (match.index > 0 && WH.test(asked(question).slice(0, match.index)))) return undefined;
  return `${uninvert(match[1]!, match[2]!)}.`;
}

/** Whether the question asks for a name, a thing, a place, a time or a number. */
export function wantsPhrase(question: string): boolean {
  return WH.test(asked(question)) || !/^(?:how|why)\b/i.test(asked(question));
}

/** "Who designed the bridge?" and "Ana Ruiz" become "Ana Ruiz designed the bridge." */
export function statementOf(question: string, phrase: string): string {
  // "Which is older, A or B?" is answered without its choices.
  const text = asked(question).replace(/, [^,]{1,60} or [^,]{1,60}$/, '');
  const answer = phrase.replace(/[.!。]$/, '');
  const all = [...text.matchAll(new RegExp(WH, 'gi'))];
  // Away from the start, all but the last are relative pronouns.
  const wh = all.find(({ index }) => index < 6) ?? all.at(-1);
  if (!wh) return `${text}? ${answer}.`;
  const word = wh[1]!.toLowerCase();
  const before = text.slice(0, wh.index);
  const after = text.slice(wh.index + word.length).replace(/^'s /, ' is ');
  const inverted = new RegExp(`^((?: \\S+){0,3}?) (${AUXILIARY}) (.+)`, 'i').exec(after);
  if (!inverted || before.trim().split(' ').length > 1) {
    const apposition = /^(?:what|which)$/.test(word) && !/^ \p{Ll}+(?:ed|s)\b/u.test(after) && after !== '';
    return apposition
      ? `${before}${before ? 'the' : `${answer} is the`}${after}${before ? ` ${answer}` : ''}.`
      : `${before}${answer}${after}.`;
  }

  const [, noun = '', auxiliary = '', clause = ''] = inverted;
  const counted = /^how (?:many|much)$/.test(word) && /^[\d.,]+$|^\p{Ll}+$/u.test(answer) ? `${answer}${noun}` : answer;
  if (PREDICATE.test(clause.split(' ')[0]!) && !/^(?:an?|the)\b/.test(clause))
    return `${counted} ${auxiliary} ${clause}.`;
  const isSubject =
    !new RegExp(`^(?:${BE}|${DO})$`, 'i').test(auxiliary) && !/^(?:I|i|you|we|he|she|it|they)\b/.test(clause);
  if (/^(?:who|what|which)$/.test(word) && isSubject) return `${answer} ${auxiliary} ${clause}.`;
  const isCopula = new RegExp(`^(?:${BE})$`, 'i').test(auxiliary) && !PREDICATE.test(clause.split(' ').at(-1)!);
  const body = isCopula && !/^there\b/.test(clause) ? `${clause} ${auxiliary}` : uninvert(auxiliary, clause);
  return `${body} ${prepositionFor(word, noun, before, answer)}${counted}.`;
}

function prepositionFor(word: string, noun: string, before: string, answer: string): string {
  if (/^(?:in|on|at|by|from|since|after|before|during|every|near)\b/i.test(answer)) return '';
  if (before) return before.toLowerCase();
  if (word !== 'when' && word !== 'where' && !/ (?:day|year|time|month)$/.test(noun)) return '';
  if (/\d ?[ap]\.?m|\d:\d|noon|midnight/i.test(answer)) return 'at ';
  return /day\b|\b\d\d?(?:st|nd|rd|th)?\b/i.test(answer) ? 'on ' : 'in ';
}
