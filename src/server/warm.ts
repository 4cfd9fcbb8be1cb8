// Real requests load the models and fit the calibration, so the first user's has nothing left to wait for.

import { loadEmbedder, loadIndexSettings } from '../collection/collection.ts';
import { collectionOf, type Index } from '../collection/open-index.ts';
import { SEARCH_KEYS, type SearchOptions } from '../collection/search/plan.ts';
import { loadVeto } from '../collection/search/veto.ts';
import type { CallOptions } from '../core/call.ts';
import { pick } from '../core/options.ts';
import type { Verifier } from '../pipeline/create-verifier.ts';
import { IS_WATCHED } from '../pipeline/watch/telemetry.ts';
import { IS_PARTIAL } from '../verify/partial.ts';

const question = 'When does the office open?';
const passage = 'The office opens at nine on weekdays.';

export async function warmVerifier(verifier: Pick<Verifier, 'verify'>, call: CallOptions): Promise<void> {
  // A paraphrase, since a quotation is verified without a model.
  const answer = 'On working days the office is open from nine.';
  // It is no verdict to record, and no reason to pay for the judge.
  const quiet = { ...call, [IS_WATCHED]: true, [IS_PARTIAL]: true };
  await verifier.verify({ question, answer, context: passage, logprobs: [-0.1] }, quiet);
}

export async function warmIndex(index: Index, options: SearchOptions): Promise<void> {
  const collection = collectionOf(index);
  const indexSettings = await loadIndexSettings(collection);
  if (!indexSettings) return;
  const search = { ...pick(options, SEARCH_KEYS), answerability: false, requireAnswer: false };
  const embedder = await loadEmbedder(collection);
  if (!embedder)
    return void (await index.search({ vector: new Float32Array(indexSettings.dimensions).fill(1) }, search));
  const { method } = await index.search(question, search);
  // A search reaches each model only if it has passages to show it.
  await embedder.embed([question], { ...options, kind: 'question' });
  await collection.reranker?.rerank([{ question, passage }], options);
  const veto = await loadVeto(collection, method, options);
  if (veto && 'reader' in veto) await veto.reader.read([{ question, passage }], options);
  else await veto?.model.mark([[question, passage]], options);
}
