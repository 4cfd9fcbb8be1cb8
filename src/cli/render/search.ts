import { parse } from 'node:path';
import type { Evidence, SearchResult } from '../../collection/search/result.ts';
import type { Location } from '../../core/document.ts';
import type { AskResult } from '../../pipeline/ask.ts';
import type { ConversationSearch } from '../../pipeline/result.ts';
import { placeIn } from '../../text/format.ts';
import { plainText } from '../../text/markup.ts';
import type { CheckedPiece } from '../../verify/release/outcome.ts';
import { markUnbacked, unbacked } from '../../verify/release/policy.ts';
import { excerpt, safe, styled } from '../terminal.ts';
import { indent, percent, sigmas } from './format.ts';

const NO_ANSWER: Partial<Record<AskResult['status'], string>> = {
  declined: 'The LLM found none in the passages.',
  withheld: "The LLM's answer was withheld, because the passages don't back it.",
};

export function renderAnswer(result: AskResult): string {
  const { status, answer, verification, shortAnswer } = result;
  if (status === 'no-evidence') return [renderRefusal(result), ...searchedFor(result)].join('\n');
  if (answer === null) return `${styled('yellow', 'No answer.')} ${NO_ANSWER[status]}\n${renderNotes(result)}`;
  const text = renderPiece({ text: answer, start: 0, claims: verification?.claims ?? [] });
  if (status === 'small-talk') return text;
  const short =
    shortAnswer && shortAnswer.text !== answer ? `${styled('bold', excerpt(shortAnswer.text, 300))}\n\n` : '';
  return `${short}${text}\n${renderNotes(result)}`;
}

export function renderPiece({ text, claims, start }: Omit<CheckedPiece, 'type'>): string {
  return safe(markUnbacked(text, claims, start));
}

/** What follows the answer, after a blank line. */
export function renderNotes(result: AskResult): string {
  const { status, citations, verification, draft } = result;
  if (status === 'small-talk') return '';
  const firstOfEach = firstOfEachDocument(citations);
  return [
    '',
    status === 'unverified'
      ? styled('yellow', 'Unverified: this is the prompt that an LLM would get, or an answer that is only observed.')
      : [],
    status === 'redacted' ? styled('yellow', "Redacted: what the sources don't back was dropped.") : [],
    draft ? `${styled('dim', 'Draft:')} ${safe(draft.answer)}` : [],
    unbacked((draft ?? { verification }).verification?.claims ?? []).map(
      ({ text, reason }) => `${styled('red', 'Not backed:')} "${excerpt(text)}" ${safe(reason)}`,
    ),
    firstOfEach.length > 0 ? `${styled('dim', 'Source:')} ${firstOfEach.map(sourceOf).join(', ')}` : [],
    searchedFor(result),
    styled('dim', standingOf(result)),
  ]
    .flat()
    .join('\n');
}

export function renderSearch(result: SearchResult & Partial<ConversationSearch>): string {
  if (!result.hasEvidence && result.refusal === null) return 'That is small talk, so nothing was searched.';
  if (!result.hasEvidence) return [renderRefusal(result), ...searchedFor(result)].join('\n');
  const passages = result.evidence.map((passage, index) => `${index + 1}. ${renderPassage(passage, 3)}`);
  const short = result.shortAnswer ? [`Short answer: ${styled('bold', excerpt(result.shortAnswer.text, 300))}`] : [];
  return [...passages, ...short, ...searchedFor(result), styled('dim', standingOf(result))].join('\n\n');
}

function searchedFor(result: SearchResult & Partial<ConversationSearch>): string[] {
  const { isFollowUp, interpreted, parts } = result;
  if (!isFollowUp && interpreted.every((step) => step === 'document')) return [];
  return (parts.length > 0 ? parts : [result]).map(({ searchedQuestion, hasEvidence }) => {
    const outcome = parts.length > 0 && !hasEvidence ? styled('yellow', ' (no evidence)') : '';
    return `${styled('dim', 'Searched for:')} ${excerpt(searchedQuestion!, 300)}${outcome}`;
  });
}

function renderRefusal(result: SearchResult): string {
  const [miss] = result.nearestMisses;
  if (result.refusal === 'no-answer') return renderNoAnswer(result);
  const heading = styled('yellow', 'No evidence.');
  if (!miss) return `${heading} No document matches the filter.`;
  const noise = result.method === 'calibrated' ? 'off-topic questions score' : 'unrelated passages score';
  const why = `The best match stands at ${sigmas(result.zScore!, result.sigma!)}, and ${sigmas(result.sigma!, result.zScore!)} is needed: ${percent(result.pValue!)} of ${noise} as high here.`;
  return `${heading} ${why}\n\n${styled('dim', 'Nearest miss:')} ${renderPassage(miss, 2)}`;
}

function renderNoAnswer(result: SearchResult): string {
  const pages = firstOfEachDocument(result.nearestMisses);
  const { title, documentId } = pages[0]!;
  const { name, ext } = parse(documentId);
  // A file's name says what it is about, but a row's id doesn't.
  const subject = title || /^\.[a-z]+$/i.test(ext) ? `"${excerpt(title ?? name, 80)}"` : 'the subject';
  const why = result.answerProbability === null ? 'The reader finds no answer in them.' : answerStandingOf(result);
  return [
    `${styled('yellow', 'No answer.')} The documents cover ${subject}, but don't answer this.\n${styled('dim', why)}`,
    ...pages.map((page) => `${styled('dim', 'Nearest:')} ${renderPassage(page, 2)}`),
  ].join('\n\n');
}

function sourceOf(citation: AskResult['citations'][number]): string {
  return placeOf(citation) + (citation.url ? ` <${safe(citation.url)}>` : '');
}

function firstOfEachDocument<T extends { readonly documentId: string }>(places: readonly T[]): T[] {
  return places.filter(({ documentId }, i) => places.findIndex((other) => other.documentId === documentId) === i);
}

function renderPassage(passage: Evidence, spaces: number): string {
  const scores = [
    `similarity ${passage.similarity.toFixed(2)}`,
    ...(passage.zScore === null ? [] : [sigmas(passage.zScore)]),
  ];
  const text = excerpt(plainText(passage.text), 220);
  return `${styled('bold', placeOf(passage))} ${styled('dim', `(${scores.join(', ')})`)}${text && `\n${indent(text, spaces)}`}`;
}

function standingOf(result: SearchResult): string {
  if (result.interpreted.includes('document')) return 'The whole document was asked for, so nothing was gated.';
  return [noiseStandingOf(result), ...(result.answerProbability === null ? [] : [answerStandingOf(result)])].join('\n');
}

function answerStandingOf({ answerProbability, answerThreshold }: SearchResult): string {
  return `The best passage is ${percent(answerProbability!)} likely to answer; ${percent(answerThreshold!)} is needed.`;
}

function noiseStandingOf({ zScore, pValue, sigma, extrapolated, relaxedFrom }: SearchResult): string {
  if (zScore === null || pValue === null) return 'The gate is off: these are the best passages, evidence or not.';
  const p = pValue < 1e-3 ? pValue.toExponential(0) : pValue.toPrecision(2);
  const relaxed = relaxedFrom === null ? '' : `, lowered from ${sigmas(relaxedFrom)}`;
  return `The evidence stands ${sigmas(zScore)} above noise (p = ${p}${extrapolated ? ', extrapolated' : ''}); ${sigmas(sigma!)} is needed${relaxed}.`;
}

function placeOf({ documentId, sheet, ...location }: Location & { readonly documentId: string }): string {
  return excerpt(documentId, 200) + placeIn({ ...location, sheet: sheet && excerpt(sheet, 100) });
}
