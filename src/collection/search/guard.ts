import type { CallOptions } from '../../core/call.ts';
import { fingerprint } from '../../core/hash.ts';
import { fitLeverageFilter, type LeverageFilter, leverageOf } from '../../guard/leverage-filter.ts';
import { findRepair, type Repair } from '../../guard/repair.ts';
import type { StoredPassage, Where } from '../../store/store.ts';
import { type Collection, rememberUntilWrite } from '../collection.ts';
import { embedQuestions, type Question, validateQuestions } from './questions.ts';

export const GUARDS = ['repair', 'filter', 'off'] as const;

export interface GuardOptions {
  /** Default "repair", which changes nothing unless a sample of questions has shown an artifact. */
  readonly guard?: (typeof GUARDS)[number];
  /** Real questions from which to find a repair for this search only. Pass the same array to find it once. */
  readonly guardSample?: readonly Question[];
  /** For "filter": passages above this percentile of leverage go behind the rest. Default 80. */
  readonly leveragePercentile?: number;
  /** For "filter": how many of the nearest passages it reorders. Default 150. */
  readonly leveragePool?: number;
}

/** Which passages are searched, and how their vectors are treated. */
export interface SearchScope {
  readonly collection: Collection;
  readonly where?: Where;
  readonly repair?: Repair;
  readonly filter?: { readonly pool: number; readonly demotes: (passage: StoredPassage) => boolean };
  /** Names `where`, the repair and the filter. */
  readonly key: string;
  /** Whether near-duplicates are left out of the results. */
  readonly distinct?: boolean;
}

/** Enough passages to show a group of one in a hundred. */
const SAMPLED_PASSAGES = 20_000;

const sampleKeys = new WeakMap<object, string>();

export async function resolveScope(
  collection: Collection,
  options: GuardOptions & CallOptions & { readonly where?: Where },
): Promise<SearchScope> {
  const { guard = 'repair', guardSample, leveragePercentile: percentile = 80, leveragePool: pool = 150 } = options;
  const entries = Object.entries(options.where ?? {}).map(
    ([key, value]) => [key, [value].flat().map(String).sort()] as const,
  );
  const where = entries.length > 0 ? Object.fromEntries(entries.sort()) : undefined;
  if (guard === 'filter') {
    const demotes = await rememberUntilWrite(collection, `filter ${percentile}`, async () =>
      demoter(fitLeverageFilter(await sampledVectors(collection), { percentile })),
    );
    return { collection, where, filter: { pool, demotes }, key: fingerprint([where, percentile, pool]) };
  }
  let repair = guard === 'repair' ? await collection.settings.get('repair') : undefined;
  if (guard === 'repair' && guardSample) {
    if (!sampleKeys.has(guardSample)) sampleKeys.set(guardSample, fingerprint(guardSample));
    const key = `repair ${sampleKeys.get(guardSample)}`;
    repair = (await rememberUntilWrite(collection, key, () => fitRepair(collection, guardSample, options))) ?? repair;
  }
  return { collection, where, repair, key: fingerprint([where, repair]), distinct: guard === 'repair' };
}

/** The repair that a sample of questions calls for, if any. */
export async function fitRepair(
  collection: Collection,
  sample: readonly Question[],
  options: CallOptions,
): Promise<Repair | undefined> {
  validateQuestions(collection, sample);
  const questions = (await embedQuestions(collection, sample, options)).map(({ vector }) => vector);
  return findRepair({ passages: await sampledVectors(collection), questions }) ?? undefined;
}

async function sampledVectors(collection: Collection): Promise<Float32Array[]> {
  return (await collection.store.sample({ count: SAMPLED_PASSAGES })).map(({ vector }) => vector);
}

function demoter(filter: LeverageFilter): (passage: StoredPassage) => boolean {
  const known = new Map<number, boolean>();
  return ({ id, vector }) => {
    if (!known.has(id)) known.set(id, leverageOf(filter, vector) > filter.threshold);
    return known.get(id)!;
  };
}
