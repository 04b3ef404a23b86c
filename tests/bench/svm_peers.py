"""LIBSVM and LIBLINEAR as scikit-learn wraps them, and oneDAL.

`svm_peers.py PEER DATA SETTINGS SEED` prints the rows/s of fitting and of predicting, and a score.
"""

import sys
import time
import warnings
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from datasets import load

CACHE_MB = 256


def estimator(peer: str, settings: dict[str, str], seed: int) -> Any:
    svm = import_module("sklearnex.svm" if peer == "onedal" else "sklearn.svm")
    if peer == "liblinear":
        c = float(settings["c"])
        return svm.LinearSVC(C=c, loss="hinge", dual=True, tol=0.1, random_state=seed)
    shared = {"gamma": float(settings["gamma"]), "cache_size": CACHE_MB}
    if "nu" in settings:
        return svm.NuSVC(nu=float(settings["nu"]), **shared)
    if "probabilities" in settings:
        return svm.SVC(C=float(settings["c"]), probability=True, random_state=seed, **shared)
    kind = svm.SVR if settings.get("task") == "regression" else svm.SVC
    return kind(C=float(settings["c"]), **shared)


def read(stem: str) -> list[Any]:
    from sklearn.datasets import load_svmlight_files

    if not Path(f"{stem}.train").exists():
        return [*load(stem, "train"), *load(stem, "test")]
    parts = list(load_svmlight_files([f"{stem}.train", f"{stem}.test"]))
    for x in parts[::2]:
        x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
    return parts


def main(peer: str, stem: str, settings: str, seed: str) -> None:
    """A small fit comes first, so that the peer's own loading is not timed."""
    from sklearn.metrics import accuracy_score, r2_score

    warnings.simplefilter("ignore")
    x, y, test_x, test_y = read(stem)
    model = estimator(peer, dict(word.split("=") for word in settings.split()), int(seed))
    model.fit(x[:40], np.arange(40) % 2).predict(x[:40])
    start = time.perf_counter()
    model.fit(x, y)
    fitted = time.perf_counter()
    calibrates = "probabilities" in settings
    found = model.predict_proba(test_x).argmax(1) if calibrates else model.predict(test_x)
    predicted = time.perf_counter()
    score = (r2_score if "regression" in settings else accuracy_score)(test_y, found)
    print(len(y) / (fitted - start), len(test_y) / (predicted - fitted), score)


if __name__ == "__main__":
    main(*sys.argv[1:])
