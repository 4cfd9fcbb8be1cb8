import type { Document, Span } from '../../core/document.ts';
import { GroundwireError } from '../../core/errors.ts';
import { fingerprint } from '../../core/hash.ts';
import type { Keys } from '../../core/options.ts';
import { demand } from '../../core/validate.ts';
import { type PassageSettings, searchTextOf, splitPassages } from '../../documents/passages.ts';
import { createBoilerplateRemover } from '../../guard/remove-boilerplate.ts';
import { validateVector } from '../../guard/validate.ts';
import type { StoredDocument } from '../../store/store.ts';
import { shift } from '../../text/blocks.ts';
import { plainText } from '../../text/markup.ts';
import { splitSentences } from '../../text/sentences.ts';
import type { KeptBoilerplate } from '../settings.ts';

/** A string is a document of its own, named after its content. */
export type DocumentInput = string | (Omit<Document, 'id' | 'text'> & { readonly id?: string; readonly text?: string });

export type SourcedDocument = Document & { readonly origin: string | null };

export interface PreparedDocument extends StoredDocument {
  readonly passages: readonly (Span & { readonly searchText: string; readonly vector?: Float32Array })[];
}

const DOCUMENT_KEYS: Keys<Document> = {
  id: true,
  text: true,
  title: true,
  metadata: true,
  vector: true,
  landmarks: true,
};

export function validateDocuments(inputs: Iterable<DocumentInput>): SourcedDocument[] {
  const isList = typeof inputs !== 'string' && Symbol.iterator in Object(inputs);
  demand(isList, 'documents', 'a list', inputs, 'INVALID_INPUT');
  const documents = new Map<string, SourcedDocument>();
  for (const input of inputs) {
    const fields = typeof input === 'string' ? { text: input } : (input ?? {});
    const { text = '', vector, title, metadata, landmarks } = fields;
    const id = fields.id ?? fingerprint([text, vector && Array.from(vector)]).slice(0, 12);
    const name = `document ${fields.id === undefined ? documents.size + 1 : JSON.stringify(id)}`;
    const check = (holds: boolean, field: string, requirement: string, value: unknown): void =>
      demand(holds, `The ${field} of ${name}`, requirement, value, 'INVALID_INPUT');
    const refuse = (fault: string): never => {
      throw new GroundwireError('INVALID_INPUT', `In ${name}, ${fault}.`);
    };
    if (fields.text === undefined && vector === undefined) refuse('`text` is missing');
    for (const [key, value] of Object.entries(fields)) {
      if (value !== undefined && !Object.hasOwn(DOCUMENT_KEYS, key))
        refuse(`\`${key}\` is none of ${Object.keys(DOCUMENT_KEYS).join(', ')}. Put your own fields in \`metadata\``);
    }
    check(typeof id === 'string' && id !== '', 'id', 'a string', id);
    const hasContent = typeof text === 'string' && (text.trim() !== '' || vector !== undefined);
    check(hasContent, 'text', 'a string that is not blank', text);
    check(title === undefined || typeof title === 'string', 'title', 'a string', title);
    const isRecord = Object(metadata) === metadata && !Array.isArray(metadata);
    check(metadata === undefined || isRecord, 'metadata', 'an object', metadata);
    if (vector !== undefined) validateVector(vector, `document ${JSON.stringify(id)}`);
    if (fields.id !== undefined && documents.has(id))
      throw new GroundwireError('INVALID_INPUT', `Two documents have the id "${id}".`);
    documents.set(id, { id, text, title, metadata, landmarks, vector, origin: null });
  }
  return [...documents.values()];
}

/** Gives the function that cuts a document into passages and works out what each is searched by. */
export function createPreparer(
  settings: PassageSettings,
  boilerplate: readonly KeptBoilerplate[],
): (document: SourcedDocument) => PreparedDocument {
  const remove = createBoilerplateRemover(boilerplate);
  const passagesOf = (document: Document): PreparedDocument['passages'] => {
    const { id, text, title = '', vector } = document;
    if (vector)
      return [{ start: 0, end: text.length, searchText: searchTextOf(title, text), vector: Float32Array.from(vector) }];
    const all = splitPassages(document, settings);
    const cleaned = all.flatMap(({ context, ...span }) => {
      const body = remove(text.slice(span.start, span.end));
      return plainText(body) ? { ...span, searchText: searchTextOf(context, body) } : [];
    });
    const copies = boilerplate
      .filter(({ keeper }) => keeper === id)
      .flatMap((entry) => searchableCopy(text, all, entry));
    const passages = [...cleaned, ...copies].filter(({ searchText }) => searchText !== '');
    // A document of nothing but boilerplate, markup or front matter is still not dropped.
    const end = Math.min(text.length, settings.passageSize);
    return passages.length > 0 ? passages : [{ start: 0, end, searchText: `${title}\n${text.slice(0, end)}`.trim() }];
  };
  return (document) => {
    const { id, text, title, metadata, landmarks, origin, vector } = document;
    const passages = passagesOf(document);
    const made = passages.map((passage) => [passage.start, passage.end, passage.searchText]);
    const given = vector && Buffer.from(passages[0]!.vector!.buffer).toString('base64');
    const hash = fingerprint([text, title, metadata, landmarks, origin, made, given]);
    return { id, text, title, metadata, landmarks, origin, hash, hasOwnVector: vector !== undefined, passages };
  };
}

/** A passage of just the boilerplate, so that a question about the notice itself still finds it. */
function searchableCopy(text: string, passages: readonly Span[], entry: KeptBoilerplate): PreparedDocument['passages'] {
  const remove = createBoilerplateRemover([entry]);
  const holds = ({ start, end }: Span): boolean => remove(text.slice(start, end)) !== text.slice(start, end);
  return passages
    .filter(holds)
    .slice(0, Math.ceil(entry.text.length / 400))
    .map((passage) => {
      const sentences = splitSentences(text.slice(passage.start, passage.end)).map((span) =>
        shift(span, passage.start),
      );
      const own = sentences.filter((span) => holds(span) || entry.text.includes(text.slice(span.start, span.end)));
      const span = { start: (own[0] ?? passage).start, end: (own.at(-1) ?? passage).end };
      return { ...span, searchText: plainText(text.slice(span.start, span.end)) };
    });
}
