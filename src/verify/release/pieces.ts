// Cuts a stream where its sentences end. Where the cuts fall depends on the text alone, never on its chunks.
import { type Block, piecesOf, splitBlocks } from '../../text/blocks.ts';
import { ITEM, LIST_MARKER } from '../../text/markers.ts';
import { assertionIn } from '../claims/asides.ts';
import { plainWords } from '../claims/plain-words.ts';

/** The splitter looks no further than this past a sentence's end. */
const LOOKAHEAD = 48;
/** What settles a sentence's end sooner: a whole word, a blank line, or a list's next item. */
const SETTLES = new RegExp(String.raw`^(?: +\p{L}+[ ,]|[ \t\r]*\n(?:[ \t\r]*\n|[ \t]*${ITEM} ))`, 'u');

/** The text so far, each time that a sentence has surely ended, and then all of it. */
export async function* growingText(
  chunks: AsyncIterable<string> | Iterable<string>,
): AsyncGenerator<{ readonly text: string; readonly isWhole: boolean }> {
  let text = '';
  let cut = 0;
  function* advance(hasEnded: boolean): Generator<{ text: string; isWhole: boolean }> {
    for (const end of endsIn(text, cut)) {
      const after = text.slice(end);
      const isSettled = hasEnded || SETTLES.test(after) || after.trim().length >= LOOKAHEAD;
      if (!isSettled) return;
      cut = end;
      yield { text: text.slice(0, end), isWhole: false };
    }
  }
  for await (const chunk of chunks) {
    text += chunk;
    yield* advance(false);
  }
  yield* advance(true);
  yield { text, isWhole: true };
}

/** The ends, after `from`, of the sentences, tables and code blocks that have more text after them. */
function endsIn(text: string, from: number): number[] {
  const last = text.trimEnd().length;
  return splitBlocks(text, { frontMatter: false })
    .filter(({ end }) => end > from)
    .flatMap((block) => endsOf(text, block, from))
    .filter((end) => end < last);
}

function endsOf(text: string, block: Block, from: number): number[] {
  if (block.kind === 'heading') return [];
  if (block.kind === 'code' || block.kind === 'table') return [block.end];
  return piecesOf(text, block)
    .filter(({ start, end }) => end > from && standsAlone(text.slice(start, end)))
    .map(({ end }) => end);
}

/** A lead-in, a title in bold or a bare "Yes" reads differently once more follows, so it waits, as asides do. */
function standsAlone(sentence: string): boolean {
  if (/^\*\*[^*]+\*\*:?$/.test(sentence)) return false;
  const assertion = assertionIn(plainWords(sentence.replace(LIST_MARKER, '').replace(/^>\s*/, '')));
  return !/^\W*[a-z]{0,10}\W*$/i.test(assertion.replace(/\p{Lo}/gu, '0')) && !/[:：]$/.test(assertion);
}
