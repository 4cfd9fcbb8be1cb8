"""Times scikit-learn's MinCovDet on a JSON matrix from standard input. Run by bench/guard-speed.ts."""

import json
import sys
import time

import numpy
import sklearn
from sklearn.covariance import MinCovDet

rows = numpy.array(json.load(sys.stdin))
runs = []
for seed in range(int(sys.argv[1])):
    start = time.perf_counter()
    fit = MinCovDet(support_fraction=0.8, random_state=seed).fit(rows)
    seconds = time.perf_counter() - start
    # Taken from the subset itself, because raw_covariance_ is rescaled in some versions.
    covariance = numpy.cov(rows[fit.raw_support_], rowvar=False, bias=True)
    runs.append({"seconds": seconds, "logDeterminant": numpy.linalg.slogdet(covariance)[1]})
json.dump({"version": sklearn.__version__, "runs": runs}, sys.stdout)
