"""A run beside the printed table that it reruns, cell by cell."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import isnan
from statistics import fmean

import numpy as np

from trkm_bench.data.catalogue import find_entry
from trkm_bench.english import listed
from trkm_bench.papers.published import TABLES, PrintedTable
from trkm_bench.report.study import Section, Study
from trkm_bench.report.styles import percent, saved_style
from trkm_bench.stats import ScoreTable, compare
from trkm_bench.store import RunDescription

# Models are matched by their class, since a config may call them anything. Others have their printed name.
_CLASSES = {
    "TRKM-C": ("TRKMClassifier",),
    "TRKM-R": ("TRKMRegressor",),
    "RKM": ("RKMClassifier", "RKMRegressor"),
    "Pin-GTSVM": ("PinGTSVM",),
    "WMTBSVM": ("WMRTBSVM",),
    "WMLSTBSVM": ("WMLSRTBSVM",),
}
_BRAIN_AGE_DATA = "ixi_thickness"
_OUR_GROUPS = {"train": "training", "CH": "held out"}
_REPEATED = "The row repeats another row's dataset, which is counted once."
_OTHER_DATA = {
    "connect_4": "The source has three classes, and the paper does not say how it made two.",
    "creditcard": "The printed accuracies are far below this dataset's majority rate, so the rows differ.",
}


@dataclass(frozen=True)
class PairedCell:
    dataset: str  # both names are the printed ones
    model: str
    printed: float | None
    ours: float | None
    difference: float | None  # ours less the printed; None if either is missing, or their units differ
    not_comparable: tuple[str, ...]  # the reasons; none if it is comparable


@dataclass(frozen=True)
class ModelSummary:
    model: str
    our_name: str
    mean_difference: float | None
    comparable_mean_difference: float | None
    comparable_cells: int
    printed_rank: float | None
    our_rank: float | None


@dataclass(frozen=True)
class SideBySide:
    run: str
    table: PrintedTable
    cells: list[PairedCell]
    models: list[ModelSummary]
    ranked_datasets: list[str]
    notes: list[str]


def side_by_side(section: Section, only: PrintedTable | None = None) -> list[SideBySide]:
    """Beside the table with which the section shares most cells. Brain age has two, and some have none."""
    description = section.study.run.description
    fitting = [
        table
        for table in ([only] if only else TABLES)
        if (table.task, table.noise, 1) == (description.task, section.noise, section.labelled)
        and table.metric in description.metrics
    ]
    found = [beside for table in fitting if (beside := _beside(section, table)).cells]
    if by_group := [beside for beside in found if beside.table.by_group]:
        return by_group
    return sorted(found, key=lambda beside: -len(_counted_once(beside.cells)))[:1]


def _counted_once(cells: list[PairedCell]) -> list[PairedCell]:
    return [cell for cell in cells if _REPEATED not in cell.not_comparable]


def _beside(section: Section, table: PrintedTable) -> SideBySide:
    study, printed = section.study, table.scores()
    description = study.run.description
    models = {model: match for model in printed.models if (match := _our_model(model, study))}
    datasets = {row: match for row in printed.datasets if (match := _our_dataset(row, table, study))}
    our_scores, scale = section.scores(table.metric), saved_style(table.metric).scale

    cells = []
    for row, dataset in datasets.items():
        of_row = list(_reasons_of_row(row, dataset, table, description))
        for model, name in models.items():
            theirs = _score(printed, row, model)
            ours = (
                _group_mae(section, dataset, name, row)
                if table.by_group
                else _score(our_scores, dataset, name)
            )
            ours = None if ours is None else ours * scale
            difference = None if ours is None or theirs is None or table.other_units else ours - theirs
            reasons = (*of_row, *_reasons_of_cell(section, dataset, name, theirs, ours))
            cells.append(PairedCell(row, model, theirs, ours, difference, reasons))

    counted_once = _counted_once(cells)
    printed_ranks, our_ranks, ranked = _rankings(counted_once, printed)
    summaries = [
        _summary(model, name, counted_once, printed_ranks.get(model), our_ranks.get(model))
        for model, name in models.items()
    ]
    notes = [*filter(None, [table.remark]), *_unmatched(study, printed, datasets, models)]
    return SideBySide(section.titled(study.name or description.name), table, cells, summaries, ranked, notes)


def _our_model(model: str, study: Study) -> str | None:
    """Of several variants of one model, the first exact one."""
    described = study.run.description.models
    variants = [name for name, ours in described.items() if ours.estimator in _CLASSES.get(model, (model,))]
    return min(variants, key=lambda name: bool(described[name].params.get("landmarks")), default=None)


def _our_dataset(row: str, table: PrintedTable, study: Study) -> str | None:
    if table.by_group:
        grouped = [record.id.dataset for record in study.records if record.groups]
        if study.run.description.protocol.get("bias_correction") or _BRAIN_AGE_DATA in grouped:
            return next(iter(grouped), None)
        return None
    name = find_entry(row, table.task).name
    return name if name in study.datasets else None


def _score(table: ScoreTable, dataset: str, model: str) -> float | None:
    score = float(table.scores[table.datasets.index(dataset), table.models.index(model)])
    return None if isnan(score) else score


def _group_mae(section: Section, dataset: str, model: str, group: str) -> float | None:
    """Uncorrected, since the paper describes no bias correction."""
    ours = _OUR_GROUPS.get(group, group)
    maes = [
        row.mae
        for record in section.finished(dataset, model)
        for row in record.groups
        if row.mae is not None and not row.corrected
        if row.group == ours or row.group.endswith(f"({ours})")
    ]
    return fmean(maes) if maes else None


def _reasons_of_row(row: str, dataset: str, table: PrintedTable, run: RunDescription) -> Iterator[str]:
    if table.incomparable:
        yield table.incomparable
    if row in table.spare_rows:
        yield _REPEATED
    if row in _OTHER_DATA:
        yield _OTHER_DATA[row]
    if table.by_group or not (described := run.datasets.get(dataset)):
        return
    entry = find_entry(dataset, table.task)
    listed_as = (entry.info([]).source, entry.rows, entry.features)
    if (described.source, described.rows, described.features) != listed_as:
        yield "The run's dataset has this name, but not the catalogue's source, rows or columns."
    if described.stand_in:
        yield "The paper's data was not found, so the run has a stand-in."
    if table.test_size and described.design != "holdout":
        yield "The run has outer folds or given splits, and the paper a random split."
    elif table.test_size and (share := run.protocol.get("test_size", table.test_size)) != table.test_size:
        yield f"The run tests on {percent(share)} of the rows, and the paper on {percent(table.test_size)}."
    if (selected_by := run.protocol.get("select_by", table.metric)) != table.metric:
        yield f"The run selects by {selected_by}, and the paper reports {table.metric}."


def _reasons_of_cell(
    section: Section, dataset: str, model: str, printed: float | None, ours: float | None
) -> Iterator[str]:
    if printed is None:
        yield "The paper reports running out of memory."
    if ours is None:
        yield "The run has no such score: the cell failed, was skipped or was not run."
    if any(record.approximate for record in section.records(dataset, model)):
        yield "The run's fit is approximate, with landmarks."


def _rankings(
    cells: list[PairedCell], printed: ScoreTable
) -> tuple[dict[str, float], dict[str, float], list[str]]:
    """Both over the rows where the run has every model that it has at all. Out of memory ranks last."""
    scored = {(cell.dataset, cell.model): cell.ours for cell in cells if cell.ours is not None}
    models = {model for _, model in scored}
    rows = [row for row in printed.datasets if models and all((row, model) in scored for model in models)]
    theirs = printed.without(set(printed.datasets) - set(rows), set(printed.models) - models)
    theirs = theirs.without([row for row, s in zip(rows, theirs.scores, strict=True) if np.isnan(s).all()])
    if not theirs.datasets:
        return {}, {}, []
    ours = replace(
        theirs, scores=np.array([[scored[row, m] for m in theirs.models] for row in theirs.datasets])
    )
    return compare(theirs, missing_last=True).ranks, compare(ours).ranks, list(theirs.datasets)


def _summary(
    model: str, name: str, cells: list[PairedCell], printed_rank: float | None, our_rank: float | None
) -> ModelSummary:
    paired = [
        (c.difference, c.not_comparable) for c in cells if c.model == model and c.difference is not None
    ]
    comparable = [difference for difference, reasons in paired if not reasons]
    return ModelSummary(
        model,
        name,
        fmean(difference for difference, _ in paired) if paired else None,
        fmean(comparable) if comparable else None,
        len(comparable),
        printed_rank,
        our_rank,
    )


def _unmatched(
    study: Study, printed: ScoreTable, datasets: dict[str, str], models: dict[str, str]
) -> Iterator[str]:
    if absent := [name for name in (*printed.models, *printed.datasets) if name not in datasets | models]:
        yield f"Printed, but not in the run: {listed(absent, limit=8)}."
    matched = {*datasets.values(), *models.values()}
    if extra := [name for name in (*study.models, *study.datasets) if name not in matched]:
        yield f"In the run, but not compared: {listed(extra, limit=8)}."
