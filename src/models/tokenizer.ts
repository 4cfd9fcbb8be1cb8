import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Encoding, Tokenizer } from 'tokenizers';
import type { Span } from '../core/document.ts';
import { GroundwireError, messageOf } from '../core/errors.ts';
import { type Checkpoint, readCheckpointJson } from './hub/checkpoint.ts';

export type Tokenize = (first: string, second?: string) => Promise<Encoding>;

/** Cuts to `maxTokens` from the end of the longer text, as Hugging Face's tokenizers do by default. */
export async function loadTokenizer(checkpoint: Checkpoint, maxTokens: number): Promise<Tokenize> {
  const tokenizer = await readTokenizer(checkpoint).catch((cause: unknown) => {
    const message = `Can't load the tokenizer of ${checkpoint.name}: ${messageOf(cause)}`;
    throw new GroundwireError('MODEL_UNSUPPORTED', message, { cause });
  });
  tokenizer.disablePadding();
  tokenizer.setTruncation(maxTokens);
  // The library builds every overflowing piece, and all pairs of them, so it is kept from very long texts.
  const bounded = (text: string): string => text.slice(0, maxTokens * 32);
  return (first, second) => tokenizer.encode(bounded(first), second === undefined ? null : bounded(second));
}

/** Each token's place in the second text, in UTF-16 units, or null if it isn't of that text. */
export function spansInSecond(encoding: Encoding, second: string): (Span | null)[] {
  // The tokenizer counts code points.
  const units = [0];
  for (const character of second) units.push(units.at(-1)! + character.length);
  const sides = encoding.getSequenceIds();
  return encoding
    .getOffsets()
    .map(([start, end], token) => (sides[token] === 1 ? { start: units[start!]!, end: units[end!]! } : null));
}

async function readTokenizer(checkpoint: Checkpoint): Promise<Tokenizer> {
  // A bundler, such as that of Next.js, would fail on the native code.
  const library = await import(/* webpackIgnore: true */ 'tokenizers');
  const path = (file: string): string => join(checkpoint.folder, file);
  if (existsSync(path('tokenizer.json'))) return library.Tokenizer.fromFile(path('tokenizer.json'));

  const special = (tokenizer: Tokenizer, token: string): [string, number] => [token, tokenizer.tokenToId(token)!];
  if (existsSync(path('merges.txt'))) {
    const tokenizer = new library.Tokenizer(await library.BPE.fromFile(path('vocab.json'), path('merges.txt')));
    tokenizer.setPreTokenizer(library.byteLevelPreTokenizer(false));
    tokenizer.setPostProcessor(
      library.robertaProcessing(special(tokenizer, '</s>'), special(tokenizer, '<s>'), true, false),
    );
    return tokenizer;
  }
  if (existsSync(path('vocab.txt'))) {
    const config = await readCheckpointJson<{ do_lower_case?: boolean }>(checkpoint, 'tokenizer_config.json');
    const lowercase = config?.do_lower_case ?? true;
    const tokenizer = new library.Tokenizer(await library.WordPiece.fromFile(path('vocab.txt')));
    tokenizer.setNormalizer(library.bertNormalizer({ lowercase, stripAccents: lowercase }));
    tokenizer.setPreTokenizer(library.bertPreTokenizer());
    tokenizer.setPostProcessor(library.bertProcessing(special(tokenizer, '[SEP]'), special(tokenizer, '[CLS]')));
    return tokenizer;
  }
  throw new Error('it has no tokenizer.json, vocab.txt, or vocab.json with merges.txt');
}
