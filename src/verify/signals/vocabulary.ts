import { wordsOf } from '../../text/words.ts';

const stems = (words: string): ReadonlySet<string> => new Set(wordsOf(words).map(({ stem }) => stem));

/** Words that a faithful paraphrase adds freely. Their absence from the context says little. */
export const LIGHT: ReadonlySet<string> = stems(`
  according additionally addition however overall furthermore moreover meanwhile despite therefore thus instead whereas
  include provide offer feature mention note state say said tell describe discuss report suggest indicate highlight explain express
  emphasize point refer consider know known base use make made take get give go come find found show help allow involve
  receive experience follow continue lead result cause ensure need want like seem appear call name locate situate serve
  various variety range several different specific particular certain general typical usual common additional important
  many much more some one well way thing type kind example option aspect factor detail information part number time
  person people individual customer reviewer review user author article passage text source document context data answer question
  business establishment place really actually currently recently often able due further along around still even now`);

/** Words that make a claim stronger than a source without them. */
export const ABSOLUTE: ReadonlySet<string> = stems(
  'all only always never every none entire completely first last best most least largest highest guarantee must exclusively',
);

const NEGATION =
  /^(?:no|not|never|none|nor|neither|without|cannot|t|lacks?|lacking|unable|unavailable|nobody|nothing|nicht|keine?|pas)$|[不没未]/;

export function isNegation(form: string): boolean {
  return NEGATION.test(form);
}

export const PERSONAL: ReadonlySet<string> = new Set(['i', 'me', 'my', 'mine']);
