// From what a person typed to what is searched for. Calibration takes its off-topic questions through the same steps.
import { isForeign } from '../../text/language.ts';
import { keywordsOf, wordsOf } from '../../text/words.ts';
import { documentAskedFor } from './about-document.ts';
import { expandAcronyms } from './acronyms.ts';
import { splitConjuncts } from './conjuncts.ts';
import { type Corpus, isInOnePassage } from './corpus.ts';
import { choosingStems } from './lookalikes.ts';
import { LONG, leansOnRemarks, ownSubjectsOf, readMessage, standingAlone, topicOf } from './message.ts';
import { correctTypos } from './typos.ts';

/** Raise it when a rule here changes, so that stored calibrations are renewed. */
export const INTERPRETATION = 2;

export const INTERPRET = ['message', 'words', 'off'] as const;
export const STEPS = ['message', 'several', 'typo', 'acronym', 'document'] as const;
export type Step = (typeof STEPS)[number];

export interface Part {
  readonly text: string;
  /** The number of parts, times the wordings that this one was picked from. Each is a chance of a false alarm. */
  readonly chances: number;
}

export interface Interpretation {
  /** The steps that changed something. With none, the one part is the message itself. */
  readonly steps: readonly Step[];
  readonly parts: readonly Part[];
  /** With the step "document". */
  readonly documentId?: string;
  readonly warnings: readonly string[];
}

const MOST_PARTS = 6;
const MOST_REMARKS = 12;
/** In characters. Anything longer is pasted text, whose odd words are meant. */
const LONGEST_REWORDED = 400;
const WHICH_DOCUMENT = 'Several documents could be meant. Name one by its path or title, or filter with `where`.';

export async function interpret(
  message: string,
  corpus: Corpus,
  depth: 'message' | 'words' = 'message',
): Promise<Interpretation> {
  const whole = { text: message, chances: 1 };
  if (isForeign(message)) return { steps: [], parts: [whole], warnings: [] };
  const found = depth === 'message' ? await questionsIn(message, corpus) : [whole];
  const isAlone = depth === 'message' && found.length === 1 && found[0]!.text.length <= LONG;
  const documentId = isAlone ? await documentAskedFor(found[0]!.text, corpus) : undefined;
  if (documentId) return { steps: ['document'], parts: found, documentId, warnings: [] };

  const steps = new Set<Step>(found.length > 1 ? ['several'] : found[0]!.text === message ? [] : ['message']);
  const searched = found.slice(0, MOST_PARTS);
  const parts: Part[] = [];
  for (const { text, chances } of searched) {
    const isShort = text.length <= LONGEST_REWORDED;
    const corrected = isShort ? await correctTypos(text, corpus) : text;
    const expanded = isShort ? await expandAcronyms(corrected, corpus) : text;
    if (corrected !== text) steps.add('typo');
    if (expanded !== corrected) steps.add('acronym');
    const closed = searched.length > 1 ? expanded.replace(/(?<=\w)$/, '?') : expanded;
    parts.push({ text: closed, chances: chances * searched.length });
  }
  const tooMany = `Only the first ${MOST_PARTS} questions were searched for. Ask the others separately.`;
  const warnings = [documentId === null ? WHICH_DOCUMENT : [], found.length > MOST_PARTS ? tooMany : []].flat();
  return { steps: [...steps], parts, warnings };
}

async function questionsIn(message: string, corpus: Corpus): Promise<Part[]> {
  const { questions, remarks } = readMessage(message);
  const alone = standingAlone(questions);
  const isWhole = message.length <= LONG ? alone.length < 2 : questions.length === 0;
  if (isWhole && (questions.length !== 1 || remarks.length > 0)) return [{ text: message, chances: 1 }];

  const parts: Part[] = [];
  const asked = isWhole ? [message] : alone.length > 0 ? alone : questions.slice(-1);
  // One past the limit shows that there were more.
  for (const [at, typed] of asked.slice(0, MOST_PARTS + 1).entries()) {
    const question = await withTopic(typed, asked[at - 1], corpus);
    const halves = question.length <= LONG ? await splitConjuncts(question, corpus) : [question];
    for (const text of halves)
      parts.push(await withRemark(text, remarks, corpus, asked.length * halves.length === 1 ? message : undefined));
  }
  return parts;
}

/** "Who is eligible?" goes on with the question before it, if a passage has its one word beside that one's topic. */
async function withTopic(question: string, previous: string | undefined, corpus: Corpus): Promise<string> {
  const subjects = ownSubjectsOf(question);
  if (!previous || subjects.length !== 1 || ownSubjectsOf(previous).includes(subjects[0]!)) return question;
  const topic = topicOf(previous);
  const word = wordsOf(question).find(({ stem }) => stem === subjects[0])!.form;
  return (await isInOnePassage(corpus, `${topic} ${word}`))
    ? question.replace(/\W*$/, () => ` for ${topic}?`)
    : question;
}

/**
 * A question that says too little takes the remark that brings it closest to the corpus, or its `whole` message. Any
 * other takes only a remark that says which of several like pages is meant.
 */
async function withRemark(question: string, remarks: readonly string[], corpus: Corpus, whole?: string): Promise<Part> {
  const leans = leansOnRemarks(question);
  const isClear = !leans && (ownSubjectsOf(question).length > 1 || / [A-Z]\w/.test(question));
  const clauses = remarks.flatMap((remark) => remark.split(/[,;:]? (?:and|but) |[,;:] /));
  const telling = clauses.filter((remark) => ownSubjectsOf(remark).length > 0).slice(-MOST_REMARKS);
  const after = (remark: string): string => `${remark.slice(-LONG).replace(/[.!]+$/, '')}. ${question}`;
  if (telling.length === 0) return { text: question, chances: 1 };
  const choosing = leans ? undefined : await choosingStems(question, corpus);
  const chooser = telling.findLast((remark) => keywordsOf(remark).some((stem) => choosing?.has(stem)));
  if (chooser) return { text: after(chooser), chances: 2 };
  if (isClear) return { text: question, chances: 1 };
  const tried = telling.map(after);
  if (!leans) tried.push(question);
  if (whole && whole.length <= 2 * LONG) tried.push(whole);
  return { text: tried[await corpus.closest(tried)]!, chances: tried.length };
}
