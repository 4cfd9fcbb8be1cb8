"""Reads the examples that prepare/ writes."""

import json
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

MAX_TOKENS = 512


@dataclass(frozen=True)
class Example:
    source: str
    ids: list[int]
    type_ids: list[int]
    # The positions of the second text's tokens.
    second: list[int]
    # Any of these is right: most public sets don't tell "unsupported" from "contradicted".
    classes: list[int]
    # Whether each token of the second text is to be marked, where that is known.
    marks: list[bool] | None


def read_examples(path: Path, checkpoint: Path) -> list[Example]:
    """Leaves out pairs that are too long for the model, whose labels may rest on what would be cut."""
    tokenizer = Tokenizer.from_file(str(checkpoint / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    examples = []
    with path.open(encoding="utf-8", newline="\n") as lines:
        for row in map(json.loads, lines):
            encoding = tokenizer.encode(row["first"], row["second"])
            second = [at for at, side in enumerate(encoding.sequence_ids) if side == 1]
            offsets, spans = encoding.offsets, row.get("spans")
            marks = None
            if spans is not None:
                marks = [any(start < offsets[at][1] and offsets[at][0] < end for start, end in spans) for at in second]
            if second and len(encoding) <= MAX_TOKENS:
                examples.append(Example(row["source"], encoding.ids, encoding.type_ids, second, row["classes"], marks))
    return examples
