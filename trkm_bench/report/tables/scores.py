"""A dataset per row and a model per column, as the papers print their results."""

from collections.abc import Iterator
from dataclasses import replace
from math import isnan
from statistics import fmean, stdev

import numpy as np

from trkm_bench.report.study import Section, Study, value_of
from trkm_bench.report.styles import COSTS, Style, parameter_text, saved_style
from trkm_bench.report.tables import marks
from trkm_bench.report.tables.table import Table, TableCell, cells, count
from trkm_bench.report.timings import TIMES, TIMING_NOTE, spread
from trkm_bench.stats import Comparison, ScoreTable
from trkm_bench.stats.ranks import places
from trkm_bench.store import CellRecord

RANK = Style("mean rank", decimals=2)
_ABOUT_ONE_CLASS = ("f1", "precision", "sensitivity", "specificity", "average_precision")
_BASELINES = {
    "accuracy": (
        "Majority",
        "majority_rate",
        "the accuracy of always predicting the commonest training class",
    ),
    "rmse": (
        "Training mean",
        "baseline_rmse",
        "the RMSE of always predicting the training rows' mean target",
    ),
    "mae": ("Training mean", "baseline_mae", "the MAE of always predicting the training rows' mean target"),
}


def figure(value: float | None, style: Style, place: int = 0) -> TableCell:
    if value is None or isnan(value):
        return TableCell()
    return TableCell(style.text(value), value * style.scale, place=place if place <= 2 else 0)


def score_table(section: Section, metric: str) -> Table:
    """The ranked metric's table also has the best parameters, and flags on how they were found."""
    study, style, comparison = section.study, saved_style(metric), section.compared_by(metric)
    main = metric == study.ranked_by
    names = {model: _parameter_names(section, model) if main else [] for model in study.models}
    header = [
        TableCell("Dataset"),
        *(TableCell(comparison.table.heading(model), detail=tuple(names[model])) for model in study.models),
    ]
    body = []
    for dataset, scores, row_places in zip(
        study.datasets, comparison.table.scores.tolist(), _places(comparison.table).tolist(), strict=True
    ):
        row = [marks.dataset_cell(study.run.description, dataset)]
        for model, score, place in zip(study.models, scores, row_places, strict=True):
            row.append(
                _score_cell(section, dataset, model, metric, figure(score, style, place), names[model])
            )
        body.append(row)
    footer = [
        [TableCell("Mean"), *_mean_cells(comparison, style)],
        [TableCell("Mean rank"), *_rank_cells(comparison)],
    ]
    notes = [*_spread_notes(section, metric)]
    if metric in _BASELINES:
        heading, saved, meaning = _BASELINES[metric]
        column = [TableCell(heading), *_baseline_cells(section, comparison, saved, style), TableCell()]
        for row, cell in zip([header, *body, *footer], column, strict=True):
            row.insert(1, cell)
        notes.insert(0, f"{heading}: {meaning}.")
    labels = 1
    if metric in _ABOUT_ONE_CLASS and (positives := _positive_classes(study)):
        for row, cell in zip(
            [header, *body, *footer],
            [TableCell("Positive class"), *positives, TableCell(), TableCell()],
            strict=True,
        ):
            row.insert(1, cell)
        labels = 2
    notes += comparison.table_notes
    remarks = [] if metric in COSTS else [*marks.data_notes(study), *marks.split_notes(study)]
    if main:
        remarks += [
            *marks.one_class_advice(section),
            *marks.fit_notes(section),
            *marks.problem_notes(section),
        ]
    title = section.captioned(f"{style.heading} on each dataset, {comparison.table.direction}")
    return Table(
        metric, title, header, body, footer if comparison.n_datasets > 1 else [], notes, labels, remarks
    )


def parameter_table(section: Section, scores: Table) -> Table | None:
    """The small print of a score table as a table of its own, for LaTeX."""
    if not (columns := [j for j, cell in enumerate(scores.header) if cell.detail]):
        return None
    header = [scores.header[0], *(scores.header[j] for j in columns)]
    body = [
        [TableCell(row[0].text), *(TableCell(detail=row[j].detail) for j in columns)] for row in scores.body
    ]
    split = " on the first split" if section.has_several_splits else ""
    title = f"Hyperparameters chosen{split}, by validation {saved_style(section.study.selected_by).name}"
    return Table("parameters", section.captioned(title), header, body)


def overview_table(study: Study) -> Table:
    """Every section's mean and mean rank, to show how the models stand up to noise or to fewer labels."""
    style, body = saved_style(study.ranked_by), []
    for section in study.sections:
        comparison = section.comparison
        size = count(comparison.n_datasets)
        body.append([*cells(section.setting, "Mean"), size, *_mean_cells(comparison, style)])
        body.append([*cells(section.setting, "Mean rank"), size, *_rank_cells(comparison)])
    notes = study.sections[0].noise_notes
    if len({section.comparison.ranked.datasets for section in study.sections}) > 1:
        notes.append("Missing scores leave these rows with different datasets, so compare only along a row.")
    header = cells(
        "Setting", "Figure", "Datasets", *map(study.sections[0].comparison.table.heading, study.models)
    )
    splits = study.sections[0].design_words
    conditions = [splits, study.kernel_caption, study.stored_caption]
    title = "; ".join(filter(None, [f"{style.heading} in every setting", *conditions]))
    return Table("overview", title, header, body, notes=notes, labels=2)


def _positive_classes(study: Study) -> list[TableCell]:
    """Of two classes the second is positive. With more, the metric is a mean over the classes."""
    described = study.run.description.datasets
    classes = [list(described[name].class_counts) if name in described else [] for name in study.datasets]
    cells = [TableCell(names[1] if len(names) == 2 else "each in turn" if names else "") for names in classes]
    return cells if any(classes) else []


def _score_cell(
    section: Section, dataset: str, model: str, metric: str, cell: TableCell, names: list[str]
) -> TableCell:
    if cell.value is None:
        return TableCell(marks.absence(section, dataset, model))
    records, style = section.records(dataset, model), saved_style(metric)
    deviation = None
    if (width := _spread(records, metric)) is not None:
        deviation = TableCell(style.fixed(cell.value / style.scale).text(width), width * style.scale)
    detail = tuple(parameter_text(records[0].params.get(name, "-")) for name in names)
    flags = marks.cell_marks(
        records, about_search=metric == section.study.ranked_by, scores=metric not in COSTS
    )
    return replace(cell, deviation=deviation, detail=detail, marks=flags)


def _spread(records: list[CellRecord], metric: str) -> float | None:
    if metric in TIMES:
        return spread(records, metric)
    values = [value for record in records if not isnan(value := value_of(record, metric))]
    return stdev(values) if len(values) > 1 and metric not in COSTS else None


def _parameter_names(section: Section, model: str) -> list[str]:
    firsts = (section.finished(dataset, model)[:1] for dataset in section.study.datasets)
    return list(dict.fromkeys(name for first in firsts for record in first for name in record.params))


def _places(table: ScoreTable) -> np.ndarray:
    """A lone score gets no place, and a time gets one only if it is the fastest beyond doubt."""
    if table.metric == "peak_bytes":  # A worker's earlier cells move this more than a small model does.
        return np.zeros(table.scores.shape, dtype=int)
    found = np.where(np.isfinite(table.scores).sum(axis=1, keepdims=True) > 1, places(table), 0)
    if table.metric in TIMES:
        return np.where((found == 1) & ((found == 1).sum(axis=1, keepdims=True) == 1), 1, 0)
    return found


def _summary_cells(table: ScoreTable, values: dict[str, float], style: Style) -> list[TableCell]:
    row = np.array([[values.get(model, np.nan) for model in table.models]])
    row_places = _places(replace(table, scores=row, margins=None))[0]
    if table.metric in TIMES:  # a mean of times has no measured spread by which to name a winner
        row_places[:] = 0
    return [
        figure(value, style, place) for value, place in zip(row[0].tolist(), row_places.tolist(), strict=True)
    ]


def _mean_cells(comparison: Comparison, style: Style) -> list[TableCell]:
    return _summary_cells(comparison.table, comparison.means, style)


def _rank_cells(comparison: Comparison) -> list[TableCell]:
    ranks = comparison.ranks
    shared = {twin: ranks[original] for twin, original in comparison.twins.items() if original in ranks}
    return _summary_cells(replace(comparison.table, higher_is_better=False), ranks | shared, RANK)


def _baseline_cells(section: Section, comparison: Comparison, saved: str, style: Style) -> list[TableCell]:
    """A cell for each dataset, and one for the mean over the same datasets as the models' means."""
    values = {}
    for dataset in section.study.datasets:
        records = max(
            (section.finished(dataset, model) for model in section.study.models), key=len, default=[]
        )
        values[dataset] = fmean(value_of(record, saved) for record in records) if records else np.nan
    averaged = [values[dataset] for dataset in comparison.complete]
    return [figure(value, style) for value in [*values.values(), fmean(averaged) if averaged else None]]


def _spread_notes(section: Section, metric: str) -> Iterator[str]:
    if section.has_several_splits:
        deviation = "" if metric == "peak_bytes" else ", ± the standard deviation"
        yield f"Each figure is the mean over the dataset's splits{deviation}."
    if metric == "fit_seconds" and any(record.fit_spread is not None for record in section.study.records):
        larger = " if that is larger" if section.has_several_splits else ""
        yield f"A short fit's time is the median of several, and ± is their range{larger}."
    if metric in TIMES:
        yield TIMING_NOTE
    if metric == "peak_bytes":
        yield "This is the whole process's memory, with its libraries and what earlier fits left in it."
