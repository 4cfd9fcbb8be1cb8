// What the gate compares a question with, in a shape to plot.
import type { NoiseFloor } from './noise-floor.ts';
import { type NullDistribution, significanceOf } from './null-distribution.ts';

export interface Noise {
  /** What was scored: off-topic questions for the calibrated gate, and random pairs for the noise floor. */
  readonly source: 'bank' | 'own' | 'pairs';
  readonly count: number;
  /** A histogram of their z-scores, without its empty bins. */
  readonly bins: readonly { readonly from: number; readonly to: number; readonly share: number }[];
}

const BIN = 0.25;

export function calibrationHistogram(calibration: NullDistribution & { readonly source: 'bank' | 'own' }): Noise {
  const zScores = calibration.scores.map((score) => significanceOf(calibration, score).zScore);
  return histogram(calibration.source, zScores);
}

export function noiseFloorHistogram({ mean, standardDeviation }: NoiseFloor, cosines: readonly number[]): Noise {
  const zScores = cosines.map((cosine) => (cosine - mean) / standardDeviation);
  return histogram('pairs', zScores);
}

function histogram(source: Noise['source'], zScores: readonly number[]): Noise {
  const counts = new Map<number, number>();
  for (const bin of zScores.map((z) => Math.floor(z / BIN))) counts.set(bin, (counts.get(bin) ?? 0) + 1);
  const bins = [...counts]
    .sort(([a], [b]) => a - b)
    .map(([bin, count]) => ({ from: bin * BIN, to: (bin + 1) * BIN, share: count / zScores.length }));
  return { source, count: zScores.length, bins };
}
