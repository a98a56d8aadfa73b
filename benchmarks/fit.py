"""One fit and one prediction with the exact kernel, on one thread, beside scikit-learn."""

from functools import partial

import numpy as np
from sklearn import svm
from sklearn.datasets import make_blobs
from sklearn.kernel_ridge import KernelRidge
from threadpoolctl import threadpool_limits

from benchmarks.harness import compare, heading, seconds
from benchmarks.samples import sample
from benchmarks.search_peers import DEFAULT_TOLERANCES
from tests.literal import trkm_paper as literal
from trkm_bench import (
    GBTSVM,
    SVM,
    SVR,
    TSVM,
    TSVQR,
    TSVR,
    PinGTSVM,
    RKMClassifier,
    RKMRegressor,
    TRKMClassifier,
)
from trkm_bench.solvers.spaces.kernels import data_scale

SETS = [
    ("haberman", "classification", 306),
    ("NDC-10k", "classification", 2860),
    ("NDC-10k", "classification", 8000),
    ("airfoil", "regression", 430),
    ("abalone", "regression", 2860),
]
MOST_ROWS_FOR_CVXOPT = 2500
BUDGET = 4.0  # seconds, so that the largest fits are repeated too


def fit_and_predict(model: object, X: np.ndarray, y: np.ndarray, new: np.ndarray) -> None:
    model.fit(X, y).predict(new)


def pairs(task: str, X: np.ndarray, y: np.ndarray, new: np.ndarray) -> list[tuple]:
    """Our model, the peer's name, and the peer's work."""
    sigma = data_scale(X)
    gamma, data, one = 0.5 / sigma**2, (X, y, new), (1.0, 1.0, sigma)
    ridge = "KernelRidge", partial(fit_and_predict, KernelRidge(kernel="rbf", gamma=gamma), *data)
    if task == "classification":
        library = [
            (RKMClassifier(), *ridge),
            (TRKMClassifier(), *ridge),
            (SVM(), "SVC", partial(fit_and_predict, svm.SVC(gamma=gamma), *data)),
        ]
        twins = [
            (TSVM(), literal.twin),
            (PinGTSVM(), partial(literal.twin, tau=0.5)),
            (GBTSVM(), literal.twin),
        ]
    else:
        library = [
            (RKMRegressor(), *ridge),
            (SVR(1.0, 0.1), "SVR", partial(fit_and_predict, svm.SVR(gamma=gamma), *data)),
        ]
        twins = [(TSVR(1.0, eps1=0.1), literal.tsvr), (TSVQR(1.0, eps1=0.1), literal.tsvqr)]
    name = {GBTSVM: "cvxopt, TSVM on all rows"}
    return library + [
        (model, name.get(type(model), "cvxopt"), partial(oracle, *data, *one, options=DEFAULT_TOLERANCES))
        for model, oracle in twins
        if len(X) <= MOST_ROWS_FOR_CVXOPT
    ]


def few_support_vectors() -> None:
    """LIBSVM's best case, as it computes only the kernel's rows that it needs."""
    heading("One SVM fit on two clouds that barely overlap")
    for rows in (300, 700, 1500, 3000, 6000, 20_000):
        X, y = make_blobs(rows, 10, centers=2, cluster_std=4, random_state=0)
        peer = svm.SVC(gamma=0.5 / data_scale(X) ** 2)
        ours, theirs = seconds(partial(SVM().fit, X, y), BUDGET), seconds(partial(peer.fit, X, y), BUDGET)
        compare(f"{rows:,} rows, {peer.n_support_.sum()} support vectors", ours, "SVC", theirs)


def main() -> None:
    heading("One exact fit and prediction, at the default parameters")
    with threadpool_limits(1):
        for name, task, rows in SETS:
            X, y = sample(name, task, rows)
            train = round(0.7 * rows)
            data = X[:train], y[:train], X[train:]
            for model, peer, work in pairs(task, *data):
                model.fit(X[:60], y[:60])  # loads the compiled code
                ours, theirs = seconds(partial(fit_and_predict, model, *data), BUDGET), seconds(work, BUDGET)
                compare(f"{type(model).__name__}, {name} {train:,} x {X.shape[1]}", ours, peer, theirs)
        few_support_vectors()


if __name__ == "__main__":
    main()
