import { pick } from '../core/options.ts';
import { type Question, questionText } from '../core/question.ts';
import type { GateReport } from '../gate/decide.ts';
import { calibrationHistogram, type Noise, noiseFloorHistogram } from '../gate/histogram.ts';
import { noiseCosines } from '../gate/noise-floor.ts';
import { type Collection, remember } from './collection.ts';
import { collectionOf, type Index } from './open-index.ts';
import { loadOrFitCalibration, sampleNoise } from './search/calibration.ts';
import { resolveScope } from './search/guard.ts';
import { type Evidence, SEARCH_KEYS, type SearchOptions, WIDE_OPEN } from './search/search.ts';

/** Where a question's passages stand against noise, whatever sigma is. */
export interface GateView {
  readonly noise: Noise | null;
  /** The passages that the gate would pass at its most lenient, best first. */
  readonly candidates: readonly Evidence[];
}

export async function inspectGate(index: Index, question: Question, options: SearchOptions): Promise<GateView> {
  const result = await index.search(question, { ...pick(options, SEARCH_KEYS), ...WIDE_OPEN });
  return { noise: await measureNoise(collectionOf(index), question, result, options), candidates: result.evidence };
}

/** Null with the gate off, or with nothing to measure noise on. */
async function measureNoise(
  collection: Collection,
  question: Question,
  { calibration, noiseFloor }: GateReport,
  options: SearchOptions,
): Promise<Noise | null> {
  const where = calibration === 'provisional' ? undefined : options.where;
  const scope = await resolveScope(collection, { ...options, where });
  if (calibration) {
    const fitted = await loadOrFitCalibration(collection, scope, questionText(question) !== undefined, options);
    return fitted ? calibrationHistogram(fitted) : null;
  }
  if (!noiseFloor || noiseFloor.basis === 'random-directions') return null;
  return remember(collection, `noise ${scope.key} ${await collection.store.revision()}`, async () =>
    noiseFloorHistogram(noiseFloor, noiseCosines(...(await sampleNoise(collection, scope, options)))),
  );
}
