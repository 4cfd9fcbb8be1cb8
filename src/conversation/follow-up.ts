import { keywordsOf } from '../text/words.ts';
import { pointsBack, subjectsOf } from './standalone.ts';

export interface Passage {
  readonly title?: string;
  readonly text?: string;
}

/** Searches for a question by its standalone form, without letting the earlier question's evidence pass for its own. */
export async function searchFollowUp<Result extends { readonly evidence: readonly Passage[] }>(
  asked: string,
  standalone: string,
  search: (question: string) => Promise<Result>,
): Promise<Result> {
  const found = await search(standalone);
  const subjects = subjectsOf(asked);
  if (standalone === asked || subjects.length === 0) return found;
  if (!speakOf(subjects, found.evidence)) {
    // It may be a new subject after all, which has to pass the gate by itself.
    const alone = await search(asked);
    return found.evidence.length > 0 || alone.evidence.length > 0 ? alone : found;
  }
  if (pointsBack(asked)) return found;
  // "What about X?" is about X, however much more the earlier question had to say.
  const evidence = found.evidence.toSorted((a, b) => Number(speakOf(subjects, [b])) - Number(speakOf(subjects, [a])));
  return { ...found, evidence };
}

/** The options for a follow-up, which may have been put after the earlier question, and is still only one. */
export function asFollowUp<Options extends { readonly interpret?: string }>(options: Options): Options {
  return options.interpret === 'off' ? options : { ...options, interpret: 'words' };
}

/** Whether the passages name at least half of the subjects. */
function speakOf(subjects: readonly string[], passages: readonly Passage[]): boolean {
  const named = new Set(passages.flatMap(({ title, text }) => keywordsOf(`${title ?? ''} ${text ?? ''}`)));
  return 2 * subjects.filter((stem) => named.has(stem)).length >= subjects.length;
}
