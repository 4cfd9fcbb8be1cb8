import type { Document } from '../../core/document.ts';
import { findBoilerplate } from '../../guard/find-boilerplate.ts';
import { createBoilerplateRemover } from '../../guard/remove-boilerplate.ts';
import { sample, seededRandom } from '../../math/random.ts';
import { type Collection, rememberUntilWrite } from '../collection.ts';
import type { BoilerplateState, KeptBoilerplate } from '../settings.ts';

/** Text that is frequent in a corpus is frequent in a sample of it. */
const SCANNED_DOCUMENTS = 5000;
const SCANNED_CHARACTERS = 50e6;

export async function loadBoilerplate(collection: Collection): Promise<BoilerplateState> {
  return (await collection.settings.get('boilerplate')) ?? { entries: [], credit: 0, applied: true };
}

/** Takes the collection's boilerplate out of a question or a sentence. */
export function loadBoilerplateRemover(collection: Collection): Promise<(text: string) => string> {
  return rememberUntilWrite(collection, 'remover', async () =>
    createBoilerplateRemover((await loadBoilerplate(collection)).entries),
  );
}

/** Finds the boilerplate of the stored documents together with `incoming`, which replace those with their ids. */
export async function scanForBoilerplate(
  collection: Collection,
  incoming: readonly Document[],
): Promise<{ entries: KeptBoilerplate[]; documents: number }> {
  const fresh = new Map(incoming.map((document) => [document.id, document]));
  const ids = [...new Set([...(await collection.store.catalog()).map(({ id }) => id), ...fresh.keys()])].sort();
  const chosen = ids.length > SCANNED_DOCUMENTS ? sample(ids, SCANNED_DOCUMENTS, seededRandom(0)) : ids;
  const scanned: Document[] = [];
  for (let start = 0, characters = 0; start < chosen.length && characters < SCANNED_CHARACTERS; start += 100) {
    const part = chosen.slice(start, start + 100);
    const stored = new Map(
      (await collection.store.documents(part.filter((id) => !fresh.has(id)))).map((d) => [d.id, d]),
    );
    for (const document of part.flatMap((id) => fresh.get(id) ?? stored.get(id) ?? [])) {
      if (('vector' in document && document.vector) || ('hasOwnVector' in document && document.hasOwnVector)) continue;
      scanned.push(document);
      characters += document.text.length;
    }
  }
  const entries = findBoilerplate(scanned.map(({ text }) => text)).flatMap((entry) => {
    const remove = createBoilerplateRemover([entry]);
    const keeper =
      scanned.find(({ text }) => text.includes(entry.text)) ?? scanned.find(({ text }) => remove(text) !== text);
    return keeper ? { ...entry, keeper: keeper.id } : [];
  });
  return { entries, documents: ids.length };
}
