// Works out what noise looks like in a corpus, stores it there, and renews it when the corpus has changed.
import { INTERPRETATION } from '../../conversation/interpret/interpret.ts';
import { type CallOptions, innerCall } from '../../core/call.ts';
import { GroundwireError } from '../../core/errors.ts';
import { fingerprint } from '../../core/hash.ts';
import type { Reranker } from '../../core/models.ts';
import { BANK, fitCalibration } from '../../gate/fit.ts';
import { canPairPassages, fitNoiseFloor, type NoiseFloor, type NoisePassage } from '../../gate/noise-floor.ts';
import { RULE, rerankingOnce } from '../../gate/score.ts';
import { stack } from '../../math/vectors.ts';
import { type Collection, loadEmbedder, remember, rememberUntilWrite } from '../collection.ts';
import type { GateCalibration } from '../settings.ts';
import type { SearchScope } from './guard.ts';
import { interpretQuestions } from './interpreting.ts';
import { type EmbeddedQuestion, embedQuestions } from './questions.ts';
import { findCandidates, GATE_DEPTH, unitVector } from './retrieve.ts';

/** A calibration is renewed once this share of its passages has been added or removed. */
const MATERIAL_CHANGE = 0.05;
const NOISE_SAMPLE = 5000;
const REMEMBERED_LOGITS = 4000;
const BANK_KEY = fingerprint(BANK);

/** The calibration for questions with or without text, or undefined when there is nothing to calibrate on. */
export async function loadOrFitCalibration(
  scope: SearchScope,
  hasText: boolean,
  options: CallOptions,
): Promise<GateCalibration | undefined> {
  const plan = await planFor(scope, hasText);
  if (!plan) return undefined;
  const work = async (): Promise<GateCalibration> => (await loadCurrent(scope, plan)) ?? fit(scope, plan, options);
  return rememberUntilWrite(scope.collection, plan.key, work);
}

/** Like `loadOrFitCalibration`, but never fits one: that is started in the background instead. */
export async function loadOrStartCalibration(
  scope: SearchScope,
  hasText: boolean,
): Promise<GateCalibration | undefined> {
  const plan = await planFor(scope, hasText);
  if (!plan) return undefined;
  const ready = await rememberUntilWrite(scope.collection, `ready ${plan.key}`, async () => ({
    calibration: await loadCurrent(scope, plan),
  }));
  if (ready.calibration) return ready.calibration;
  // A failure here shows again, as an error, wherever the calibration is waited for.
  loadOrFitCalibration(scope, hasText, { signal: scope.collection.closing.signal }).then(
    (calibration) => Object.assign(ready, { calibration }),
    () => {},
  );
  return undefined;
}

interface Plan {
  readonly key: `calibration ${string}`;
  readonly source: 'bank' | 'own';
  readonly useText: boolean;
  readonly reranker: Reranker | undefined;
}

async function planFor({ collection, key }: SearchScope, hasText: boolean): Promise<Plan | undefined> {
  const own = await collection.settings.get('off-topic');
  if (!own && !(await loadEmbedder(collection))) return undefined;
  const useText = hasText && (own?.haveText ?? true);
  const reranker = useText ? collection.reranker : undefined;
  const inputs = fingerprint([RULE, GATE_DEPTH, own?.key ?? BANK_KEY, key, useText, reranker?.id, INTERPRETATION]);
  return { key: `calibration ${inputs}`, source: own ? 'own' : 'bank', useText, reranker };
}

async function loadCurrent({ collection, where }: SearchScope, { key }: Plan): Promise<GateCalibration | undefined> {
  const calibration = await collection.settings.get(key);
  if (!calibration) return undefined;
  const then = calibration.census;
  const now = await collection.store.census(where, then.newest);
  const removed = then.passages + now.newer - now.passages;
  return now.newer + removed <= MATERIAL_CHANGE * then.passages ? calibration : undefined;
}

async function fit(scope: SearchScope, plan: Plan, options: CallOptions): Promise<GateCalibration> {
  const { key, source, useText, reranker } = plan;
  const { collection } = scope;
  const { settings, store } = collection;
  const census = await store.census(scope.where);
  const own = source === 'own' ? await settings.get('off-topic questions') : undefined;
  const questions = own ? await embedQuestions(collection, own, options) : await embeddedBank(collection, options);
  const asked = useText ? questions : questions.map(({ vector }) => ({ vector }));
  const reworded = useText ? await rewordingsOf(scope, questions, options) : [];
  const found = await findCandidates(scope, [...asked, ...reworded], GATE_DEPTH, options);
  const trials = found.map((trial, row) => ({ ...trial, rewords: reworded[row - asked.length]?.rewords }));

  const logitsKey = `logits ${reranker?.id}` as const;
  const logits = new Map(await settings.get(logitsKey));
  const once = reranker && rerankingOnce(reranker, logits, fingerprint);
  const fitted = await fitCalibration(trials, { source, reranker: once, ...asSetup('Calibrating the gate', options) });
  const calibration = { ...fitted, source, usesText: useText, census };
  if (reranker) await settings.set(logitsKey, [...logits].slice(-REMEMBERED_LOGITS)).catch(ifReadOnly);
  await settings.set(key, calibration).catch(ifReadOnly);
  return calibration;
}

/** What a search would make of the questions. They count as typed too, which is how one with a vector is searched. */
async function rewordingsOf(
  { collection, where }: SearchScope,
  questions: readonly EmbeddedQuestion[],
  { signal }: CallOptions,
): Promise<(EmbeddedQuestion & { readonly rewords: number })[]> {
  const typed = questions.map(({ text }) => text!);
  const found = await interpretQuestions(collection, typed, { where, signal });
  const parts = found.flatMap((each, rewords) => each?.parts.map(({ text }) => ({ text, rewords })) ?? []);
  const texts = parts.map(({ text }) => text);
  const embedded = await embedQuestions(collection, texts, { signal });
  return embedded.map((question, row) => ({ ...question, rewords: parts[row]!.rewords }));
}

function embeddedBank(collection: Collection, options: CallOptions): Promise<EmbeddedQuestion[]> {
  return remember(collection, 'bank', async () => {
    const embedder = await loadEmbedder(collection);
    if (!embedder) return [];
    const key = `bank ${BANK_KEY} ${embedder.id}` as const;
    let encoded = await collection.shared.get(key);
    if (!encoded) {
      const call = asSetup('Embedding off-topic questions', options);
      const vectors = await embedder.embed(BANK, { ...call, kind: 'question' });
      encoded = Buffer.from(stack(vectors).data.buffer).toString('base64');
      await collection.shared.set(key, encoded).catch(ifReadOnly);
    }
    const data = new Float32Array(new Uint8Array(Buffer.from(encoded, 'base64')).buffer);
    const size = data.length / BANK.length;
    return BANK.map((text, row) => ({ text, vector: data.subarray(row * size, (row + 1) * size) }));
  });
}

export function measureNoiseFloor(scope: SearchScope, options: CallOptions): Promise<NoiseFloor> {
  const work = async (): Promise<NoiseFloor> => fitNoiseFloor(...(await sampleNoise(scope, options)));
  return rememberUntilWrite(scope.collection, `noise floor ${scope.key}`, work);
}

/** The vectors whose pairs make the noise floor. */
export async function sampleNoise(
  scope: SearchScope,
  options: CallOptions,
): Promise<[passages: NoisePassage[], offTopic: Float32Array[]]> {
  const { collection } = scope;
  const sampled = await collection.store.sample({ count: NOISE_SAMPLE, where: scope.where });
  const passages = sampled.map(({ documentId, vector }) => ({ documentId, vector: unitVector(scope, vector) }));
  const offTopic = canPairPassages(passages) || passages.length === 0 ? [] : await embeddedBank(collection, options);
  return [passages, offTopic.map(({ vector }) => unitVector(scope, vector))];
}

/** An index that can't be written to still answers; it just calibrates again in each process. */
function ifReadOnly(error: unknown): void {
  if (!(error instanceof GroundwireError && error.code === 'WRITE_FAILED')) throw error;
}

function asSetup(task: string, options: CallOptions): CallOptions {
  return innerCall(options, (progress) => ({ ...progress, task, isSetup: true }));
}
