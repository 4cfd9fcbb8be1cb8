// Works out what noise looks like in a corpus, stores it there, and renews it when the corpus has changed.
import type { CallOptions } from '../../core/call.ts';
import { GroundwireError } from '../../core/errors.ts';
import { fingerprint } from '../../core/hash.ts';
import type { Reranker } from '../../core/models.ts';
import { BANK, type Calibration, calibrate, RULE, remembering } from '../../gate/calibrated.ts';
import { canPairPassages, fitNoiseFloor, type NoiseFloor, type NoisePassage } from '../../gate/noise-floor.ts';
import { stack } from '../../math/vectors.ts';
import type { Census, Settings } from '../../store/store.ts';
import { type Corpus, embedderOf, remember } from '../collection.ts';
import type { View } from './guard.ts';
import { type EmbeddedQuestion, embedQuestions, type Question } from './questions.ts';
import { GATE_DEPTH, retrieve, unitVector } from './retrieve.ts';

export interface GateCalibration extends Calibration {
  readonly source: 'bank' | 'own';
  /** False when its questions, or those it is for, are bare vectors. */
  readonly usesText: boolean;
  /** The passages that it was fitted on. */
  readonly census: Census;
}

/** The user's off-topic questions, kept so that the calibration can be renewed from them. */
export interface OwnQuestions {
  readonly key: string;
  readonly haveText: boolean;
}

/** A calibration is renewed once this share of its passages has been added or removed. */
const MATERIAL_CHANGE = 0.05;
const NOISE_SAMPLE = 5000;
const REMEMBERED_LOGITS = 4000;
const BANK_KEY = fingerprint(BANK);

/** The calibration for questions with or without text, or undefined when there is nothing to calibrate on. */
export async function calibrationOf(
  corpus: Corpus,
  view: View,
  hasText: boolean,
  options: CallOptions,
): Promise<GateCalibration | undefined> {
  const plan = await planFor(corpus, view, hasText);
  return (
    plan &&
    remember(
      corpus,
      plan.memoryKey,
      async () => (await stored(corpus, view, plan.key)) ?? fit(corpus, view, plan, options),
    )
  );
}

/** Like `calibrationOf`, but never fits one: that is started in the background instead. */
export async function readyCalibrationOf(
  corpus: Corpus,
  view: View,
  hasText: boolean,
): Promise<GateCalibration | undefined> {
  const plan = await planFor(corpus, view, hasText);
  if (!plan) return undefined;
  const readyKey = `ready ${plan.memoryKey}`;
  const ready = await remember(corpus, readyKey, () => stored(corpus, view, plan.key));
  if (ready) return ready;
  // A failure here shows again, as an error, wherever the calibration is waited for.
  calibrationOf(corpus, view, hasText, { signal: corpus.closing.signal }).then(
    (calibration) => corpus.memory.set(readyKey, Promise.resolve(calibration)),
    () => {},
  );
  return (await corpus.memory.get(readyKey)) as GateCalibration | undefined;
}

interface Plan {
  readonly key: string;
  readonly memoryKey: string;
  readonly source: 'bank' | 'own';
  readonly useText: boolean;
  readonly reranker: Reranker | undefined;
}

async function planFor(corpus: Corpus, view: View, hasText: boolean): Promise<Plan | undefined> {
  const own = await corpus.store.settings.get<OwnQuestions>('off-topic');
  if (!own && !(await embedderOf(corpus))) return undefined;
  const useText = hasText && (own?.haveText ?? true);
  const reranker = useText ? corpus.reranker : undefined;
  const key = `calibration ${fingerprint([RULE, GATE_DEPTH, own?.key ?? BANK_KEY, view.key, useText, reranker?.id])}`;
  return { key, memoryKey: `${key} ${await corpus.store.revision()}`, source: own ? 'own' : 'bank', useText, reranker };
}

async function stored(corpus: Corpus, view: View, key: string): Promise<GateCalibration | undefined> {
  const calibration = await corpus.store.settings.get<GateCalibration>(key);
  if (!calibration) return undefined;
  const then = calibration.census;
  const now = await corpus.store.census(view.where, then.newest);
  const removed = then.passages + now.newer - now.passages;
  return now.newer + removed <= MATERIAL_CHANGE * then.passages ? calibration : undefined;
}

async function fit(
  corpus: Corpus,
  view: View,
  { key, source, useText, reranker }: Plan,
  options: CallOptions,
): Promise<GateCalibration> {
  const { settings } = corpus.store;
  const census = await corpus.store.census(view.where);
  const own = source === 'own' ? await settings.get<Question[]>('off-topic questions') : undefined;
  const questions = own ? await embedQuestions(corpus, own, options) : await embeddedBank(corpus, options);
  const trials = await retrieve(
    corpus,
    view,
    useText ? questions : questions.map(({ vector }) => ({ vector })),
    GATE_DEPTH,
    options,
  );

  const logitsKey = `logits ${reranker?.id}`;
  const logits = new Map(await settings.get<[string, number][]>(logitsKey));
  const fitted = await calibrate(trials, {
    source,
    reranker: reranker && remembering(reranker, logits, fingerprint),
    signal: options.signal,
    onProgress: (progress) =>
      options.onProgress?.(progress.task === 'Reranking' ? { ...progress, task: 'Calibrating the gate' } : progress),
  });
  const calibration = { ...fitted, source, usesText: useText, census };
  if (reranker) await cache(settings, logitsKey, [...logits].slice(-REMEMBERED_LOGITS));
  await cache(settings, key, calibration);
  return calibration;
}

function embeddedBank(corpus: Corpus, options: CallOptions): Promise<EmbeddedQuestion[]> {
  return remember(corpus, 'bank', async () => {
    const embedder = await embedderOf(corpus);
    if (!embedder) return [];
    const key = `bank ${BANK_KEY} ${embedder.id}`;
    let encoded = await corpus.store.shared.get<string>(key);
    if (!encoded) {
      const vectors = await embedder.embed(BANK, {
        kind: 'question',
        signal: options.signal,
        onProgress: (progress) =>
          options.onProgress?.(
            progress.task === 'Embedding questions' ? { ...progress, task: 'Embedding off-topic questions' } : progress,
          ),
      });
      encoded = Buffer.from(stack(vectors).data.buffer).toString('base64');
      await cache(corpus.store.shared, key, encoded);
    }
    const data = new Float32Array(new Uint8Array(Buffer.from(encoded, 'base64')).buffer);
    const size = data.length / BANK.length;
    return BANK.map((text, row) => ({ text, vector: data.subarray(row * size, (row + 1) * size) }));
  });
}

export async function noiseFloorOf(corpus: Corpus, view: View, options: CallOptions): Promise<NoiseFloor> {
  return remember(corpus, `noise floor ${view.key} ${await corpus.store.revision()}`, async () =>
    fitNoiseFloor(...(await noiseSampleOf(corpus, view, options))),
  );
}

/** The vectors whose pairs make the noise floor. */
export async function noiseSampleOf(
  corpus: Corpus,
  view: View,
  options: CallOptions,
): Promise<[passages: NoisePassage[], offTopic: Float32Array[]]> {
  const sampled = await corpus.store.sample({ count: NOISE_SAMPLE, where: view.where });
  const passages = sampled.map(({ documentId, vector }) => ({ documentId, vector: unitVector(view, vector) }));
  const offTopic = canPairPassages(passages) || passages.length === 0 ? [] : await embeddedBank(corpus, options);
  return [passages, offTopic.map(({ vector }) => unitVector(view, vector))];
}

/** An index that can't be written to still answers; it just calibrates again in each process. */
async function cache(settings: Settings, key: string, value: unknown): Promise<void> {
  await settings.set(key, value).catch((error: unknown) => {
    if (!(error instanceof GroundwireError && error.code === 'WRITE_FAILED')) throw error;
  });
}
