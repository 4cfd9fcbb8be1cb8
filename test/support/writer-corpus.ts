// Documents that come in numbered versions, so that what an interrupted writer left can be checked in full.
import assert from 'node:assert/strict';
import { type Index, openIndex } from '../../src/collection/open-index.ts';
import { randomIndex, seededRandom } from '../../src/math/random.ts';
import { createHashingEmbedder } from '../../src/models/hashing-embedder.ts';
import { openStore } from '../../src/store/open-store.ts';

export const DOCUMENTS = 200;
export const PASSAGES_EACH = 4;

/** Small enough that searching needs no inference thread, whose file an unprivileged writer might be unable to read. */
const embedder = createHashingEmbedder({ dimensions: 96 });

export function openWriterIndex(path: string | undefined): Promise<Index> {
  return openIndex({ path, embedder, reranker: false });
}

/** Every passage differs from those of other versions, and holds a word that only its document and version have. */
export function documentsOf(
  version: number,
  prefix = 'page',
): { id: string; text: string; metadata: { version: number } }[] {
  return Array.from({ length: DOCUMENTS }, (_, number) => {
    const random = seededRandom(version * DOCUMENTS + number);
    const words = (): string => Array.from({ length: 8 }, () => randomIndex(random, 36 ** 3).toString(36)).join(' ');
    const id = `${prefix}${number}`;
    const sections = Array.from(
      { length: PASSAGES_EACH },
      (_, part) => `# Part ${part}\n\n${id}v${version} ${words()}.`,
    );
    return { id, text: sections.join('\n\n'), metadata: { version } };
  });
}

/** Each document's version, or 0 if it is absent. Throws unless its text, passages, vectors and keywords all agree. */
export async function versionsIn(location: string, prefix = 'page'): Promise<number[]> {
  const store = await openStore(location, 'default');
  try {
    const ids = documentsOf(0, prefix).map(({ id }) => id);
    const stored = new Map((await store.documents(ids)).map((document) => [document.id, document]));
    const versions = ids.map((id) => Number(stored.get(id)?.metadata?.version ?? 0));
    const expected = new Map([...new Set(versions)].map((version) => [version, documentsOf(version, prefix)]));
    const all = await store.sample({ count: Number.MAX_SAFE_INTEGER });
    const marks = ids.map((id, number) => `${id}v${versions[number]}`);
    const matching = await store.matching(marks, { count: 2 * PASSAGES_EACH });
    for (const [number, id] of ids.entries()) {
      const version = versions[number]!;
      const passages = all.filter(({ documentId }) => documentId === id);
      assert.equal(passages.length, version === 0 ? 0 : PASSAGES_EACH, `the passages of ${id}`);
      if (version === 0) continue;
      assert.equal(stored.get(id)!.text, expected.get(version)![number]!.text);
      assert.deepEqual(new Set(matching[number]), new Set(passages.map((passage) => passage.id)));
      const texts = passages.map(({ searchText }) => searchText);
      const vectors = passages.map(({ vector }) => vector);
      assert.deepEqual(vectors, await embedder.embed(texts, { kind: 'passage' }));
    }
    assert.ok((await store.census({ version: [...expected.keys()] })).documents >= stored.size, 'labels are missing');
    return versions;
  } finally {
    await store.close();
  }
}
