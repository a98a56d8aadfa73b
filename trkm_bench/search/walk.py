"""The fast search. One of our models solves all the points of a part at once, on a shared kernel."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils import check_array

from trkm_bench.arrays import Floats, Indices
from trkm_bench.models.base.classifier import PathClassifier, Vote, with_unlabelled
from trkm_bench.models.base.costs import require_memory, search_bytes
from trkm_bench.models.base.model import PathModel
from trkm_bench.models.base.points import Points
from trkm_bench.search.decision import for_all_classes
from trkm_bench.search.folds import CrossValidation, Fold, Scores
from trkm_bench.search.product import Part
from trkm_bench.search.step import ModelStep, name_every_class
from trkm_bench.solvers.spaces.kernel_cache import KernelCache


class _SharedRows(NamedTuple):
    """Rows that share a kernel, their targets, and by number the folds that are made of them."""

    cache: KernelCache
    y: np.ndarray
    folds: dict[int, Fold]


class _PartWalk:
    """The model for one part, and its scores so far at the part's distinct points."""

    def __init__(
        self,
        cv: CrossValidation,
        step: ModelStep,
        model: PathModel,
        part: Part,
        points: Points,
        which: Indices,
    ) -> None:
        self.cv, self.step, self.model, self.points, self._which = cv, step, model, points, which
        self._scores, self._n_classes = cv.blank(len(points)), 1 if cv.classes is None else len(cv.classes)
        # Both shortcuts need the whole kernel, which a large fit at a single point may never compute.
        self._sharing = model.sees_only_kernel and model.is_exact and len(points) > 1
        self._merging = self._sharing and model.merges_rows
        others = (id(value) for name, value in step.own(part.first).items() if name != "sigma")
        self._apart_from_sigma = (id(part.product), *others)

    @property
    def scores(self) -> Scores:
        """At all the part's points."""
        return Scores(*(table[self._which] for table in self._scores))

    def score(self, shared: _SharedRows, unjoined: dict[Hashable, Scores]) -> None:
        """Small sigmas all give one kernel, which joins no rows. `unjoined` has the scores found with it."""
        (rows, width), outputs = shared.cache.X.shape, len(self.points) * len(self.cv.folds[0][1])
        needed = search_bytes(self.model, rows, width, self._n_classes, outputs)
        require_memory(self.model, rows, width, needed)
        if self._sharing and self.model.sigma and shared.cache.joins_no_rows(float(self.model.sigma)):
            known, folds = unjoined.setdefault(self._apart_from_sigma, self._scores), list(shared.folds)
            if known is not self._scores:
                for table, source in zip(self._scores, known, strict=True):
                    table[:, folds] = source[:, folds]
                return
        for fold, (train, validation) in shared.folds.items():
            self._score_fold(shared.cache, shared.y, fold, train, validation)

    def _score_fold(
        self, cache: KernelCache, y: np.ndarray, fold: int, rows: Indices, held_out: Indices
    ) -> None:
        cv, model, points, scores = self.cv, self.model, self.points, self._scores
        sample_weight = self.step.own(cv.fit_params_of(fold)).get("sample_weight")
        weights = model.row_weights(cv.y[cv.folds[fold][0]], sample_weight)
        sigma, evaluate = model.kernel_width(cache.X, rows, weights), cache.evaluator(held_out)
        decisions = None
        outputs: np.ndarray
        if isinstance(model, PathClassifier):
            # Each pair of classes is scored as it is solved, so only one is in memory at a time.
            pairs = model.solve_pairs(cache, rows, y, sigma, points, weights, self._merging)
            vote = Vote.of(pairs, evaluate, model.band(points))
            outputs, converged, scores.undecided[:, fold] = vote.labels, vote.converged, vote.undecided
            if cv.needs_scores:
                decisions = for_all_classes(vote.scores, vote.classes, self._n_classes)
        else:
            solution = model.solve_rows(cache, rows, y, sigma, points, weights)
            outputs, converged = solution.outputs(evaluate), solution.converged
        cv.record(scores, slice(None), fold, outputs, decisions)
        scores.score[~converged, fold] = np.nan


def walk(cv: CrossValidation, step: ModelStep, parts: Sequence[Part]) -> list[Scores]:
    walks, distinct = [], {}
    by_earlier_steps = defaultdict(list)
    for part in parts:
        model = step.at(part)
        name_every_class(model, cv.classes)
        # The parts of one product differ only in parameters that are not walked, so they share their points.
        if id(part.product) not in distinct:
            distinct[id(part.product)] = model.settings(step.points(part)).unique()
        walks.append(_PartWalk(cv, step, model, part, *distinct[id(part.product)]))
        earlier = tuple((name, id(value)) for name, value in step.earlier(part.first).items())
        by_earlier_steps[earlier].append(len(walks) - 1)
    for group in by_earlier_steps.values():
        transformer = step.transformer(parts[group[0]].first)
        for shared in _shared_rows(cv, step, transformer, many_sigmas=len(group) > 1):
            unjoined: dict[Hashable, Scores] = {}
            for i in group:
                walks[i].score(shared, unjoined)
    return [each.scores for each in walks]


def _shared_rows(
    cv: CrossValidation, step: ModelStep, transformer: Pipeline | None, many_sigmas: bool
) -> Iterator[_SharedRows]:
    """One set for all folds, unless each fold transforms the rows in its own way, or repeats some."""

    def shared(X: Floats, truth: np.ndarray, folds: dict[int, Fold]) -> _SharedRows:
        targets = truth.astype(float) if cv.classes is None else truth
        X, y = with_unlabelled(X, targets, step.own(cv.fit_params).get("X_unlabelled"))
        unlabelled = np.arange(len(truth), len(y))
        folds = {fold: (np.append(train, unlabelled), rest) for fold, (train, rest) in folds.items()}
        if cv.classes is not None and len(cv.classes) > 2:
            # A pair's kernel is quickest to copy where its classes lie in two stretches of the pool.
            order = np.argsort(y, kind="stable")
            X, y, place = X[order], y[order], np.argsort(order)
            folds = {fold: (place[train], place[rest]) for fold, (train, rest) in folds.items()}
        return _SharedRows(KernelCache(X, many_sigmas), y, folds)

    if transformer is None and all(np.bincount(train).max() == 1 for train, _ in cv.folds):
        yield shared(_numbers(cv.X), cv.truth, {fold: cv.folds[fold] for fold in cv.to_fit})
        return
    for fold in cv.to_fit:
        (train, validation), (X_train, held_out) = cv.folds[fold], cv.split(fold)
        if transformer is not None:
            fitted = clone(transformer)
            X_train = fitted.fit_transform(X_train, cv.y[train], **step.earlier(cv.fit_params_of(fold)))
            held_out = fitted.transform(held_out)
        X, rows = np.vstack([_numbers(X_train), _numbers(held_out)]), np.append(train, validation)
        yield shared(X, cv.truth[rows], {fold: (np.arange(len(train)), np.arange(len(train), len(rows)))})


def _numbers(X: Any) -> Floats:
    return check_array(X, dtype=np.float64, order="C", input_name="X")
