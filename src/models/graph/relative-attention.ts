import type { Architecture, RelativeAttention } from './architecture.ts';
import type { Layers } from './layers.ts';
import type { Value } from './onnx-writer.ts';

export type PositionScores = (attention: string, queries: Value, keys: Value, firstOnly: boolean) => Value;

/**
 * DeBERTa's disentangled attention (He et al., 2021) adds qᵢ·K[δ(i,j)] + Q[δ(i,j)]·kⱼ to each score, where K and Q
 * project a table of distances. They don't depend on the input, so ONNX Runtime computes them once, on loading.
 */
export function positionScores(layers: Layers, architecture: Architecture, mask: Value, scale: number): PositionScores {
  const { graph } = layers;
  const { heads, width } = architecture;
  const relative = architecture.relative!;
  const rowsInUse = [graph.input('firstRow', 'int64', [1]), graph.input('endRow', 'int64', [1])];
  const stored = layers.weight('encoder.rel_embeddings.weight');
  const table = relative.normalised ? layers.layerNorm(stored, 'encoder.LayerNorm') : stored;

  const batch = graph.op('Concat', [graph.op('Shape', [mask], { end: 1 }), graph.integers(heads, 1, 1)], { axis: 0 });
  const allRows = graph.op('Expand', [graph.input('rows', 'int32', ['tokens', 'tokens']), batch]);

  const byHead = (input: Value, perm: number[]): Value =>
    graph.op('Transpose', [graph.op('Reshape', [input, graph.integers(0, 0, heads, width / heads)])], { perm });
  const project = (name: string, perm: number[], axis: number): Value => {
    const scaled = graph.op('Mul', [layers.linear(table, name), graph.scalar(scale)]);
    const split = byHead(graph.op('Unsqueeze', [scaled, graph.integers(0)]), perm);
    return graph.op('Slice', [split, ...rowsInUse, graph.integers(axis)]);
  };

  return (attention, queries, keys, firstOnly) => {
    const rows = firstOnly ? layers.first(allRows, 2) : allRows;
    const prefix = relative.sharesProjections ? `${attention}.` : `${attention}.pos_`;
    const terms: Value[] = [];
    if (relative.contentToPosition) {
      const scores = graph.op('MatMul', [byHead(queries, [0, 2, 1, 3]), project(`${prefix}key_proj`, [0, 2, 3, 1], 3)]);
      terms.push(graph.op('GatherElements', [scores, rows], { axis: 3 }));
    }
    if (relative.positionToContent) {
      const scores = graph.op('MatMul', [project(`${prefix}query_proj`, [0, 2, 1, 3], 2), byHead(keys, [0, 2, 3, 1])]);
      terms.push(graph.op('GatherElements', [scores, rows], { axis: 2 }));
    }
    return terms.reduce((a, b) => graph.op('Add', [a, b]));
  };
}

/** δ(i,j) for a sequence, counted from the first row of the table that it uses. */
export function distanceRows(
  relative: RelativeAttention,
  tokens: number,
): { rows: Int32Array; firstRow: number; endRow: number } {
  const byDistance = Int32Array.from({ length: 2 * tokens - 1 }, (_, index) =>
    Math.max(0, Math.min(2 * relative.span - 1, relative.span + bucket(index - tokens + 1, relative))),
  );
  const firstRow = byDistance[0]!;
  const rows = new Int32Array(tokens * tokens);
  for (let i = 0; i < tokens; i++) {
    for (let j = 0; j < tokens; j++) rows[i * tokens + j] = byDistance[i - j + tokens - 1]! - firstRow;
  }
  return { rows, firstRow, endRow: byDistance.at(-1)! + 1 };
}

/** Near distances are exact; far ones share buckets on a log scale. */
function bucket(distance: number, { buckets, maxDistance }: RelativeAttention): number {
  const half = Math.floor(buckets / 2);
  if (buckets === 0 || Math.abs(distance) <= half) return distance;
  const share = Math.log(Math.abs(distance) / half) / Math.log((maxDistance - 1) / half);
  return Math.sign(distance) * (half + Math.ceil(share * (half - 1)));
}
