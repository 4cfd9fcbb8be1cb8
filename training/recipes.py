"""What is trained for each model, and how fast."""

from dataclasses import dataclass

BLOCK = ("attention.output.dense", "intermediate.dense", "output.dense")


@dataclass(frozen=True)
class Recipe:
    base: str
    revision: str
    # The lowest layers get no adapter, which spares their backward pass.
    frozen: int
    adapted: tuple[str, ...]
    rank: int
    # Each class's logit starts as this mixture of the checkpoint's logits, plus a bias.
    first_classes: tuple[tuple[float, ...], ...]
    first_biases: tuple[float, ...]
    batch: int
    rate: float
    mark_weight: float


RECIPES = {
    # Supported, unsupported, contradicted and nothing to check, from entailment, neutral and contradiction.
    "checker": Recipe(
        base="MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        revision="6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
        frozen=6,
        adapted=("attention.self.value_proj", *BLOCK),
        rank=16,
        first_classes=((0.6, 0, 0), (0, 0.6, 0), (0, 0, 0.6), (0.2, 0.3, 0)),
        first_biases=(0.5, -0.3, 0, -1.0),
        batch=8,
        rate=4e-4,
        mark_weight=1.5,
    ),
    # Doesn't answer, and answers, from the reranker's one logit.
    "answerability": Recipe(
        base="cross-encoder/ms-marco-MiniLM-L12-v2",
        revision="7b0235231ca2674cb8ca8f022859a6eba2b1c968",
        frozen=2,
        adapted=("attention.self.query", "attention.self.key", "attention.self.value", *BLOCK),
        rank=16,
        first_classes=((-0.2,), (0.2,)),
        first_biases=(0, 0),
        batch=16,
        rate=6e-4,
        mark_weight=0.7,
    ),
}
