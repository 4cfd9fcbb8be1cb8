// Recognises a request for a whole document: "Summarize this", "What's in legal.md?"
import { keywordsOf } from '../../text/words.ts';
import { type Corpus, holdsAll, type NamedDocument } from './corpus.ts';

const SUMMARY =
  /\b(?:summar(?:i[sz]e|y)|sum (?:it |this |that )?up|tl;? ?dr|overview|outline|gist|recap|synopsis|rundown|(?:main|key) (?:points?|ideas?|takeaways?|topics?)|table of contents)\b/gi;
/** These ask about a subject just as well, so they count only beside a file's name or a word for a document. */
const CONTENTS =
  /^what(?:['’]?s| is| are)(?: in\b|(?=.* about\W*$))|\b(?:say|cover|contain)(?:s|ed)?(?: in)?\W*$|\bcontents? of\b|\b(?:describe|explain|tell me about|show me)\b/gi;
const DOCUMENT = /\b(?:doc(?:ument)?s?|files?|pages?|pdf|text|article|paper)\b/gi;
/** Words for a document that its title may or may not have. */
const GENRE = /\b(?:policy|guide|manual|handbook|report|notes|contract|agreement)\b/gi;
const MANNER =
  /\b(?:please|pls|give|write|provide|need|want|like|get|quick(?:ly)?|short|brief(?:ly)?|whole|attached|(?:\d|one|two|three|five|few) (?:sentences?|lines?|words|bullets?|paragraphs?)|bullet points)\b/gi;
const FILE_NAME = /(?<!\S)["'`“]?([^\s"'`“]{1,200}\.[a-z]{2,5})\b/i;

/**
 * The document that a question asks for as a whole. Every word must belong to the request or to the document's name,
 * so "Summarize the plot of Hamlet" is no such question. Null when it could mean several.
 */
export async function documentAskedFor(question: string, corpus: Corpus): Promise<string | null | undefined> {
  const file = FILE_NAME.exec(question)?.[1];
  const request = file ? question.replace(file, ' ') : question;
  const has = (pattern: RegExp): boolean => request.search(pattern) >= 0;
  const rest = [SUMMARY, CONTENTS, DOCUMENT, MANNER].reduce((left, words) => left.replace(words, ' '), request);
  const isThis = has(/\bthis\b/i) && keywordsOf(rest).length === 0;
  const isPointedAt = file !== undefined || has(DOCUMENT) || has(GENRE) || isThis;
  const isBareName = file !== undefined && keywordsOf(request).length === 0;
  if (!(has(SUMMARY) || (has(CONTENTS) && isPointedAt) || isBareName)) return undefined;

  const subject = rest.replace(GENRE, ' ');
  const isUnnamed = keywordsOf(subject).length === 0;
  if (!file && keywordsOf(rest).length === 0) return corpus.onlyDocument();
  const all = await corpus.documents(file ?? rest);
  if (file) {
    const named = all.filter(({ id }) => `/${id}`.toLowerCase().endsWith(`/${file.toLowerCase()}`));
    const described = named.filter((document) => holdsAll(nameOf(document), subject));
    return oneOf(described.some(({ id }) => id === file) ? [{ id: file }] : described);
  }
  const isCalled = (name: string): boolean => keywordsOf(name).length > 0 && holdsAll(rest, name);
  const exact = all.filter(
    (document) => holdsAll(nameOf(document), subject) && [stemOf(document.id), ...document.titles].some(isCalled),
  );
  // Part of a title names a document only beside a word for one. Else it is a subject, as it is when several share it.
  const partly = isPointedAt ? all.filter((document) => holdsAll(nameOf(document), rest)) : [];
  if (isUnnamed && partly.length === 0) return corpus.onlyDocument();
  return oneOf(exact.length > 0 && !isUnnamed ? exact : partly) ?? undefined;
}

function oneOf(documents: readonly { readonly id: string }[]): string | null | undefined {
  return documents.length > 1 ? null : documents[0]?.id;
}

function nameOf({ id, titles }: NamedDocument): string {
  return [id, ...titles].join(' ');
}

function stemOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).replace(/\.\w+$/, '');
}
