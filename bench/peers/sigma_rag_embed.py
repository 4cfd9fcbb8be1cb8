"""Prints the seconds that sigma-rag's default embedder takes on a JSON list of texts. Run by bench/speed.ts."""

import json
import sys
import time

from sigma_rag.embedder import SentenceTransformerEmbedder

with open(sys.argv[1], encoding="utf-8") as file:
    texts = json.load(file)
embedder = SentenceTransformerEmbedder()
embedder.embed_batch(texts[:8])
start = time.perf_counter()
embedder.embed_batch(texts)
print(time.perf_counter() - start)
