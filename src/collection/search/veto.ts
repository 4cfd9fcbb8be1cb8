// Which veto a search of a collection gets, and what calibrating stores of it.
import type { FittedGate } from '../../gate/decide.ts';
import { resolveVeto, type Veto, type VetoSettings } from '../../gate/veto.ts';
import { DEFAULT_MODELS } from '../../models/hub/catalog.ts';
import type { Collection } from '../collection.ts';

export async function loadVeto(
  collection: Collection,
  method: FittedGate['method'],
  asked: VetoSettings,
): Promise<Veto | undefined> {
  const { reader, answerability } = collection;
  if (reader && asked.requireAnswer) return { reader };
  return resolveVeto(answerability, asked, method === 'calibrated' && !reader && (await loadSetting(collection)));
}

async function loadSetting(collection: Collection): Promise<boolean | number> {
  const { settings, reranker } = collection;
  const stored = await settings.get('answerability');
  if (stored?.setting !== undefined && stored.reranker === (reranker?.id ?? null)) return stored.setting;
  return reranker?.id === DEFAULT_MODELS.reranker && (stored !== undefined || !(await wasFitted(collection)));
}

/** Call it before storing a sigma or off-topic questions, which without this record mean a gate fitted with no veto. */
export async function keepVeto(collection: Collection, setting: boolean | number | undefined): Promise<void> {
  const { settings, answerability, reranker } = collection;
  if (setting === undefined && ((await settings.get('answerability')) || (await wasFitted(collection)))) return;
  // Turning it on where it is on must not lose a fitted threshold.
  if (setting === true && typeof (await loadSetting(collection)) === 'number') return;
  await settings.set('answerability', { setting, model: answerability.id, reranker: reranker?.id ?? null });
}

async function wasFitted({ settings }: Collection): Promise<boolean> {
  return ((await settings.get('sigma')) ?? (await settings.get('off-topic'))) !== undefined;
}
