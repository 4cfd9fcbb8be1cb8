import { pick } from '../core/options.ts';
import { type Question, questionText } from '../core/question.ts';
import { calibrationHistogram, type Noise, noiseFloorHistogram } from '../gate/histogram.ts';
import { noiseCosines } from '../gate/noise-floor.ts';
import { rememberUntilWrite } from './collection.ts';
import { collectionOf, type Index } from './open-index.ts';
import { loadOrFitCalibration, sampleNoise } from './search/calibration.ts';
import { resolveScope } from './search/guard.ts';
import { SEARCH_KEYS, type SearchOptions, WIDE_OPEN } from './search/plan.ts';
import type { Evidence } from './search/result.ts';

/** Where a question's passages stand against noise, whatever sigma is. */
export interface GateView {
  /** Null with the gate off, or with nothing to measure noise on. */
  readonly noise: Noise | null;
  /** The passages that the gate would pass at its most lenient, best first. */
  readonly candidates: readonly Evidence[];
}

export async function inspectGate(index: Index, question: Question, options: SearchOptions): Promise<GateView> {
  const result = await index.search(question, { ...pick(options, SEARCH_KEYS), ...WIDE_OPEN });
  const { calibration, noiseFloor, evidence: candidates } = result;
  const where = calibration === 'provisional' ? undefined : options.where;
  const scope = await resolveScope(collectionOf(index), { ...options, where });
  const fitted = calibration && (await loadOrFitCalibration(scope, questionText(question) !== undefined, options));
  if (fitted) return { noise: calibrationHistogram(fitted), candidates };
  if (!noiseFloor || noiseFloor.basis === 'random-directions') return { noise: null, candidates };
  const noise = await rememberUntilWrite(scope.collection, `noise ${scope.key}`, async () =>
    noiseFloorHistogram(noiseFloor, noiseCosines(...(await sampleNoise(scope, options)))),
  );
  return { noise, candidates };
}
