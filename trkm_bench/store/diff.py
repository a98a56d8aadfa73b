"""Did a rerun reproduce stored results? Changed inputs are told apart from changed results."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from trkm_bench.metrics import METRICS
from trkm_bench.store.description import NEUTRAL_SETTINGS, RunDescription
from trkm_bench.store.records import CellRecord
from trkm_bench.store.runs import Run

# Scores of a classifier come from counts, so one changed label must show. A regression's errors carry
# the solvers' rounding, which differs between processors.
TOLERANCES = {"classification": 1e-9, "regression": 1e-6}
_PARAMETER_TOLERANCE = 1e-9
# Decision scores that are equal in theory, as those of repeated rows are, are put in order by rounding.
RANKING_TOLERANCE = 0.01

Kind = Literal["protocol", "data", "model settings", "missing", "result"]


@dataclass(frozen=True)
class Difference:
    kind: Kind
    subject: str
    detail: str


@dataclass
class RunDiff:
    same: int = 0
    unfinished: int = 0  # cells skipped in both runs, which show nothing
    stored: int = 0  # cells that the rerun copied from reference results, which show nothing either
    differences: list[Difference] = field(default_factory=list)

    @property
    def reproduced(self) -> bool:
        return self.same > 0 and not self.differences


def compare_runs(run: Run, reference: Run) -> RunDiff:
    """Compare each of `run`'s cells with the reference's. Those whose inputs changed are not compared."""
    comparison = RunDiff(differences=list(changed_inputs(run.description, reference.description)))
    changed = {(difference.kind, difference.subject) for difference in comparison.differences}
    if any(kind == "protocol" for kind, _ in changed):
        return comparison
    # A run from an earlier release lacks the newer metrics, which is no change in its results.
    unshared = run.description.metrics.keys() ^ reference.description.metrics.keys()
    stored = {record.id: record for record in reference.results}
    for record in run.results:
        if changed & {("data", record.id.dataset), ("model settings", record.id.model)}:
            continue
        other = stored.get(record.id)
        if record.stored:
            comparison.stored += 1
        elif record.status == "skipped" and other and other.status == "skipped":
            comparison.unfinished += 1
        elif difference := _difference(record, other, TOLERANCES[run.description.task], unshared):
            comparison.differences.append(difference)
        else:
            comparison.same += 1
    return comparison


def changed_inputs(ours: RunDescription, theirs: RunDescription) -> Iterator[Difference]:
    settings = [{"task": one.task} | one.protocol for one in (ours, theirs)]
    for name in sorted((settings[0].keys() | settings[1].keys()) - NEUTRAL_SETTINGS):
        if (here := settings[0].get(name)) != (there := settings[1].get(name)):
            yield Difference("protocol", name, _contrast(here, there))
    for name, dataset in ours.datasets.items():
        if (other := theirs.datasets.get(name)) and other.fingerprint != dataset.fingerprint:
            shapes = [f"{d.rows} x {d.features} with hash {d.fingerprint[:8]}" for d in (dataset, other)]
            yield Difference("data", name, _contrast(*shapes))
    for name, model in ours.models.items():
        for setting in ("estimator", "params", "grid") if name in theirs.models else ():
            if (here := getattr(model, setting)) != (there := getattr(theirs.models[name], setting)):
                if isinstance(here, dict) and isinstance(there, dict):  # A whole grid would hide the change.
                    here, there = _unshared(here, there), _unshared(there, here)
                yield Difference("model settings", name, f"{setting} {_contrast(here, there)}")


def _unshared(settings: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name not in other or other[name] != value}


def _difference(
    record: CellRecord, other: CellRecord | None, tolerance: float, unshared: set[str]
) -> Difference | None:
    subject = str(record.id)
    if record.status != "ok":
        return Difference("missing", subject, f"{record.status} here: {record.reason}")
    if other is None:
        return Difference("missing", subject, "not in the reference")
    if other.status != "ok":
        return Difference("missing", subject, f"{other.status} in the reference: {other.reason}")
    if record.split and other.split and record.split != other.split:
        return Difference("result", subject, f"the split's hash {_contrast(record.split, other.split)}")
    ours, theirs = _scores(record, unshared), _scores(other, unshared)
    # A mean of signed errors may be near zero, yet its rounding is that of the errors themselves.
    changes = [
        *_changes(record.params, other.params, _PARAMETER_TOLERANCE, 0),
        *_changes(ours, theirs, tolerance, tolerance * other.metrics.get("rmse", 1)),
    ]
    return Difference("result", subject, "; ".join(changes)) if changes else None


def _scores(record: CellRecord, unshared: set[str]) -> dict[str, Any]:
    scores: dict[str, Any] = {"n_train": record.n_train, "n_test": record.n_test}
    scores |= {name: value for name, value in record.metrics.items() if name not in unshared}
    scores |= {"cv_score": record.cv_score, "landmarks": record.approximate}
    for row in record.groups:
        label = f"{row.group}, corrected" if row.corrected else row.group
        # A p-value far in the tail magnifies the slope's rounding, and the slope is compared.
        scores |= {f"{name} ({label})": value for name, value in asdict(row).items() if name != "slope_p"}
    return scores


def _changes(ours: dict[str, Any], theirs: dict[str, Any], relative: float, absolute: float) -> Iterator[str]:
    for name in ours | theirs:
        here, there = ours.get(name), theirs.get(name)
        if isinstance(here, int | float) and isinstance(there, int | float):
            both_undefined = math.isnan(here) and math.isnan(there)
            slack = RANKING_TOLERANCE if name in METRICS and METRICS[name].needs_scores else absolute
            if both_undefined or math.isclose(here, there, rel_tol=relative, abs_tol=slack):
                continue
        if here != there:
            yield f"{name} {_contrast(here, there)}"


def _contrast(here: object, there: object) -> str:
    shown = [f"{v:.10g}" if isinstance(v, float) else "absent" if v is None else v for v in (here, there)]
    return f"is {shown[0]} here, {shown[1]} in the reference"
