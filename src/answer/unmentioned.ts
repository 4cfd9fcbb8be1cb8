import { identifiersOf, mentions } from '../text/words.ts';

interface Source {
  readonly documentId: string;
  readonly title?: string;
  readonly about?: string;
  readonly text: string;
}

/** "10-day" describes a case, which a rule can cover without naming it. */
const MEASURE = /^[\d.]+-[a-z]+$/;

/** Warns of the question's identifiers that the evidence lacks: to a model, one error code is much like the next. */
export function unmentionedWarnings(question: string, evidence: readonly Source[]): string[] {
  const isMentioned = (identifier: string): boolean =>
    evidence.some(({ documentId, title, about, text }) =>
      mentions([documentId, title, about, text].join('\n'), identifier),
    );
  const words = new Set(question.match(/[a-z\d]+(?:[-_./][a-z\d]+)*/gi));
  const missing = [...words].filter((word) => !MEASURE.test(word) && !identifiersOf(word).every(isMentioned));
  if (missing.length === 0) return [];
  return [`The evidence doesn't mention ${missing.join(' or ')}, so the answer may be about something else.`];
}
