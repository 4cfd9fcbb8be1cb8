import type { Embedder } from '../core/models.ts';
import { demandOptions, type Keys } from '../core/options.ts';
import { demandCount } from '../core/validate.ts';
import { normalise } from '../math/vectors.ts';
import { keywordsOf } from '../text/words.ts';

const DIMENSIONS = 1024;

/** Embeds a text as the hashed set of its words. It knows no meaning and needs no model: for tests and demos. */
export function createHashingEmbedder(options: { readonly dimensions?: number } = {}): Embedder {
  demandOptions('createHashingEmbedder', options, { dimensions: true } satisfies Keys<typeof options>);
  const { dimensions = DIMENSIONS } = options;
  demandCount('dimensions', dimensions, 2);
  const embed = (text: string): Float32Array => {
    const vector = new Float32Array(dimensions);
    for (const word of new Set(keywordsOf(text))) {
      // Several places a word, so that one collision doesn't pass for a shared word.
      for (let copy = 0; copy < 8; copy++) {
        const hash = fnv1a(`${copy}${word}`);
        vector[(hash >>> 8) % dimensions]! += hash & 0x80 ? 1 : -1;
      }
    }
    if (vector.every((value) => value === 0)) vector[(fnv1a(text) >>> 8) % dimensions] = 1;
    return normalise(vector);
  };
  return { id: `hashing:${dimensions}`, embed: async (texts) => texts.map(embed) };
}

/** The size that "hashing" or "hashing:256" names, or undefined for any other name. */
export function hashingDimensionsOf(name: string): number | undefined {
  const match = /^hashing(?::(\d+))?$/.exec(name);
  return match ? Number(match[1] ?? DIMENSIONS) : undefined;
}

function fnv1a(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> 0;
}
