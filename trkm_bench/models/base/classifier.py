"""From a two-class model to a classifier: any labels, one-vs-one, and scores too small to have a sign."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, validate_data

from trkm_bench.arrays import Flags, Floats, Indices
from trkm_bench.errors import InputError
from trkm_bench.models.base.model import Evaluate, PathModel, Solution, TrainingSet, same_as_walk
from trkm_bench.models.base.points import Points
from trkm_bench.models.base.weights import CLASS_WEIGHT, combined_weights
from trkm_bench.solvers.compiled import compiled
from trkm_bench.solvers.spaces.kernel_cache import KernelCache
from trkm_bench.solvers.spaces.space import SAME_TOTAL, Space

BAND = 1e-9
_MANY_CLASSES = 6  # from here on, a class has enough pairs to repay the work that they can share
_UNLABELLED = -1  # a class code inside the package; users pass X_unlabelled, and -1 stays a label for them


class ClassPair(NamedTuple):
    negative: int
    positive: int
    majority: float  # +1 if the positive class has at least as much weight in training, else -1
    solution: Solution
    alone: bool  # whether these are the only two classes


class Tally:
    """A score for each class from those of the pairs, made as scikit-learn's SVC makes it."""

    def __init__(self) -> None:
        self.totals: dict[int, Floats] = {}  # each class's votes, and its summed margins

    def add(self, negative: int, positive: int, score: Floats) -> None:
        for code in (negative, positive):
            if code not in self.totals:
                self.totals[code] = np.zeros((2, score.size))
        self._shape = score.shape
        _add_votes(score.astype(float, copy=False).ravel(), self.totals[negative], self.totals[positive])

    def scores(self) -> Floats:
        """The votes, and the summed margins squeezed to within a third, so they only order equal votes."""
        each = [votes + margins / (3 * (np.abs(margins) + 1)) for votes, margins in self.totals.values()]
        return np.stack(each, -1).reshape(*self._shape, -1)


@compiled
def _add_votes(score: Floats, negative: Floats, positive: Floats) -> None:
    for i in range(len(score)):
        negative[0, i] += 1.0 if score[i] < 0 else 0.0
        positive[0, i] += 1.0 if score[i] > 0 else 0.0
        negative[1, i] -= score[i]
        positive[1, i] += score[i]


@dataclass(frozen=True)
class Vote:
    """What the pairs of classes say about some rows, at each grid point."""

    classes: list[int]  # the codes of those that were trained on
    scores: Floats  # the positive class's by point and row; past two classes, a last axis has each one's
    converged: Flags
    undecided: Indices  # of two classes, each point's count of scores that were too small to have a sign

    @classmethod
    def of(cls, pairs: Iterable[ClassPair], evaluate: Evaluate, band: float | Floats) -> "Vote":
        tally = Tally()
        converged: Any = True
        for pair in pairs:
            score = pair.solution.outputs(evaluate)
            converged = converged & pair.solution.converged
            # Inside the band a score's sign is rounding noise, so it goes to the larger class.
            in_band = np.abs(score) <= band
            if np.count_nonzero(in_band):
                score = np.where(in_band, pair.majority * band, score)
            if pair.alone:
                return cls([pair.negative, pair.positive], score, converged, in_band.sum(axis=1))
            tally.add(pair.negative, pair.positive, score)
        return cls(list(tally.totals), tally.scores(), converged, np.zeros(len(converged), int))

    @property
    def labels(self) -> Indices:
        if len(self.classes) == 2:
            return np.where(self.scores > 0, self.classes[1], self.classes[0])
        return np.array(self.classes)[self.scores.argmax(axis=-1)]


@dataclass(frozen=True)
class OneVsOne:
    """A two-class solution for each pair of class codes."""

    pairs: list[ClassPair]
    band: float | Floats

    @property
    def converged(self) -> Flags:
        return np.logical_and.reduce([pair.solution.converged for pair in self.pairs])

    def compact(self) -> Self:
        return self  # each pair was made compact as it was solved

    def outputs(self, evaluate: Evaluate) -> Floats:
        return Vote.of(self.pairs, evaluate, self.band).scores


class PathClassifier(ClassifierMixin, PathModel):
    """`classes_[1]` is the papers' class +1. In `solve`, y is +1, -1, or 0 for an unlabelled row."""

    solution_: OneVsOne

    @same_as_walk
    def decision_function(self, X: ArrayLike) -> Floats:
        evaluate = self._evaluator(X)
        return self.solution_.outputs(evaluate)[0]

    @same_as_walk
    def predict(self, X: ArrayLike) -> np.ndarray:
        evaluate = self._evaluator(X)
        return self.classes_[Vote.of(self.solution_.pairs, evaluate, self.solution_.band).labels[0]]

    def band(self, points: Points) -> float | Floats:
        """How near 0 a score must be to count as undecided: one number, or a column with one per point."""
        return BAND

    def check_value(self, name: str, value: object) -> None:
        if name != "class_weight" or not self._inherits_weights:
            super().check_value(name, value)
        elif not CLASS_WEIGHT.test(value):
            raise InputError(f"{type(self).__name__}: {name} must be {CLASS_WEIGHT.wording}, not {value!r}.")
        elif value is not None and not self.takes_weights:
            raise InputError(f"{type(self).__name__} cannot weigh its rows, so class_weight must be None.")

    def row_weights(self, y: ArrayLike, sample_weight: ArrayLike | None) -> Floats | None:
        class_weight = getattr(self, "class_weight", None) if self.takes_weights else None
        return combined_weights(y, sample_weight, class_weight)

    def solve_rows(
        self,
        pool: KernelCache,
        rows: Indices,
        y: Indices,
        sigma: float | None,
        points: Points,
        weights: Floats | None = None,
    ) -> OneVsOne:
        pairs = self.solve_pairs(pool, rows, y, sigma, points, weights)
        return OneVsOne(
            [pair._replace(solution=pair.solution.compact()) for pair in pairs], self.band(points)
        )

    def solve_pairs(
        self,
        pool: KernelCache,
        rows: Indices,
        y: Indices,
        sigma: float | None,
        points: Points,
        weights: Floats | None = None,
        merging: bool = False,
    ) -> Iterator[ClassPair]:
        """With `merging`, the solutions hold only for the pool's own rows, as a search needs them."""
        if weights is not None:
            rows, weights = rows[weights > 0], weights[weights > 0]
        diagonal = None
        if sigma and merging and (merged := pool.merged(rows, y[rows], weights, sigma)):
            rows, weights, diagonal = merged
        codes = y[rows]
        counts = np.bincount(codes - _UNLABELLED, weights)[1:]
        present = np.flatnonzero(counts).tolist()
        if len(present) < 2:
            raise InputError(
                f"{type(self).__name__} needs two classes, but the training rows have only one class."
            )
        members = {code: np.flatnonzero(codes == code) for code in [*present, _UNLABELLED]}
        class_solvers: dict | None = {} if len(present) >= _MANY_CLASSES else None
        space: Space
        for negative, positive in combinations(present, 2):
            used = np.concatenate([members[negative], members[positive], members[_UNLABELLED]])
            used.sort()
            sign_of = np.zeros(len(counts) + 1)  # the last is that of unlabelled rows
            sign_of[negative], sign_of[positive] = -1.0, 1.0
            signs, pair_weights = sign_of[codes[used]], None if weights is None else weights[used]
            if sigma and self.is_exact and (len(present) > 2 or diagonal is not None):
                own_diagonal = None if diagonal is None else diagonal[used]
                space = pool.space_apart(rows[used], sigma, pair_weights, own_diagonal)
                space.class_solvers = class_solvers
            else:
                space = pool.space(rows[used], sigma, self.landmarks, signs, pair_weights)
            majority = 1.0 if counts[positive] >= counts[negative] * (1 - SAME_TOTAL) else -1.0
            solution = self.solve(space, signs, points)
            yield ClassPair(negative, positive, majority, solution, alone=len(present) == 2)

    @property
    def _inherits_weights(self) -> bool:
        """If it does not, a parameter called class_weight is the model's own affair."""
        return any(vars(base).get("takes_weights") for base in type(self).__mro__)

    def _solutions(self) -> list[Solution]:
        return [pair.solution for pair in self.solution_.pairs]

    def _training_set(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> TrainingSet:
        rows, labels = validate_data(self, X, y, dtype=np.float64, order="C")
        check_classification_targets(labels)
        weights = self.row_weights(labels, sample_weight)
        self.classes_ = np.unique(labels if weights is None else labels[weights > 0])
        return rows, np.searchsorted(self.classes_, labels), weights


def check_same_columns(X: Any, X_unlabelled: Any) -> None:
    if hasattr(X, "columns") and list(getattr(X_unlabelled, "columns", X.columns)) != list(X.columns):
        raise InputError("X_unlabelled must have the columns of X, in the same order.")


def with_unlabelled(X: Floats, codes: Indices, X_unlabelled: Any) -> tuple[Floats, Indices]:
    """The rows and class codes, followed by the unlabelled rows."""
    if X_unlabelled is None or len(X_unlabelled) == 0:
        return X, codes
    extra = check_array(X_unlabelled, dtype=np.float64, input_name="X_unlabelled")
    if extra.shape[1] != X.shape[1]:
        raise InputError(f"X_unlabelled has {extra.shape[1]} columns, but X has {X.shape[1]}.")
    return np.vstack([X, extra]), np.append(codes, np.full(len(extra), _UNLABELLED))
