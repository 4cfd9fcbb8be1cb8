import { wordsOf } from './words.ts';

const ENGLISH = new Set(
  'the of and to is are was for that with it this you be on at by from have has not what how'.split(' '),
);
/** Frequent words of other languages in Latin script that English lacks. */
const OTHER = new Set(
  `der das und ist nicht ein eine von mit fur auf wird sind den dem im um zu wie le les des est et une pour dans du au que qui
  el los las es una por para con se il di che della sono nao uma em os het een zijn niet och ar att og ikke nie jest sie na
  ve bir yang dan`.split(/\s+/),
);

export function isLatin(text: string): boolean {
  const others = text.match(/[^\P{L}\p{sc=Latin}]/gu)?.length ?? 0;
  return others === 0 || others < 0.4 * text.match(/\p{L}/gu)!.length;
}

/** True when a text is plainly in a language other than English. Short or doubtful text counts as English. */
export function isForeign(text: string): boolean {
  const sample = text.slice(0, 1500);
  if (!isLatin(sample)) return true;
  const forms = wordsOf(sample).map((word) => word.form);
  const other = forms.filter((form) => OTHER.has(form)).length;
  return other >= Math.max(2, forms.length / 20) && other > 2 * forms.filter((form) => ENGLISH.has(form)).length;
}

/** For a question too short for `isForeign`: its small words aren't mainly English, and most of its words are unknown. */
export function lacksEnglishWords(question: string, isEnglish: (word: string) => boolean): boolean {
  const words = wordsOf(question).filter(({ form }) => /^\p{L}+$/u.test(form));
  const unknown = words.filter(({ form }) => !isEnglish(form)).length;
  const among = (small: ReadonlySet<string>): number => words.filter(({ form }) => small.has(form)).length;
  return words.length >= 3 && 2 * unknown >= words.length && among(ENGLISH) <= among(OTHER);
}
