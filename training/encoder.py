"""BERT or DeBERTa-v3 with low-rank adapters, logits for a pair of texts, and a logit for each token of the second."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from examples import Example
from recipes import Recipe

# What an adapter adds is this times `up @ down`.
GAIN = 2.0


@dataclass(frozen=True)
class Output:
    """What the heads make of one example."""

    classes: Tensor
    marks: Tensor


class AdaptedEncoder:
    """A batch is packed end to end, so that no time goes on padding. Only `trained` changes."""

    def __init__(self, folder: Path, recipe: Recipe) -> None:
        config = json.loads((folder / "config.json").read_text())
        self.recipe = recipe
        self.is_deberta: bool = config["model_type"] == "deberta-v2"
        self.depth: int = config["num_hidden_layers"]
        self.heads: int = config["num_attention_heads"]
        self.epsilon: float = config["layer_norm_eps"]
        stored = load_file(folder / "model.safetensors")
        self.base = {name.removeprefix("deberta.").removeprefix("bert."): t.float() for name, t in stored.items()}
        self.trained: dict[str, Tensor] = {}
        for name in [f"encoder.layer.{n}.{part}" for n in range(recipe.frozen, self.depth) for part in recipe.adapted]:
            self._add_adapter(name)
        self._add_adapter("pooler.dense")
        mixing = torch.tensor(recipe.first_classes)
        self.trained["classifier.weight"] = mixing @ self.base["classifier.weight"]
        self.trained["classifier.bias"] = mixing @ self.base["classifier.bias"] + torch.tensor(recipe.first_biases)
        self.trained["marker.weight"] = torch.zeros(1, config["hidden_size"])
        self.trained["marker.bias"] = torch.tensor([-2.0])
        for tensor in self.trained.values():
            tensor.requires_grad_()
        if self.is_deberta:
            self._rows = distance_rows(config["position_buckets"], config["max_position_embeddings"])
            table = self._norm(self.base["encoder.rel_embeddings.weight"], "encoder.LayerNorm")
            # Queries and keys are not adapted, so the distances' projections are constants.
            self._distances = [
                [self._by_head(self._project(table, n, role)) for role in ("query", "key")] for n in range(self.depth)
            ]

    def __call__(self, batch: Sequence[Example]) -> list[Output]:
        states = self._norm(torch.cat([self._embed(example) for example in batch]), "embeddings.LayerNorm")
        lengths = [len(example.ids) for example in batch]
        for layer in range(self.depth - 1):
            states = self._block(states, layer, lengths, [torch.arange(length) for length in lengths])
        # The heads read only the first token and the second text, so the last block needn't compute the others.
        read = [torch.tensor([0, *example.second]) for example in batch]
        outputs = []
        for own in self._block(states, self.depth - 1, lengths, read).split_with_sizes(
            [len(tokens) for tokens in read]
        ):
            pooled = self._linear(own[0], "pooler.dense")
            classes = self._linear(functional.gelu(pooled) if self.is_deberta else pooled.tanh(), "classifier")
            outputs.append(Output(classes, self._linear(own[1:], "marker")[:, 0]))
        return outputs

    def adapter(self) -> dict[str, Tensor]:
        """The tensors that src/models/weights/adapter.ts merges."""
        return {name: (t * GAIN if name.endswith(".up") else t).detach().half() for name, t in self.trained.items()}

    def load_adapter(self, path: Path) -> None:
        for name, tensor in load_file(path).items():
            self.trained[name].data = tensor.float() / (GAIN if name.endswith(".up") else 1)

    def _add_adapter(self, name: str) -> None:
        outputs, inputs = self.base[f"{name}.weight"].shape
        self.trained[f"{name}.weight.down"] = torch.randn(self.recipe.rank, inputs) / math.sqrt(3 * inputs)
        self.trained[f"{name}.weight.up"] = torch.zeros(outputs, self.recipe.rank)

    def _embed(self, example: Example) -> Tensor:
        words = self.base["embeddings.word_embeddings.weight"][example.ids]
        if self.is_deberta:
            return words
        positions = self.base["embeddings.position_embeddings.weight"][: len(example.ids)]
        return words + positions + self.base["embeddings.token_type_embeddings.weight"][example.type_ids]

    def _block(self, states: Tensor, layer: int, lengths: list[int], asking: list[Tensor]) -> Tensor:
        name = f"encoder.layer.{layer}"
        kept = torch.cat([own[tokens] for own, tokens in zip(states.split_with_sizes(lengths), asking, strict=True)])
        queries = self._project(kept, layer, "query").split_with_sizes([len(tokens) for tokens in asking])
        keys, values = (self._project(states, layer, role).split_with_sizes(lengths) for role in ("key", "value"))
        attended = torch.cat([self._attend(layer, *one) for one in zip(asking, queries, keys, values, strict=True)])
        mixed = self._norm(
            kept + self._linear(attended, f"{name}.attention.output.dense"), f"{name}.attention.output.LayerNorm"
        )
        expanded = functional.gelu(self._linear(mixed, f"{name}.intermediate.dense"))
        return self._norm(mixed + self._linear(expanded, f"{name}.output.dense"), f"{name}.output.LayerNorm")

    def _attend(self, layer: int, asking: Tensor, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        queries, keys, values = (self._by_head(tensor) for tensor in (queries, keys, values))
        if not self.is_deberta:
            attended = functional.scaled_dot_product_attention(queries[None], keys[None], values[None])[0]
            return attended.transpose(0, 1).flatten(1)
        rows = self._rows[asking, : keys.shape[1]]
        low, high = int(rows.min()), int(rows.max()) + 1
        rows = (rows - low).expand(self.heads, -1, -1)
        as_queries, as_keys = (table[:, low:high] for table in self._distances[layer])
        scores = (
            queries @ keys.mT + (queries @ as_keys.mT).gather(2, rows) + (keys @ as_queries.mT).gather(2, rows.mT).mT
        )
        return ((scores / math.sqrt(3 * keys.shape[2])).softmax(-1) @ values).transpose(0, 1).flatten(1)

    def _project(self, states: Tensor, layer: int, role: str) -> Tensor:
        return self._linear(states, f"encoder.layer.{layer}.attention.self.{role}{'_proj' if self.is_deberta else ''}")

    def _by_head(self, states: Tensor) -> Tensor:
        return torch.unflatten(states, 1, (self.heads, -1)).transpose(0, 1)

    def _linear(self, states: Tensor, name: str) -> Tensor:
        tensors = self.trained if f"{name}.weight" in self.trained else self.base
        result = functional.linear(states, tensors[f"{name}.weight"], tensors[f"{name}.bias"])
        if f"{name}.weight.up" not in self.trained:
            return result
        narrow = GAIN * functional.linear(states, self.trained[f"{name}.weight.down"])
        return result + functional.linear(narrow, self.trained[f"{name}.weight.up"])

    def _norm(self, states: Tensor, name: str) -> Tensor:
        weight, bias = self.base[f"{name}.weight"], self.base[f"{name}.bias"]
        return functional.layer_norm(states, weight.shape, weight, bias, self.epsilon)


def distance_rows(buckets: int, longest: int) -> Tensor:
    """For each pair of tokens, its row in DeBERTa's table of distances. Far ones share rows on a log scale."""
    half = buckets // 2
    distances = torch.arange(longest)[:, None] - torch.arange(longest)
    shares = torch.log(distances.abs().clamp(min=half) / half) / math.log((longest - 1) / half)
    far = distances.sign() * (half + torch.ceil(shares * (half - 1)).long())
    return (buckets + torch.where(distances.abs() <= half, distances, far)).clamp(0, 2 * buckets - 1)
