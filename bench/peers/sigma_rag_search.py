"""Times sigma-rag's retriever on two files of float32 rows, passages and questions. Run by bench/store.ts."""

import json
import statistics
import sys
import time
from importlib.metadata import version

import numpy
from sigma_rag import stats
from sigma_rag.embedder import Embedder
from sigma_rag.index import SigmaIndex
from sigma_rag.retriever import SigmaRetriever

passages, questions = (numpy.fromfile(path, numpy.float32).reshape(-1, int(sys.argv[3])) for path in sys.argv[1:3])
rows = numpy.concatenate([passages, questions])


class StoredVectors(Embedder):
    """A text is the number of its row, so embedding takes no time."""

    def embed_batch(self, texts):
        return rows[[int(text) for text in texts]]


index = SigmaIndex(embedder=StoredVectors())
index.add_documents([str(row) for row in range(len(passages))]).calibrate()
retriever = SigmaRetriever(index)


def measure(name):
    times, best = [], []
    for row in range(len(passages), len(rows)):
        start = time.perf_counter()
        result = retriever.retrieve(str(row))
        times.append(1000 * (time.perf_counter() - start))
        best.append(int(result.significant[0].chunk.text))
        # Freed here, so that the next question isn't charged for it.
        del result
    return {"name": f"sigma-rag {version('sigma-rag')}, {name}", "milliseconds": statistics.median(times), "best": best}


# It takes each passage's p-value from SciPy when that is installed, as it is beside its default embedder.
runs = [measure("with SciPy")] if stats._scipy_stats else []
stats._scipy_stats = None
json.dump([*runs, measure("without SciPy")], sys.stdout)
