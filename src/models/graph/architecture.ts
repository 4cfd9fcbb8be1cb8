import { GroundwireError } from '../../core/errors.ts';

/** DeBERTa's attention to relative positions. */
export interface RelativeAttention {
  readonly span: number;
  /** Zero when distances are not bucketed. */
  readonly buckets: number;
  readonly maxDistance: number;
  readonly contentToPosition: boolean;
  readonly positionToContent: boolean;
  readonly sharesProjections: boolean;
  readonly normalised: boolean;
}

export type Activation = 'gelu' | 'gelu-tanh' | 'relu' | 'tanh';

export interface Architecture {
  readonly family: 'bert' | 'roberta' | 'deberta';
  readonly width: number;
  readonly layers: number;
  readonly heads: number;
  readonly epsilon: number;
  readonly activation: Activation;
  readonly poolerActivation: Activation;
  readonly maxTokens: number;
  /** The row of the position table for the first token, or null when positions are only relative. */
  readonly firstPosition: number | null;
  readonly relative?: RelativeAttention;
  readonly convolution?: { readonly groups: number; readonly activation: Activation };
  readonly labels: readonly string[];
}

interface Config {
  model_type?: string;
  hidden_size: number;
  num_hidden_layers: number;
  num_attention_heads: number;
  max_position_embeddings?: number;
  layer_norm_eps?: number;
  hidden_act?: string;
  pooler_hidden_act?: string;
  pad_token_id?: number;
  id2label?: Record<string, string>;
  position_embedding_type?: string;
  embedding_size?: number;
  position_biased_input?: boolean;
  relative_attention?: boolean;
  position_buckets?: number;
  max_relative_positions?: number;
  pos_att_type?: string | string[];
  share_att_key?: boolean;
  norm_rel_ebd?: string;
  conv_kernel_size?: number;
  conv_groups?: number;
  conv_act?: string;
}

const FAMILIES = new Map<string | undefined, Architecture['family']>([
  ['bert', 'bert'],
  ['roberta', 'roberta'],
  ['xlm-roberta', 'roberta'],
  ['deberta-v2', 'deberta'],
]);

const ACTIVATIONS = new Map<string, Activation>([
  ['gelu', 'gelu'],
  ['gelu_new', 'gelu-tanh'],
  ['gelu_pytorch_tanh', 'gelu-tanh'],
  ['relu', 'relu'],
  ['tanh', 'tanh'],
]);

/** Reads a checkpoint's config.json, with the defaults of Hugging Face's configuration classes. */
export function readArchitecture(name: string, json: unknown): Architecture {
  const config = (json ?? {}) as Config;
  const refuse = (what: string): never => {
    const message = `${name} ${what}. Use a BERT, RoBERTa, XLM-R or DeBERTa-v2/v3 checkpoint.`;
    throw new GroundwireError('MODEL_UNSUPPORTED', message);
  };
  const activation = (act: string): Activation => ACTIVATIONS.get(act) ?? refuse(`uses the activation "${act}"`);

  const family = FAMILIES.get(config.model_type) ?? refuse(`has the architecture "${config.model_type ?? 'unknown'}"`);
  for (const key of ['hidden_size', 'num_hidden_layers', 'num_attention_heads'] as const) {
    if (!Number.isInteger(config[key]) || config[key] < 1) refuse(`has no valid ${key} in its config.json`);
  }
  const positions = config.position_embedding_type ?? 'absolute';
  if (positions !== 'absolute') refuse(`uses "${positions}" position embeddings`);
  if ((config.embedding_size ?? config.hidden_size) !== config.hidden_size) refuse('has factorised embeddings');

  const firstPosition = family === 'roberta' ? (config.pad_token_id ?? 1) + 1 : 0;
  const labels = config.id2label ?? {};
  return {
    family,
    width: config.hidden_size,
    layers: config.num_hidden_layers,
    heads: config.num_attention_heads,
    epsilon: config.layer_norm_eps ?? (family === 'deberta' ? 1e-7 : 1e-12),
    activation: activation(config.hidden_act ?? 'gelu'),
    poolerActivation: family === 'deberta' ? activation(config.pooler_hidden_act ?? 'gelu') : 'tanh',
    maxTokens: (config.max_position_embeddings ?? 512) - firstPosition,
    firstPosition: config.position_biased_input === false ? null : firstPosition,
    relative: config.relative_attention ? readRelativeAttention(config) : undefined,
    convolution: config.conv_kernel_size
      ? { groups: config.conv_groups ?? 1, activation: activation(config.conv_act ?? 'tanh') }
      : undefined,
    labels: Object.keys(labels).map((_, index) => labels[index] ?? ''),
  };
}

function readRelativeAttention(config: Config): RelativeAttention {
  const stated = config.max_relative_positions ?? -1;
  const maxDistance = stated > 0 ? stated : (config.max_position_embeddings ?? 512);
  const buckets = Math.max(0, config.position_buckets ?? 0);
  return {
    span: buckets || maxDistance,
    buckets,
    maxDistance,
    contentToPosition: config.pos_att_type?.includes('c2p') ?? false,
    positionToContent: config.pos_att_type?.includes('p2c') ?? false,
    sharesProjections: config.share_att_key ?? false,
    normalised: config.norm_rel_ebd?.includes('layer_norm') ?? false,
  };
}
