import type { Span } from '../../core/document.ts';
import { type Block, cutSpan, LIST_MARKER, piecesOf, splitBlocks } from '../../text/blocks.ts';
import { oneLine, plainText } from '../../text/markup.ts';
import { cellsOf, isRule } from '../../text/tables.ts';
import { keywordsOf } from '../../text/words.ts';
import { assertionIn, DANGLING, isPreamble, withoutCitations, YES_OR_NO } from './asides.ts';
import { hasPronoun, resolvePronoun } from './pronouns.ts';
import { affirmedBy, statementOf, wantsPhrase } from './questions.ts';

export interface Claim extends Span {
  /** The claim's own words, without markup, citations and asides. */
  readonly assertion: string;
  /** The assertion made to stand alone, for the entailer. */
  readonly statement: string;
  /** Another reading, tried when the first finds no support. */
  readonly alternative?: string;
  /** True for a "No": the context has to contradict the statement. */
  readonly denied?: boolean;
  /** What it can't be understood without: the question, or the answer from this offset. */
  readonly leansOn?: 'question' | number;
}

interface Sentence extends Span {
  readonly clean: string;
  readonly assertion: string;
  readonly kind: Block['kind'];
}

/** Longer text without a sentence's end is checked in parts, so that it always fits the entailer. */
const MAX_CLAIM_BYTES = 700;
const FINITE_VERB =
  /\b(?:is|are|was|were|has|have|had|can|cannot|will|would|should|must|may|do|does|did)\b|n't\b|^(?:i|you|we|he|she|it|they)\b/i;

export function splitClaims(answer: string, question: string): Claim[] {
  const sentences = splitBlocks(answer, { frontMatter: false }).flatMap((block) => sentencesOf(answer, block));
  const claims: Claim[] = [];
  let leadIn: Sentence | undefined;
  for (const [index, sentence] of sentences.entries()) {
    const { start, end, clean, assertion, kind } = sentence;
    const own = { start, end, assertion, statement: assertion.replace(/(?:, including|, such as)?:$/, '.') };
    const previous = claims.at(-1);
    if (kind !== 'list') leadIn = DANGLING.test(assertion) && assertion.length < 150 ? sentence : undefined;

    const reply = YES_OR_NO.exec(clean);
    if (reply && /^\W*$/.test(clean.slice(reply[0].length))) {
      const statement = previous ? undefined : affirmedBy(question);
      if (statement) claims.push({ ...own, assertion: clean, statement, denied: !reply[1], leansOn: 'question' });
      else if (sentences.length === 1)
        claims.push({ ...own, assertion: clean, statement: statementOf(question, clean), leansOn: 'question' });
    } else if (assertion === '' || (isPreamble(assertion) && index < sentences.length - 1)) {
    } else if (kind === 'list' && leadIn && isPhrase(assertion, '')) {
      const statement = `${leadIn.assertion.replace(/(?: the following)?:$/, '')} ${assertion}`;
      claims.push({ ...own, statement, alternative: assertion, leansOn: leadIn.start });
    } else if (
      !previous &&
      kind === 'paragraph' &&
      question.trim() &&
      wantsPhrase(question) &&
      isPhrase(assertion, question)
    ) {
      claims.push({ ...own, statement: statementOf(question, assertion), leansOn: 'question' });
    } else if (previous && hasPronoun(assertion)) {
      const statement = resolvePronoun(assertion, previous.statement);
      const alternative = `${previous.assertion} ${assertion}`;
      const fits = Buffer.byteLength(alternative) <= MAX_CLAIM_BYTES && statement !== assertion;
      claims.push({ ...own, statement, alternative: fits ? alternative : undefined, leansOn: previous.start });
    } else claims.push(own);
  }
  return claims;
}

/** A few words with no verb of their own, such as "Paris" or "about 40 days". */
function isPhrase(assertion: string, question: string): boolean {
  const words = assertion.split(' ');
  const ordinary = words.filter((word) => /^\p{Ll}/u.test(word)).length;
  if (FINITE_VERB.test(assertion) || /(?:^The \S+|(?:^| )[^\p{Ll}\d\s]\S*) \p{Ll}{2,}(?:s|ed) (?!of )/u.test(assertion))
    return false;
  if (words.length === 1) return assertion.length < 7 || !/\p{sc=Han}|\p{sc=Thai}/u.test(assertion);
  const asked = new Set(keywordsOf(question));
  const repeated = keywordsOf(assertion).filter((stem) => asked.has(stem)).length;
  return words.length <= 10 && (ordinary === 0 || (ordinary <= 3 && words.length <= 6 && repeated < 2));
}

function sentencesOf(answer: string, block: Block): Sentence[] {
  const { kind } = block;
  if (kind === 'heading') return [];
  const pieces = kind === 'code' ? [block] : piecesOf(answer, block);
  const columns =
    kind === 'table' && isRule(slice(answer, pieces[1])) ? cellsOf(slice(answer, pieces[0]), '|') : undefined;
  return pieces.slice(columns ? 2 : 0).flatMap((piece) => {
    const raw = slice(answer, piece);
    // A line in bold is a heading, unless it is the whole answer or a full sentence.
    if (
      /^\*\*[^*.!]+\*\*:?$/.test(raw) &&
      /^[ \t]*\r?\n\s*\S/.test(answer.slice(piece.end, piece.end + 20)) &&
      !/\d|\b(?:is|are)\b/.test(raw) &&
      piece.start > 0
    )
      return [];
    const start = piece.start + (LIST_MARKER.exec(raw)?.[0].length ?? /^>\s*/.exec(raw)?.[0].length ?? 0);
    const size = Math.floor((MAX_CLAIM_BYTES * raw.length) / Buffer.byteLength(raw));
    return cutSpan(answer, { start, end: piece.end }, size, 0).map((span) => {
      const text = columns
        ? rowStatement(
            columns.map((cell) => cell.text),
            slice(answer, span),
          )
        : slice(answer, span);
      const clean = tidy(kind === 'code' ? text : withoutCitations(text));
      return { ...span, kind, clean, assertion: kind === 'code' ? clean : assertionIn(clean) };
    });
  });
}

function rowStatement(columns: readonly string[], row: string): string {
  return cellsOf(row, '|')
    .map((cell, index) => `${columns[index] ?? ''}: ${cell.text}`)
    .join('; ');
}

/** Also closes the gaps that citations and tokenizers leave: "blue ." and "don ' t". */
export function tidy(text: string): string {
  return oneLine(plainText(text))
    .replace(/[‘’]/g, "'")
    .replace(/ ?' ?(s|t|m|d|ve|re|ll)\b(?= |$)/g, "'$1")
    .replace(/(?<=\d) ([,.]) (?=\d)/g, '$1')
    .replace(/ (n't\b|[.,;:!?](?= |$))/g, '$1');
}

function slice(text: string, span: Span | undefined): string {
  return span ? text.slice(span.start, span.end) : '';
}
