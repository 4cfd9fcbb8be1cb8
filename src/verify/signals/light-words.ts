import { keywordsOf } from '../../text/words.ts';

/** Words that a faithful paraphrase adds freely. Their absence from the context says little. */
export const LIGHT: ReadonlySet<string> = new Set(
  keywordsOf(`
  according additionally addition however overall furthermore moreover meanwhile despite therefore thus instead whereas
  include provide offer feature mention note state say said tell describe discuss report suggest indicate highlight explain express
  emphasize point refer consider know known base use make made take get give go come find found show help allow involve
  receive experience follow continue lead result cause ensure need want like seem appear call name locate situate serve
  various variety range several different specific particular certain general typical usual common additional important
  many much more some one well way thing type kind example option aspect factor detail information part number time
  person people individual customer reviewer review user author article passage text source document context data answer question
  business establishment place really actually currently recently often able due further along around still even now`),
);
