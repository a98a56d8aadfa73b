"""One cell, from its rows to its record: search, refit, test. This is what workers run."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import clone

from trkm_bench.errors import NoConvergenceError
from trkm_bench.experiment.compute import playoff, saved_arrays
from trkm_bench.experiment.compute.clock import clock
from trkm_bench.experiment.compute.fitting import built_with, fit, fit_params, predict
from trkm_bench.experiment.compute.groups import with_groups
from trkm_bench.experiment.compute.prepared import PreparedSplit, Sample, prepare
from trkm_bench.experiment.compute.resolved_model import ResolvedModel
from trkm_bench.experiment.compute.splits import Folds, Stream, integer_seed
from trkm_bench.experiment.plugins.loading import Plugin
from trkm_bench.experiment.plugins.reads import merged
from trkm_bench.metrics import METRICS
from trkm_bench.search import PathSearchCV, decision_scores, measure
from trkm_bench.search.step import name_every_class
from trkm_bench.store.records import CellId, CellRecord

if TYPE_CHECKING:
    from trkm_bench.config.protocol import Protocol
    from trkm_bench.data import Dataset

_SHORT_FIT_SECONDS = 0.05
_TIMINGS = 3


@dataclass(frozen=True)
class Cell:
    """Picklable and self-contained: a worker needs no file to compute it."""

    id: CellId
    key: str
    task: str
    protocol: Protocol = field(repr=False)
    dataset: Dataset = field(repr=False)
    model: ResolvedModel = field(repr=False)
    n_parts: int
    seconds: float  # This and `bytes` are estimates, for scheduling.
    bytes: int
    refusal: str | None  # why it would not fit in this machine's memory


@dataclass(frozen=True)
class ScoredParts:
    parts: list[Any]
    seconds: float
    reads: dict[str, str]


@dataclass(frozen=True)
class FinalFit:
    model: Any
    seconds: float
    predicted: np.ndarray  # for the test rows


def score_parts(cell: Cell, indices: Iterable[int]) -> ScoredParts:
    """Scores some parts of the cell's search. The result does not depend on how the parts are shared out."""
    reads: dict[str, str] = {}
    with _running_plugin(cell, 0, reads):
        _, sample, search = _set_up(cell)
    unlabelled = fit_params(search.estimator, sample)
    started = clock.seconds()
    if isinstance(cell.model.estimator, Plugin):
        parts = []
        for index in indices:
            with _running_plugin(cell, index, reads):
                parts += search.score_parts(sample.X, sample.y, [index], **unlabelled)
    else:
        parts = search.score_parts(sample.X, sample.y, list(indices), **unlabelled)
    return ScoredParts(parts, clock.seconds() - started, reads)


def finish_cell(cell: Cell, scored: Sequence[ScoredParts]) -> CellRecord:
    """Picks the winner from all the parts, in order, refits it on the training rows and tests it."""
    reads: dict[str, str] = {}
    with _running_plugin(cell, cell.n_parts, reads):
        record = _finish(cell, scored)
    return replace(record, reads=merged([reads, *(batch.reads for batch in scored)]))


def _finish(cell: Cell, scored: Sequence[ScoredParts]) -> CellRecord:
    problem, sample, search = _set_up(cell)
    started = clock.seconds()
    parts = [part for batch in scored for part in batch.parts]
    search.finish(sample.X, sample.y, parts, **fit_params(search.estimator, sample))
    winner = playoff.winner(search, problem)
    search_seconds = clock.seconds() - started + sum(batch.seconds for batch in scored)

    params = playoff.carried_over(
        search.estimator, winner.params, len(problem.train.y) / len(sample.y), sample.y
    )
    final = final_fit(cell, problem, params)
    model, scores = final.model, None
    unit = problem.unit if METRICS[cell.protocol.select_by].in_target_units else 1.0
    results = search.cv_results_
    arrays = saved_arrays.grid_arrays(results["params"], unit * np.asarray(results["mean_test_score"]))
    arrays |= {"winner": np.array(winner.index)} | saved_arrays.objective_arrays(model)
    if cell.task == "classification":
        scores = decision_scores(model, problem.X_test, len(problem.dataset.classes))
        arrays |= saved_arrays.mesh_arrays(model, problem)
    record = tested_record(cell, problem, final.predicted, scores)
    record = replace(
        record,
        params=params,
        cv_score=unit * winner.score,
        ties=winner.ties,
        search_seconds=search_seconds,
        approximate=_landmarks_used(model, problem.train),
        unconverged=int(search.n_unconverged_),
        undecided=winner.undecided,
        on_edge=tuple(winner.on_edge),
        arrays=record.arrays | arrays,
    )
    if problem.dataset.groups is not None or cell.protocol.bias_correction:
        record = with_groups(record, model, problem)
    return _with_fit_time(record, final, problem)


def tested_record(
    cell: Cell, problem: PreparedSplit, predicted: np.ndarray, scores: np.ndarray | None
) -> CellRecord:
    """The part of a cell's record that follows from its answers on the test rows."""
    true, n_classes = problem.dataset.target[problem.split.test], len(problem.dataset.classes)
    arrays = {"test_rows": problem.split.test, "y_true": true, "y_pred": predicted}
    metrics = measure(cell.task, true, predicted, scores, n_classes)
    if np.ptp(true) == 0:
        # Here a constant model would get a perfect G-mean, and a perfect model an F1 of 0.
        one_sided = ("sensitivity", "specificity") if n_classes == 2 else ()
        metrics |= {name: np.nan for name in metrics if not (METRICS[name].row_by_row or name in one_sided)}
    return CellRecord(
        cell.id,
        cell.key,
        n_train=len(problem.train.y),
        n_test=len(true),
        metrics=metrics | _baseline(problem),
        one_class=cell.task == "classification" and bool(np.ptp(predicted) == 0 < np.ptp(true)),
        split=problem.digest(),
        arrays=arrays if scores is None else arrays | {"y_score": scores},
    )


def final_fit(cell: Cell, problem: PreparedSplit, params: dict[str, Any]) -> FinalFit:
    """It does not depend on what the search did before, so that it can be repeated on its own."""
    _seed_global_generators(cell, integer_seed(cell.protocol, cell.id, Stream.FINAL_FIT))
    model = _estimator(cell, params)
    seconds = _timed_fit(model, problem, f"The final fit, at {params},")
    return FinalFit(model, seconds, predict(model, problem.X_test, problem))


def _timed_fit(model: Any, problem: PreparedSplit, what: str) -> float:
    started = clock.seconds()
    fit(model, problem.train, what)
    return clock.seconds() - started


def _with_fit_time(record: CellRecord, final: FinalFit, problem: PreparedSplit) -> CellRecord:
    """One timing of a short fit is mostly noise, so such a fit is timed several more times."""
    if final.seconds >= _SHORT_FIT_SECONDS:
        return replace(record, fit_seconds=final.seconds)
    try:
        times = [_timed_fit(clone(final.model), problem, "A fit") for _ in range(_TIMINGS)]
    except NoConvergenceError:  # A model that draws at random may be unlucky, but its result stands.
        return replace(record, fit_seconds=final.seconds)
    return replace(record, fit_seconds=float(np.median(times)), fit_spread=float(np.ptp(times)))


def new_search(estimator: Any, model: ResolvedModel, protocol: Protocol, folds: Folds) -> PathSearchCV:
    return PathSearchCV(estimator, model.grid, cv=folds, scoring=protocol.select_by, refit=False)


def _set_up(cell: Cell) -> tuple[PreparedSplit, Sample, PathSearchCV]:
    protocol = cell.protocol
    problem = prepare(cell.dataset, cell.task, protocol, cell.id)
    sample = problem.search_sample()
    return problem, sample, new_search(_estimator(cell), cell.model, protocol, problem.folds(sample))


def _estimator(cell: Cell, params: dict[str, Any] | None = None) -> Any:
    """The cell's estimator, seeded and unfitted: to search with, or, given `params`, for the final fit."""
    estimator = cell.model.build(integer_seed(cell.protocol, cell.id, Stream.MODEL))
    if params is not None:
        estimator = built_with(estimator, params)
    name_every_class(estimator, np.arange(len(cell.dataset.classes)))
    return estimator


@contextmanager
def _running_plugin(cell: Cell, step: int, reads: dict[str, str]) -> Iterator[None]:
    """Research code often draws from the global generators, and reads files. Those end up in `reads`."""
    if not isinstance(plugin := cell.model.estimator, Plugin):
        yield
        return
    _seed_global_generators(cell, integer_seed(cell.protocol, cell.id, Stream.MODEL) + step)
    with plugin.watched() as log:
        yield
    reads.clear()
    reads |= log.reads


def _seed_global_generators(cell: Cell, seed: int) -> None:
    if isinstance(cell.model.estimator, Plugin):
        np.random.seed(seed)
        random.seed(seed)


def _baseline(problem: PreparedSplit) -> dict[str, float]:
    """The score of always answering with the training rows' commonest class, or their mean."""
    train, test = (problem.dataset.target[rows] for rows in (problem.split.train, problem.split.test))
    if problem.task == "classification":
        counts = np.bincount(train)
        commonest = train[np.argmax(counts[train])]  # On a tie, the class seen first wins.
        return {"majority_rate": float(np.mean(test == commonest))}
    scores = measure(problem.task, test, np.full(len(test), train.mean()))
    return {"baseline_rmse": scores["rmse"], "baseline_mae": scores["mae"]}


def _landmarks_used(model: Any, sample: Sample) -> int | None:
    landmarks = getattr(model, "landmarks", None)
    if not isinstance(landmarks, int) or getattr(model, "kernel", None) == "linear":
        return None
    return min(landmarks, len(sample.y) + len(fit_params(model, sample).get("X_unlabelled", [])))
