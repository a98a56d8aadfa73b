"""A run beside a printed table, for the terminal and as JSON."""

import json
from collections.abc import Iterator
from itertools import groupby
from string import ascii_lowercase

from rich.console import RenderableType

from trkm_bench.english import counted
from trkm_bench.papers.compare.delgado import AmongPublished
from trkm_bench.papers.compare.delgado_view import show_among_published
from trkm_bench.papers.compare.side_by_side import PairedCell, SideBySide
from trkm_bench.report.formats.console import TerminalTable
from trkm_bench.report.styles import Style, saved_style
from trkm_bench.report.tables.scores import RANK
from trkm_bench.report.tables.table import Mark, Table, TableCell, cells, count


def show_side_by_side(beside: SideBySide | AmongPublished) -> Iterator[RenderableType]:
    if isinstance(beside, AmongPublished):
        yield from show_among_published(beside)
        return
    style = saved_style(beside.table.metric)
    shown = Style(style.name, style.unit, decimals=style.decimals)  # the cells are in printed units already
    yield TerminalTable(_cells(beside, shown))
    yield TerminalTable(_summary(beside))


def side_by_side_json(found: list[SideBySide | AmongPublished]) -> str:
    objects = [
        vars(beside) | {"table": beside.table.key, "metric": beside.table.metric}
        if isinstance(beside, SideBySide)
        else beside
        for beside in found
    ]
    return json.dumps(objects, default=vars, allow_nan=False, indent=1)


def _cells(beside: SideBySide, style: Style) -> Table:
    reasons = dict.fromkeys(reason for cell in beside.cells for reason in cell.not_comparable)
    marks = {
        reason: Mark(letter, "not comparable", f"Not comparable. {reason}")
        for letter, reason in zip(ascii_lowercase, reasons, strict=False)
    }

    def ours(cell: PairedCell) -> TableCell:
        return TableCell(
            _text(cell.ours, style), marks=tuple(marks[reason] for reason in cell.not_comparable)
        )

    body = []
    for dataset, group in groupby(beside.cells, lambda cell: cell.dataset):
        row = list(group)
        body.append(cells(dataset, "printed", *(_text(cell.printed, style) for cell in row)))
        body.append([*cells("", "ours"), *map(ours, row)])
        if not beside.table.other_units:
            body.append(cells("", "difference", *(_signed(cell.difference) for cell in row)))
    header = cells("Group" if beside.table.by_group else "Dataset", "", *(m.model for m in beside.models))
    title = f"{beside.run} beside {beside.table.title}: {style.heading}"
    return Table("beside", title, header, body, notes=beside.notes, labels=2)


def _summary(beside: SideBySide) -> Table:
    body = [
        [
            TableCell(model.model if model.our_name in model.model else f"{model.model} ({model.our_name})"),
            *cells(_signed(model.mean_difference), _signed(model.comparable_mean_difference)),
            count(model.comparable_cells),
            *cells(_text(model.printed_rank, RANK), _text(model.our_rank, RANK)),
        ]
        for model in beside.models
    ]
    header = cells(
        "Model", "Mean difference", "Comparable only", "Comparable cells", "Printed rank", "Our rank"
    )
    notes = [
        "A difference is ours less the printed. The splits are not the paper's, so even comparable cells "
        "differ by chance.",
        f"Both mean ranks are among these models, over the {counted(len(beside.ranked_datasets), 'row')} "
        "that the run has in full, comparable or not. A cell that the paper could not compute ranks last.",
    ]
    return Table("summary", "Mean differences and both rankings", header, body, notes=notes)


def _text(value: float | None, style: Style) -> str:
    return "-" if value is None else style.text(value)


def _signed(value: float | None) -> str:
    return "-" if value is None else f"{value:+z.2f}"
