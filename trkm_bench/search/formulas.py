"""The metrics, each computed for many grid points at once: the predictions have a row per point.

With two classes, a metric that is about one class is about the positive one. With more, each class in turn
is set against the rest, and the plain mean is taken. A metric that the rows cannot show is NaN.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from trkm_bench.arrays import Flags, Floats, Indices
from trkm_bench.errors import InputError
from trkm_bench.metrics import METRICS
from trkm_bench.search.ranking import Ranking
from trkm_bench.solvers.compiled import compiled


@dataclass(frozen=True)
class Answers:
    """What each grid point said about some rows. For a classifier, both are positions in `classes`."""

    truth: np.ndarray
    predicted: np.ndarray
    classes: np.ndarray | None = None
    scores: Floats | None = None  # of two classes the second's; past two, a last axis has each one's
    weights: Floats | None = None

    def mean(self, values: Floats) -> Floats:
        return np.average(values, axis=-1, weights=self.weights)

    @cached_property
    def errors(self) -> Floats:
        return self.predicted - self.truth

    @cached_property
    def counts(self) -> "Counts":
        assert self.classes is not None
        weights = np.ones(len(self.truth)) if self.weights is None else self.weights
        rows = np.bincount(self.truth, weights, len(self.classes)).astype(float)
        positive = 0 if self.classes[0] == 1 else 1  # as in scikit-learn, the label 1 if there is one
        given, right = _count(self.truth, self.predicted, weights, len(self.classes))
        return Counts(rows, given, right, positive)

    @cached_property
    def ranking(self) -> Ranking:
        assert self.scores is not None
        if self.scores.ndim == 2:
            positive = self.counts.positive
            return Ranking.of(self.scores if positive else -self.scores, self.truth == positive, self.weights)
        present = np.flatnonzero(self.counts.rows)
        each = [Ranking.of(self.scores[..., code], self.truth == code, self.weights) for code in present]
        return Ranking(*np.mean(each, axis=0))


@dataclass(frozen=True)
class Counts:
    """Per class: its rows, and for each point the rows given that class and those rightly given it."""

    rows: Floats
    given: Floats
    right: Floats
    positive: int

    @property
    def recalls(self) -> Floats:
        present = self.rows > 0
        return self.right[:, present] / self.rows[present]

    @property
    def seen(self) -> Flags:
        """The classes that are among the rows or among a point's predictions."""
        return self.rows + self.given > 0

    def summary(self, by_class: Floats, counted: Flags) -> Floats:
        """The positive class's value; with more than two classes, the mean of the counted ones."""
        if len(self.rows) == 2:
            return by_class[:, self.positive]
        counted = np.broadcast_to(counted, by_class.shape)
        return _ratio(by_class.sum(axis=1, where=counted), counted.sum(axis=1), np.nan)


@compiled
def _count(truth: Indices, labels: Indices, weights: Floats, classes: int) -> tuple[Floats, Floats]:
    given, right = np.zeros((len(labels), classes)), np.zeros((len(labels), classes))
    for k in range(classes):
        for point in range(len(labels)):
            as_k, rightly = 0.0, 0.0
            for i in range(len(truth)):
                if labels[point, i] == k:
                    as_k += weights[i]
                    rightly += weights[i] if truth[i] == k else 0.0
            given[point, k], right[point, k] = as_k, rightly
    return given, right


def _ratio(top: Floats, bottom: Floats, otherwise: float) -> Floats:
    return np.divide(top, bottom, out=np.full(top.shape, otherwise), where=bottom > 0)


def _f1(counts: Counts) -> Floats:
    return counts.summary(_ratio(2 * counts.right, counts.rows + counts.given, 0.0), counts.seen)


def _precision(counts: Counts) -> Floats:
    return counts.summary(_ratio(counts.right, counts.given, 0.0), counts.seen)


def _sensitivity(counts: Counts) -> Floats:
    return counts.summary(_ratio(counts.right, counts.rows, np.nan), counts.rows > 0)


def _specificity(counts: Counts) -> Floats:
    others = counts.rows.sum() - counts.rows
    passed_over = others - (counts.given - counts.right)
    return counts.summary(_ratio(passed_over, others, np.nan), counts.seen & (others > 0))


def _mcc(counts: Counts) -> Floats:
    """Gorodkin's form for any number of classes. It is 0 if the rows or the answers have one class only."""
    rows, given, total = counts.rows, counts.given, counts.rows.sum()
    covariance = counts.right.sum(axis=1) * total - given @ rows
    variances = (rows.sum() - rows) @ rows * ((given.sum(axis=1, keepdims=True) - given) * given).sum(axis=1)
    return _ratio(covariance, np.sqrt(variances), 0.0)


def _r2(answers: Answers) -> Floats:
    y = answers.truth
    error, spread = answers.mean(answers.errors**2), answers.mean((y - answers.mean(y)) ** 2)
    return 1 - error / spread if spread else (error == 0).astype(float)


FORMULAS: dict[str, Callable[[Answers], Floats]] = {
    "accuracy": lambda a: a.counts.right.sum(axis=1) / a.counts.rows.sum(),
    "balanced_accuracy": lambda a: a.counts.recalls.mean(axis=1),
    "f1": lambda a: _f1(a.counts),
    "gmean": lambda a: a.counts.recalls.prod(axis=1) ** (1 / np.count_nonzero(a.counts.rows)),
    "roc_auc": lambda a: a.ranking.roc_auc,
    "average_precision": lambda a: a.ranking.average_precision,
    "mcc": lambda a: _mcc(a.counts),
    "sensitivity": lambda a: _sensitivity(a.counts),
    "specificity": lambda a: _specificity(a.counts),
    "precision": lambda a: _precision(a.counts),
    # The TRKM paper's eqs 49-52. The signed errors are divided by all rows, so they sum to the MAE.
    "rmse": lambda a: np.sqrt(a.mean(a.errors**2)),
    "mae": lambda a: a.mean(np.abs(a.errors)),
    "pos_error": lambda a: a.mean(np.maximum(-a.errors, 0)),
    "neg_error": lambda a: a.mean(np.maximum(a.errors, 0)),
    "r2": _r2,
}


def measure(
    task: str,
    true: ArrayLike,
    predicted: ArrayLike,
    scores: ArrayLike | None = None,
    n_classes: int | None = None,
) -> dict[str, float]:
    """Every metric of a task, less those that need `scores` when there are none.

    `scores` are as `decision_scores` gives them. Of two labels the positive one is 1, or else the larger.
    `n_classes` says that the labels are the codes 0, 1, ..., which matters if these rows lack a class.
    """
    both = np.stack([np.asarray(true), np.ravel(predicted)])
    if task == "classification":
        given = None if scores is None else np.asarray(scores, dtype=float)
        classes = _classes(both, given, n_classes)
        codes = np.searchsorted(classes, both)
        answers = Answers(codes[0], codes[1:], classes, None if given is None else given[None])
    else:
        answers = Answers(both[0].astype(float), both[1:].astype(float))
    return {
        name: float(FORMULAS[name](answers)[0])
        for name, metric in METRICS.items()
        if metric.task == task and (scores is not None or not metric.needs_scores)
    }


def _classes(labels: np.ndarray, scores: Floats | None, n_classes: int | None) -> np.ndarray:
    classes = np.unique(labels)
    scored = 2 if scores is None or scores.ndim == 1 else scores.shape[1]
    if n_classes is not None or len(classes) < scored:
        codes = np.arange(n_classes or scored)
        if set(classes.tolist()) <= set(codes.tolist()):
            classes = codes
        elif n_classes is not None:
            raise InputError(f"The labels must be the codes 0 to {n_classes - 1}, but they are {classes}.")
    shape = (labels.shape[1], len(classes)) if len(classes) > 2 else (labels.shape[1],)
    if scores is not None and (scores.shape != shape or np.isnan(scores).any()):
        raise InputError(f"The scores must be numbers of shape {shape}, and their shape is {scores.shape}.")
    return classes
