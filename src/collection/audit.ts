import type { CallOptions } from '../core/call.ts';
import { GroundwireError } from '../core/errors.ts';
import type { NoiseFloor } from '../gate/noise-floor.ts';
import { auditWithMembers, type SuspectGroup } from '../guard/audit-vectors.ts';
import type { Boilerplate } from '../guard/find-boilerplate.ts';
import { type Collection, plannedIndexSettings } from './collection.ts';
import { loadBoilerplate, scanForBoilerplate } from './indexing/boilerplate.ts';
import { measureNoiseFloor } from './search/calibration.ts';
import { resolveScope } from './search/guard.ts';
import { embedQuestions, type Question, validateQuestions } from './search/questions.ts';

export interface AuditOptions extends CallOptions {
  /** Real questions. Without them, an artifact can't be told from a topic. */
  readonly guardSample?: readonly Question[];
}

export interface PassageExample {
  readonly documentId: string;
  readonly text: string;
}

export interface Audit {
  readonly documents: number;
  readonly passages: number;
  /** How many passages were examined: all, or a random sample of a large corpus. */
  readonly examined: number;
  readonly questions: number;
  readonly boilerplate: readonly Boilerplate[];
  /** Whether the index leaves that boilerplate out of what is searched. */
  readonly boilerplateRemoved: boolean;
  readonly groups: readonly (Omit<SuspectGroup, 'examples'> & { readonly examples: readonly PassageExample[] })[];
  /** Sets of passages with the same vector, largest first. */
  readonly duplicates: readonly (readonly PassageExample[])[];
  /** Passages that turn up for too many questions, with the share of those. */
  readonly hubs: readonly (PassageExample & { readonly share: number })[];
  readonly noiseFloor: NoiseFloor;
  /** How many directions the index's stored repair removes. */
  readonly storedRepairs: number;
}

const EXAMINED = 100_000;

/** Reports what other than meaning may drive the ranking. Each group's `members` has a 1 for each vector in it. */
export async function examineCollection(
  collection: Collection,
  options: AuditOptions,
): Promise<{ audit: Audit; vectors: Float32Array[]; members: Uint8Array[] }> {
  const { documents, passages } = await collection.store.census();
  if (passages === 0) throw new GroundwireError('EMPTY_SOURCE', 'The index has no documents to audit.');
  const examined = await collection.store.sample({ count: EXAMINED });
  validateQuestions(collection, options.guardSample ?? []);
  const questions = await embedQuestions(collection, options.guardSample ?? [], options);
  const vectors = examined.map(({ vector }) => vector);
  const { audit: found, members } = auditWithMembers({
    passages: vectors,
    questions: questions.map(({ vector }) => vector),
  });
  const example = (position: string): PassageExample => {
    const { documentId, searchText } = examined[Number(position)]!;
    return { documentId, text: searchText };
  };
  const { removeBoilerplate } = await plannedIndexSettings(collection);
  const { entries } = removeBoilerplate ? await loadBoilerplate(collection) : await scanForBoilerplate(collection, []);
  const audit = {
    documents,
    passages,
    examined: examined.length,
    questions: found.questions,
    boilerplate: entries.map(({ keeper: _, ...entry }) => entry),
    boilerplateRemoved: removeBoilerplate,
    groups: found.groups.map((group) => ({ ...group, examples: group.examples.map(example) })),
    duplicates: found.duplicates.map((set) => set.map(example)),
    hubs: found.hubs.map(({ id, share }) => ({ ...example(id), share })),
    noiseFloor: await measureNoiseFloor(await resolveScope(collection, {}), options),
    storedRepairs: (await collection.settings.get('repair'))?.directions.length ?? 0,
  };
  return { audit, vectors, members };
}
