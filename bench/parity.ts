// Compares the local models with PyTorch's float32 outputs, and CGS with cgs-rag's. Exits 1 when one is off.
import { createEmbedder } from '../src/models/embedder.ts';
import { encodeAll, loadEncoder } from '../src/models/encoder.ts';
import { createVerifier } from '../src/pipeline/create-verifier.ts';
import { readShared } from './support/data.ts';
import { allRows } from './support/grounding.ts';
import { printTable } from './support/table.ts';

interface Reference {
  model: string;
  text?: string;
  embedding?: number[];
  first: string;
  second: string;
  ids: number[];
  logits?: number[];
  startLogits: number[];
  endLogits: number[];
}

function worstGap(actual: ArrayLike<number>, expected: readonly number[]): number {
  if (actual.length !== expected.length) return Number.POSITIVE_INFINITY;
  return Math.max(...expected.map((value, i) => Math.abs(value - actual[i]!)));
}

/** All of a model's rows go in one call, so that padding is checked too. */
async function gapsOf(model: string, rows: readonly Reference[]): Promise<number[]> {
  if (rows[0]!.embedding) {
    const texts = rows.map((row) => row.text!);
    const vectors = await createEmbedder({ model }).embed(texts, { kind: 'passage' });
    return vectors.map((vector, i) => worstGap(vector, rows[i]!.embedding!));
  }
  const encoder = await loadEncoder(model, rows[0]!.logits ? 'classifier' : 'span', {});
  const pairs = rows.map((row) => [row.first, row.second] as const);
  return encodeAll(encoder, pairs, { task: model }, (output, encoding, i) => {
    const { ids, logits, startLogits, endLogits } = rows[i]!;
    const expected = logits ?? startLogits.flatMap((start, token) => [start, endLogits[token]!]);
    return Math.max(worstGap(encoding.getIds(), ids), worstGap(output, expected));
  });
}

const references = readShared<Reference>('reference/encoders.jsonl');
const table = [];
for (const model of new Set(references.map((row) => row.model))) {
  const gaps = await gapsOf(
    model,
    references.filter((row) => row.model === model),
  );
  if (!gaps.every((gap) => gap <= 1e-3)) process.exitCode = 1;
  table.push({ model, rows: gaps.length, 'worst difference': Math.max(...gaps).toExponential(1) });
}
printTable('Encoders against PyTorch', table);

const expected = readShared<{ set: string; id: string; risk: number }>('reference/cgs.jsonl');
const rows = new Map([...new Set(expected.map(({ set }) => set))].flatMap(allRows).map((row) => [row.id, row]));
const results = await createVerifier({ method: 'cgs', mode: 'lite' }).verifyMany(
  expected.map(({ id }) => rows.get(id)!),
);
const gap = worstGap(
  results.map(({ risk }) => risk),
  expected.map(({ risk }) => risk),
);
if (!(gap <= 0.01)) process.exitCode = 1;
printTable('CGS risk against cgs-rag 0.2.2', [{ rows: expected.length, 'worst difference': gap.toExponential(1) }]);
