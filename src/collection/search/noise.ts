// What the gate compares a question with, in a shape to plot. It is worked out on request, not for every search.
import type { CallOptions } from '../../core/call.ts';
import { noiseCosines } from '../../gate/noise-floor.ts';
import { significanceOf } from '../../gate/null-distribution.ts';
import { type Collection, remember } from '../collection.ts';
import { type GateCalibration, loadOrFitCalibration, sampleNoise } from './calibration.ts';
import type { GateReport } from './gates.ts';
import { type GuardOptions, resolveScope } from './guard.ts';
import { type Question, textOf } from './questions.ts';
import type { SearchOptions } from './search.ts';

export interface Noise {
  /** What was scored: off-topic questions for the calibrated gate, and random pairs for the noise floor. */
  readonly source: 'bank' | 'own' | 'pairs';
  readonly count: number;
  /** A histogram of their z-scores, without its empty bins. */
  readonly bins: readonly { readonly from: number; readonly to: number; readonly share: number }[];
}

const BIN = 0.25;

/** The noise behind a question's result. Null with the gate off, or with nothing to measure noise on. */
export async function noiseBehind(
  collection: Collection,
  question: Question,
  { calibration, noiseFloor }: GateReport,
  options: GuardOptions & CallOptions & Pick<SearchOptions, 'where'>,
): Promise<Noise | null> {
  const scope = await resolveScope(
    collection,
    calibration === 'provisional' ? { ...options, where: undefined } : options,
  );
  if (calibration) {
    const fitted = await loadOrFitCalibration(collection, scope, textOf(question) !== undefined, options);
    return fitted ? noiseOf(fitted) : null;
  }
  if (!noiseFloor || noiseFloor.basis === 'random-directions') return null;
  return remember(collection, `noise ${scope.key} ${await collection.store.revision()}`, async () => {
    const cosines = noiseCosines(...(await sampleNoise(collection, scope, options)));
    return histogram(
      'pairs',
      cosines.map((cosine) => (cosine - noiseFloor.mean) / noiseFloor.standardDeviation),
    );
  });
}

export function noiseOf(calibration: GateCalibration): Noise {
  return histogram(
    calibration.source,
    calibration.scores.map((score) => significanceOf(calibration, score).zScore),
  );
}

function histogram(source: Noise['source'], zScores: readonly number[]): Noise {
  const counts = new Map<number, number>();
  for (const bin of zScores.map((z) => Math.floor(z / BIN))) counts.set(bin, (counts.get(bin) ?? 0) + 1);
  const bins = [...counts]
    .sort(([a], [b]) => a - b)
    .map(([bin, count]) => ({ from: bin * BIN, to: (bin + 1) * BIN, share: count / zScores.length }));
  return { source, count: zScores.length, bins };
}
