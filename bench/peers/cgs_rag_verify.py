"""Prints cgs-rag's risk, in lite mode, for each answer in a JSON Lines file. Run by bench/speed.ts."""

import json
import sys

from cgs_rag import CGSDetector

with open(sys.argv[1], encoding="utf-8") as lines:
    rows = [json.loads(line) for line in lines]
columns = ([row[name] for row in rows] for name in ("question", "answer", "context"))
for result in CGSDetector(mode="lite").score_batch(*columns):
    print(result.risk_score)
