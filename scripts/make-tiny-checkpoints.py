"""Writes tiny random checkpoints of the variants that no default model covers, with PyTorch's logits for them.

    pip install torch transformers && python scripts/make-tiny-checkpoints.py
"""

import json
from pathlib import Path

import torch
import transformers as hf

FOLDER = Path(__file__).parent.parent / "test" / "fixtures" / "checkpoints"
WORDS = "[PAD] [UNK] [CLS] [SEP] the shop is open shut on sunday".split()
PAIRS = [("the shop is open on sunday " * 4, "the shop is shut"), ("the shop is open on sunday " * 3, "shut")]
SIZES = dict(
    vocab_size=len(WORDS), hidden_size=8, num_hidden_layers=2, num_attention_heads=2, intermediate_size=12,
    max_position_embeddings=40, pad_token_id=0, initializer_range=0.4, num_labels=3,
)
RELATIVE = dict(relative_attention=True, pos_att_type=["p2c", "c2p"])
VARIANTS = {
    "bert-bfloat16": (hf.BertConfig(hidden_act="gelu_new", **SIZES), torch.bfloat16),
    "xlm-roberta": (hf.XLMRobertaConfig(type_vocab_size=1, **SIZES), torch.float32),
    "deberta-v2-convolution": (
        hf.DebertaV2Config(
            conv_kernel_size=3, conv_act="gelu", position_buckets=16, share_att_key=True, norm_rel_ebd="layer_norm",
            position_biased_input=False, pooler_hidden_size=8, **RELATIVE, **SIZES,
        ),
        torch.float16,
    ),
    "deberta-v2-unshared": (hf.DebertaV2Config(max_relative_positions=6, pooler_hidden_size=8, **RELATIVE, **SIZES), torch.float32),
}

torch.manual_seed(0)
for name, (config, dtype) in VARIANTS.items():
    model = hf.AutoModelForSequenceClassification.from_config(config).eval()
    for parameter in model.parameters():
        parameter.data += 0.1 * torch.randn_like(parameter)
    model.to(dtype).save_pretrained(FOLDER / name)
    model.float()
    (FOLDER / name / "vocab.txt").write_text("\n".join(WORDS) + "\n")
    expected = []
    for first, second in PAIRS:
        ids = torch.tensor([[WORDS.index(word) for word in f"[CLS] {first} [SEP] {second} [SEP]".split()]])
        types = (torch.arange(ids.shape[1]) > len(first.split()) + 1).long()[None] * (config.type_vocab_size > 1)
        expected.append({"texts": [first, second], "logits": model(ids, token_type_ids=types).logits[0].tolist()})
    (FOLDER / name / "expected.json").write_text(json.dumps(expected))
