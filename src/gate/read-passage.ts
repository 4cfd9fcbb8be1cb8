// Shows a passage to the answerability model as it was trained, and maps what it marks back to the passage's own words.
import type { AnswerJudgement, ScoredSentence } from '../core/answerability.ts';
import type { CallOptions } from '../core/call.ts';
import type { Span } from '../core/document.ts';
import type { MarkedToken, Marker } from '../core/marker.ts';
import { mean } from '../math/statistics.ts';
import { top } from '../math/top.ts';
import { cutSpan } from '../text/blocks.ts';
import { plainText } from '../text/markup.ts';
import { splitSentences } from '../text/sentences.ts';
import { keywordsOf, wordsOf } from '../text/words.ts';
import { type Narrowed, narrowToNamedRows } from './named-rows.ts';
import { showLinks } from './shown-links.ts';

export interface Readable {
  /** The document's own words. */
  readonly text: string;
  /** The same, without markup and boilerplate. */
  readonly body: string;
  /** Any title and headings, with the blank line that parts them from the body. */
  readonly context: string;
}

/** In characters: the longest passage that the model was trained on. A longer one is read in windows. */
const WINDOW = 750;
const WINDOW_OVERLAP = 200;
const WINDOWS_READ = 4;

export async function readPassage(
  model: Marker,
  question: string,
  passage: Readable,
  options: CallOptions,
): Promise<AnswerJudgement> {
  const narrowed = showLinks(question, passage.text, narrowToNamedRows(question, passage));
  const { body, context } = narrowed;
  const windows = windowsOf(question, body);
  const pairs = windows.map(({ start, end }) => [question, context + body.slice(start, end)] as const);
  const markings = await model.mark(pairs, options);
  const probabilities = markings.map((marking) => marking.probabilities[1]!);
  const { index, score: probability } = top(probabilities, 1)[0]!;
  const shift = windows[index]!.start - context.length;
  const tokens = markings[index]!.tokens.flatMap(({ start, end, logit }) =>
    start < context.length ? [] : { start: start + shift, end: end + shift, logit },
  );
  return { probability, sentences: scoreSentences(passage.text, narrowed, tokens) };
}

/** Those with most of the question's words. */
function windowsOf(question: string, body: string): Span[] {
  const whole = { start: 0, end: body.length };
  if (body.length <= WINDOW) return [whole];
  const windows = cutSpan(body, whole, WINDOW, WINDOW_OVERLAP);
  const asked = new Set(keywordsOf(question));
  const shared = windows.map(
    ({ start, end }) => new Set(keywordsOf(body.slice(start, end)).filter((stem) => asked.has(stem))).size,
  );
  return top(shared, WINDOWS_READ).map(({ index }) => windows[index]!);
}

/** `body` lacks the markup and boilerplate of `text`, so each sentence is found in it by its words. */
function scoreSentences(text: string, { body, reworded }: Narrowed, tokens: readonly MarkedToken[]): ScoredSentence[] {
  const read = wordsOf(body);
  let next = 0;
  return splitSentences(text).flatMap((sentence) => {
    const plain = plainText(text.slice(sentence.start, sentence.end));
    const words = wordsOf(reworded.get(plain) ?? plain);
    if (words.length === 0 || text[sentence.start] === '#') return [];
    const first = read.findIndex((_, at) => at >= next && words.every(({ form }, i) => read[at + i]?.form === form));
    if (first < 0) return [];
    next = first + words.length;
    const own = tokens.filter(({ start }) => start >= read[first]!.start && start < read[next - 1]!.end);
    return own.length > 0 ? { ...sentence, logit: mean(own.map(({ logit }) => logit)) } : [];
  });
}
