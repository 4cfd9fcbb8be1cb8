// Parts a model's thoughts from its answer, for servers that send both as one text.
import type { Token } from './protocol.ts';

const OPEN = '<think>';
const CLOSE = '</think>';
/** How servers show a token that is only part of a character. */
const LOOSE_BYTES = /^bytes:|\\x[\da-f]{2}|\uFFFD/g;

/**
 * Gives a function that takes a reply piece by piece, and returns what is answer in each. Thoughts come first, so a
 * tag inside an answer is kept. Some chat templates write the opening tag themselves: then only the closing one shows,
 * on a line of its own, and it counts if it comes in the first piece, as in a whole reply.
 */
export function thoughtFilter(): (piece: string, isLast: boolean) => string {
  let state: 'opening' | 'thinking' | 'closed' | 'answering' = 'opening';
  let held = '';
  return (piece, isLast) => {
    if (state === 'answering') return piece;
    held = (held + piece).trimStart();
    if (state === 'opening') {
      if (!isLast && OPEN.startsWith(held)) return '';
      const lacksOpening = /^<\/think>\s*$/m.test(held) && !held.includes(OPEN);
      state = held.startsWith(OPEN) || lacksOpening ? 'thinking' : 'closed';
    }
    if (state === 'thinking') {
      const end = held.indexOf(CLOSE);
      held = end < 0 ? held.slice(-CLOSE.length) : held.slice(end + CLOSE.length).trimStart();
      if (end < 0) return '';
    }
    state = held ? 'answering' : 'closed';
    return held;
  };
}

/** The tokens that spell the answer. Servers list those of the thoughts before them, even where the text lacks them. */
export function answerTokens(tokens: readonly Token[], answer: string): readonly Token[] {
  const texts = tokens.map(({ token }) => String(token).replace(LOOSE_BYTES, ''));
  const spelt = texts.join('');
  const found = spelt.lastIndexOf(answer.trim());
  const start = found >= 0 ? found : spelt.length - answer.length;
  let end = 0;
  return tokens.filter((_, place) => {
    end += texts[place]!.length;
    return start <= 0 || end > start;
  });
}
