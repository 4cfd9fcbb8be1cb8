import type { Block } from './blocks.ts';
import { BLOCK_START, UNFINISHED } from './sentences.ts';
import { wordsOf } from './words.ts';

const FIELD = /^[\p{L}_][\p{L}\d_ -]{0,25} ?[:=]/u;
const SENTENCE_END = /[.!?…。！？]["'”’)\]*_]{0,4}(?: |$)/;
const MAX_TITLE_WORDS = 8;

/**
 * The text with spaces for the line breaks that only wrap its prose, so that offsets stay. The splitter joins lines
 * only when it is sure; evidence must not depend on the width of a page, so here they are joined unless they are plainly apart.
 */
export function unwrapped(text: string, blocks: readonly Block[]): string {
  const parts: string[] = [];
  let done = 0;
  for (const { kind, start, end } of blocks) {
    if (kind !== 'paragraph' && kind !== 'list') continue;
    parts.push(text.slice(done, start), joinLines(text.slice(start, end).split('\n')));
    done = end;
  }
  return parts.join('') + text.slice(done);
}

function joinLines(raw: readonly string[]): string {
  const lines = raw.map((line) => line.trim());
  const lastEnd = lines.findLastIndex((line) => SENTENCE_END.test(line));
  // The first line of the sentence or record being read.
  let opening = 0;
  const parts = raw.map((line, index) => {
    if (index === raw.length - 1) return line;
    const isJoined = wraps(lines, index, opening, index < lastEnd);
    if (!isJoined) opening = index + 1;
    return isJoined ? `${line.replace(/\r$/, ' ')} ` : `${line}\n`;
  });
  return parts.join('');
}

/** Whether the line at `index` runs on into the next. `endsLater` says that a full stop is still to come. */
function wraps(lines: readonly string[], index: number, opening: number, endsLater: boolean): boolean {
  const [line = '', next = '', afterNext = ''] = lines.slice(index, index + 3);
  const tail = line.slice(-8);
  if (!line || !next || BLOCK_START.test(next) || /^\*\*[^*]+\*\*:?$|\t/.test(line) || /[{}]$/.test(tail)) return false;
  if (FIELD.test(next) && FIELD.test(lines[opening]!) && index === opening) return false;
  if (UNFINISHED.test(tail)) return true;
  // The splitter decides whether "Dr." or "5." ends a sentence, as it would after a space.
  if (/[.!?]["”)]?$/.test(tail)) return !endsLater || /^[\p{Ll}\d]/u.test(next) || /\b\p{Lu}\p{Ll}{0,3}\.$/u.test(tail);
  if (/^[^\p{Lu}\p{Lo}]/u.test(next) && endsLater) return true;
  if (!/^\p{Lu}/u.test(next)) return /^\p{Ll}/u.test(next) && /^\p{Lu}/u.test(lines[opening]!) && !/:$/.test(tail);

  // Before a capital: a name in mid-sentence, a title above its text, or a list without bullets.
  const [first] = wordsOf(next.slice(0, 30));
  if (!endsLater || /:$/.test(tail) || (first && !first.content && !/^(?:i|may|us)$/.test(first.form))) return false;
  if (index > opening || SENTENCE_END.test(line)) return true;
  const hadRoom = line.length + (first?.end ?? 0) < next.length;
  const isTitle = hadRoom && line.split(' ').length <= MAX_TITLE_WORDS && !/\d$/.test(tail);
  const isListed =
    (index > 0 && !SENTENCE_END.test(lines[index - 1]!)) || (!SENTENCE_END.test(next) && /^\p{Lu}/u.test(afterNext));
  return !isTitle && !isListed;
}
