"""Trains an adapter on prepared examples, in their order. Run again, it resumes from its last checkpoint."""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from encoder import AdaptedEncoder
from examples import Example, read_examples
from recipes import RECIPES, Recipe

WARM_STEPS = 25
STEPS_PER_CHECKPOINT = 20


def download(recipe: Recipe) -> Path:
    files = ["config.json", "tokenizer.json", "model.safetensors"]
    return Path(snapshot_download(recipe.base, revision=recipe.revision, allow_patterns=files))


def losses(model: AdaptedEncoder, batch: Sequence[Example]) -> tuple[Tensor, Tensor]:
    """The mean loss of the classes, and that of the marks."""
    of_classes, of_marks = torch.zeros(()), torch.zeros(())
    for example, output in zip(batch, model(batch), strict=True):
        of_classes = of_classes - output.classes.log_softmax(0)[example.classes].logsumexp(0)
        if example.marks is not None:
            marks = torch.tensor(example.marks, dtype=torch.float32)
            of_marks = of_marks + functional.binary_cross_entropy_with_logits(output.marks, marks)
    return of_classes / len(batch), of_marks / len(batch)


def train(recipe: Recipe, examples_file: Path, folder: Path, limit: int | None) -> None:
    torch.manual_seed(0)
    base = download(recipe)
    model = AdaptedEncoder(base, recipe)
    examples = read_examples(examples_file, base)[:limit]
    batches = [examples[start : start + recipe.batch] for start in range(0, len(examples), recipe.batch)]
    optimizer = torch.optim.AdamW(model.trained.values(), recipe.rate, betas=(0.9, 0.98), weight_decay=0.01)
    checkpoint, done = folder / "checkpoint.pt", 0
    if checkpoint.exists():
        tensors, state, done = torch.load(checkpoint)
        for name, tensor in tensors.items():
            model.trained[name].data = tensor.data
        optimizer.load_state_dict(state)
    print(f"{len(examples)} examples, {sum(len(example.ids) for example in examples)} tokens", flush=True)

    recent, started = [], time.monotonic()
    for step, batch in enumerate(batches[done:], done + 1):
        # Level until the last two fifths, so that a run can be resumed with another length.
        share = min(1, step / WARM_STEPS, (len(batches) + 1 - step) / (0.4 * len(batches)))
        optimizer.param_groups[0]["lr"] = recipe.rate * share
        of_classes, of_marks = losses(model, batch)
        torch.autograd.backward(of_classes + recipe.mark_weight * of_marks)
        torch.nn.utils.clip_grad_norm_(model.trained.values(), 1)
        optimizer.step()
        optimizer.zero_grad()
        recent.append([of_classes.item(), of_marks.item()])
        if step % STEPS_PER_CHECKPOINT == 0 or step == len(batches):
            torch.save((model.trained, optimizer.state_dict(), step), folder / "checkpoint.tmp")
            (folder / "checkpoint.tmp").replace(checkpoint)
            save_file(model.adapter(), folder / "adapter.safetensors")
            means = torch.tensor(recent).mean(0)
            seconds = time.monotonic() - started
            print(f"{step}/{len(batches)}: classes {means[0]:.3f}, marks {means[1]:.3f}, {seconds:.0f} s", flush=True)
            recent = []


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=RECIPES)
    parser.add_argument("examples", type=Path)
    parser.add_argument("folder", type=Path, help="for the checkpoint and adapter.safetensors")
    parser.add_argument("--limit", type=int, help="train on only the first examples")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    train(RECIPES[arguments.model], arguments.examples, arguments.folder, arguments.limit)
