"""Whole-grid search beside liquidSVM, the fastest peer, and beside an earlier checkout of this package.

python -m benchmarks.fastest [--earlier FOLDER] [--models SVM,TSVM] [--sets pima,yeast]

liquidSVM is under the AGPL and needs a C++ compiler, so no extra installs it:
pip install liquidSVM==1.0.1 "setuptools<81"
"""

import argparse
import os
import pickle
import subprocess
import sys
import sysconfig
import tempfile
import time
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from sklearn.model_selection import StratifiedKFold

from benchmarks import timed_search as timing
from benchmarks.harness import compare, heading
from trkm_bench import load_dataset

# The shortcuts were developed on the first seven sets, and the other six were kept for measuring.
SETS = [
    *("libras", "pima", "statlog-german-credit", "yeast", "titanic", "statlog-image", "spambase"),
    *("ionosphere", "oocytes_merluccius_nucleus_4d", "steel-plates", "cardiotocography-10clases"),
    *("chess-krvkp", "waveform"),
]
MANY_CLASSES = ["libras", "yeast", "statlog-image", "steel-plates", "cardiotocography-10clases"]
TWO_CLASSES = ["statlog-german-credit", "titanic", "oocytes_merluccius_nucleus_4d", "chess-krvkp"]
HUNDRED_CLASSES = "plant-margin"
FIRST_SEARCH = """
import time, numpy as np, trkm_bench as tb
search, start = tb.PathSearchCV(tb.SVM()), time.process_time()
search.fit(np.random.default_rng(0).normal(size=(90, 3)), np.arange(90) % 2)
print(time.process_time() - start)
"""
LIQUID_TYPES = {"SVM": "AvA_hinge", "RKM": "AvA_ls"}
BESIDE_EARLIER = [
    ("TSVM", MANY_CLASSES),
    ("TRKM", MANY_CLASSES),
    ("TSVM", TWO_CLASSES),
    ("Pin-GTSVM", TWO_CLASSES),
    ("TRKM", [HUNDRED_CLASSES]),
]


def tasks(model: str, names: list[str]) -> Iterator[tuple[str, tuple]]:
    """Each set's title, and the arguments of `timed_search` for a random 70% of its rows."""
    for name in names:
        features, target = load_dataset(f"uci90/{name}")
        # 100 classes take the earlier code minutes per grid, so they get one sigma, and 75% of the rows.
        share, sigmas = (0.75, [8.0]) if name == HUNDRED_CLASSES else (0.7, timing.SIGMAS)
        rows = np.random.default_rng(0).permutation(len(target))[: int(share * len(target))]
        X, y = np.ascontiguousarray(features.to_numpy(float)[rows]), target.cat.codes.to_numpy(int)[rows]
        with warnings.catch_warnings(action="ignore"):  # about classes with under five rows
            folds = list(StratifiedKFold(5, shuffle=True, random_state=0).split(X, y))
        yield f"{model}, {name}, {len(y):,} rows, {len(set(y))} classes", (model, X, y, folds, sigmas)


def liquid_seconds(model: str, X: np.ndarray, y: np.ndarray) -> float:
    sysconfig.get_config_vars()["SO"] = sysconfig.get_config_var("EXT_SUFFIX")  # it reads this old name
    from liquidSVM import mcSVM

    gammas = [2**0.5 * sigma for sigma in timing.SIGMAS]  # its kernel is exp(-|x - y|^2 / gamma^2)
    start = time.process_time()
    mcSVM(X, y, mcType=LIQUID_TYPES[model], threads=1, folds=5, gammas=gammas, c_values=timing.PENALTIES)
    return time.process_time() - start


def beside_liquid(model: str, names: list[str]) -> None:
    ratios = [
        compare(case, timing.timed_search(*task)[0], "liquidSVM", liquid_seconds(*task[:3]))
        for case, task in tasks(model, names)
    ]
    print(f"| **{model}, geometric mean** | | liquidSVM | | **{geometric_mean(ratios):.2f}x** |")


def beside_earlier(model: str, names: list[str], earlier: subprocess.Popen) -> None:
    ratios = []
    for case, task in tasks(model, names):
        ours, scores = timing.timed_search(*task)
        pickle.dump(task, earlier.stdin)
        earlier.stdin.flush()
        theirs, their_scores = pickle.load(earlier.stdout)
        if differing := np.sum(~np.isclose(scores, their_scores, rtol=0, atol=1e-12, equal_nan=True)):
            case += f" ({differing} of {scores.size:,} scores differ)"
        ratios.append(compare(case, ours, "the earlier checkout", theirs))
    print(f"| **{model}, geometric mean** | | the earlier checkout | | **{geometric_mean(ratios):.2f}x** |")


def compile_seconds(checkout: str) -> float:
    """The processor time of a first search, with nothing in numba's cache."""
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | {"PYTHONPATH": checkout, "NUMBA_CACHE_DIR": empty}
        return float(subprocess.check_output([sys.executable, "-P", "-c", FIRST_SEARCH], env=environment))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--earlier", help="the folder of another checkout")
    parser.add_argument("--models", default=",".join(timing.GRIDS))
    parser.add_argument("--sets", default=",".join([*SETS, HUNDRED_CLASSES]))
    options = parser.parse_args()

    def wanted(cases: list[tuple[str, list[str]]]) -> Iterator[tuple[str, list[str]]]:
        for model, names in cases:
            chosen = [name for name in names if name in options.sets.split(",")]
            if chosen and model in options.models.split(","):
                yield model, chosen

    heading("Grid search beside the fastest peers")
    if find_spec("liquidSVM"):
        for model, names in wanted([(model, SETS) for model in LIQUID_TYPES]):
            beside_liquid(model, names)
    else:
        print("liquidSVM is not installed, so it is NOT measured. --help says how to install it.")
    if options.earlier:
        ours, theirs = compile_seconds(str(Path(__file__).parents[1])), compile_seconds(options.earlier)
        compare("a first SVM search, which compiles", ours, "the earlier checkout", theirs)
        command, environment = (
            [sys.executable, "-P", timing.__file__],
            os.environ | {"PYTHONPATH": options.earlier},
        )
        with subprocess.Popen(
            command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as earlier:
            for model, names in wanted(BESIDE_EARLIER):
                beside_earlier(model, names, earlier)


if __name__ == "__main__":
    main()
