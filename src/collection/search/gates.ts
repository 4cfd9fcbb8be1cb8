// Gets the gate that a search asks for ready, from what the collection has stored or can measure.
import type { CallOptions } from '../../core/call.ts';
import type { FittedGate } from '../../gate/decide.ts';
import { embedderOptionsOf } from '../../models/embedder.ts';
import { DEFAULT_MODELS } from '../../models/hub/catalog.ts';
import { isForeign } from '../../text/language.ts';
import { type Collection, loadIndexSettings } from '../collection.ts';
import { loadOrFitCalibration, loadOrStartCalibration, measureNoiseFloor } from './calibration.ts';
import { type GuardOptions, resolveScope, type SearchScope } from './guard.ts';

const NOTHING_TO_CALIBRATE_ON =
  'Bare vectors have no embedder for off-topic questions, so the noise floor decides. Calibrate on off-topic vectors of your own for a false-alarm rate that holds.';

export const NOT_ENGLISH =
  "The question or its passages aren't in English, which is all that the default models know, so the gate's rate doesn't hold, and the answerability model stays off unless an answer is required. Try --embedder sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 --reranker off, and calibrate on off-topic questions in that language.";

/** `usesText` is false when the question must be searched by its vector alone, as those of the calibration were. */
export async function loadOrFitGate(
  scope: SearchScope,
  question: string | undefined,
  options: CallOptions & GuardOptions & { readonly gate: FittedGate['method']; readonly awaitCalibration?: boolean },
): Promise<FittedGate & { readonly usesText: boolean }> {
  const { collection } = scope;
  const byNoiseFloor = async (...warnings: string[]): ReturnType<typeof loadOrFitGate> => {
    const noiseFloor = await measureNoiseFloor(scope, options);
    return { method: 'noise-floor', noiseFloor, warnings, usesText: true };
  };
  if (options.gate === 'noise-floor') return byNoiseFloor();
  const warnings = question && isForeign(question) ? await englishOnlyWarnings(collection) : [];
  if (options.gate === 'off') return { method: 'off', reranker: collection.reranker, warnings, usesText: true };

  const hasText = question !== undefined;
  const load = scope.where && !options.awaitCalibration ? loadOrStartCalibration : loadOrFitCalibration;
  const own = await load(scope, hasText, options);
  // The best score over all passages is at least the best over some, so the whole collection's null is on the safe side.
  const whole = (): Promise<SearchScope> => resolveScope(collection, { ...options, where: undefined });
  const calibration = own ?? (await loadOrFitCalibration(await whole(), hasText, options));
  if (!calibration) return byNoiseFloor(NOTHING_TO_CALIBRATE_ON);
  const reranker = calibration.reranker ? collection.reranker : undefined;
  return { method: 'calibrated', calibration, isProvisional: !own, reranker, warnings, usesText: calibration.usesText };
}

/** For text in another language. None unless a default model is in use. */
export async function englishOnlyWarnings(collection: Collection): Promise<string[]> {
  const { model } = embedderOptionsOf((await loadIndexSettings(collection))?.embedder ?? '');
  const english = model === DEFAULT_MODELS.embedder || collection.reranker?.id === DEFAULT_MODELS.reranker;
  return english ? [NOT_ENGLISH] : [];
}
