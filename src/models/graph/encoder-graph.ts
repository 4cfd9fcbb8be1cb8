import type { Architecture } from './architecture.ts';
import type { Layers } from './layers.ts';
import type { Value } from './onnx-writer.ts';
import { positionScores } from './relative-attention.ts';

/**
 * What a graph returns: each token's state, one row of logits, each token's start and end logits, or the classifier's
 * logits with a further one for each token.
 */
export type Head = 'states' | 'classifier' | 'span' | 'marks';

/**
 * A transformer encoder over summed embeddings. The look-up stays outside the graph, so the vocabulary's table,
 * often half of the checkpoint, is never loaded.
 */
export function encoderGraph(layers: Layers, architecture: Architecture, head: Head): Value {
  const { graph } = layers;
  const { family, width, heads, relative } = architecture;
  const mask = graph.input('mask', 'int32', ['batch', 'tokens']);
  const embeddings = graph.input('embeddings', 'float32', ['batch', 'tokens', width]);

  const terms = 1 + Number(relative?.contentToPosition ?? 0) + Number(relative?.positionToContent ?? 0);
  const scale = 1 / Math.sqrt((terms * width) / heads);
  const scorePositions = terms > 1 ? positionScores(layers, architecture, mask, scale) : undefined;
  const suffix = family === 'deberta' ? '_proj' : '';

  const addAndNorm = (input: Value, residual: Value, name: string): Value =>
    layers.layerNorm(graph.op('Add', [layers.blockLinear(input, `${name}.dense`), residual]), `${name}.LayerNorm`);

  const block = (input: Value, name: string, firstOnly: boolean): Value => {
    const attention = `${name}.attention.self`;
    const asking = firstOnly ? layers.first(input, 1) : input;
    const queries = layers.blockLinear(asking, `${attention}.query${suffix}`);
    const keys = layers.blockLinear(input, `${attention}.key${suffix}`);
    const values = layers.blockLinear(input, `${attention}.value${suffix}`);
    const bias = scorePositions?.(attention, queries, keys, firstOnly) ?? '';
    const attended = graph.op('com.microsoft.MultiHeadAttention', [queries, keys, values, '', mask, bias], {
      num_heads: heads,
      scale: { float: scale },
    });
    const mixed = addAndNorm(attended, asking, `${name}.attention.output`);
    const expanded = layers.activate(layers.blockLinear(mixed, `${name}.intermediate.dense`), architecture.activation);
    return addAndNorm(expanded, mixed, `${name}.output`);
  };

  const normalised = layers.layerNorm(embeddings, 'embeddings.LayerNorm');
  let states = normalised;
  for (let layer = 0; layer < architecture.layers; layer++) {
    // A classifier reads only the first token, so the last block needn't compute the others.
    states = block(states, `encoder.layer.${layer}`, head === 'classifier' && layer === architecture.layers - 1);
    if (layer === 0 && architecture.convolution) states = convolve(layers, architecture, normalised, states, mask);
  }

  if (head === 'states') return states;
  if (head === 'span') return layers.linear(states, 'qa_outputs');
  const [pooler, classifier] =
    family === 'roberta' ? ['classifier.dense', 'classifier.out_proj'] : ['pooler.dense', 'classifier'];
  const classes = layers.linear(
    layers.activate(layers.linear(states, pooler), architecture.poolerActivation),
    classifier,
  );
  return head === 'marks' ? graph.op('Concat', [classes, layers.linear(states, 'marker')], { axis: 2 }) : classes;
}

/** DeBERTa-v2 adds a convolution of the embeddings to its first block's output. */
function convolve(layers: Layers, architecture: Architecture, embeddings: Value, states: Value, mask: Value): Value {
  const { graph } = layers;
  const { groups, activation } = architecture.convolution!;
  const name = 'encoder.conv.conv';
  const padding = Math.floor((layers.weights.shape(`${name}.weight`)[2]! - 1) / 2);
  const swap = (input: Value): Value => graph.op('Transpose', [input], { perm: [0, 2, 1] });
  const present = graph.op('Unsqueeze', [graph.op('CastLike', [mask, embeddings]), graph.integers(1)]);
  const inputs = [
    graph.op('Mul', [swap(embeddings), present]),
    layers.weight(`${name}.weight`),
    layers.weight(`${name}.bias`),
  ];
  const local = swap(graph.op('Conv', inputs, { group: groups, pads: [padding, padding] }));
  return layers.layerNorm(graph.op('Add', [states, layers.activate(local, activation)]), 'encoder.conv.LayerNorm');
}
