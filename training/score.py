"""Prints what an adapter makes of prepared examples, one JSON object a line."""

import argparse
import json
from pathlib import Path

import torch

from encoder import AdaptedEncoder
from examples import read_examples
from recipes import RECIPES
from train import download

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=RECIPES)
    parser.add_argument("examples", type=Path)
    parser.add_argument("adapter", type=Path)
    arguments = parser.parse_args()
    base = download(RECIPES[arguments.model])
    model = AdaptedEncoder(base, RECIPES[arguments.model])
    model.load_adapter(arguments.adapter)
    with torch.inference_mode():
        for example in read_examples(arguments.examples, base):
            [output] = model([example])
            probabilities = [round(value, 6) for value in output.classes.softmax(0).tolist()]
            logits = [round(value, 4) for value in output.marks.tolist()]
            print(json.dumps({"probabilities": probabilities, "logits": logits}))
