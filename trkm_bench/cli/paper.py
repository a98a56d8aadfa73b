"""`trkm-bench paper`: replay the papers' printed cells, audit a table, or set a run beside one."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Group, RenderableType

from trkm_bench.cli.stats import Direction, Drop, Encoding, Keep, MissingLast, Rows, WhichTable, names
from trkm_bench.console import err, note, out
from trkm_bench.errors import InputError
from trkm_bench.progress import download_bar

app = typer.Typer(help="Replay, audit and compare with the published tables.", no_args_is_help=True)

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.command()
def replay(
    datasets: Annotated[
        str, typer.Option(metavar="A,B", help="Replay only these datasets.", show_default=False)
    ] = "",
    offline: Annotated[bool, typer.Option("--offline", help="Download nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Rerun the TRKM paper's cells with its hyperparameters, under the authors' released procedure."""
    from trkm_bench.data.fetch.download import Network
    from trkm_bench.papers.replay.rerun import replay as replay_cells
    from trkm_bench.papers.replay.view import show_replay

    with download_bar() as progress:
        result = replay_cells(Network(offline, progress), names(datasets), _announce)
    if as_json:
        typer.echo(json.dumps(result, default=vars, allow_nan=False, indent=1))
    else:
        _show(show_replay(result))
    if result.unavailable:
        for reason in dict.fromkeys(result.unavailable.values()):
            note(reason)
        raise typer.Exit(1)


@app.command()
def audit(
    table: Annotated[
        str | None,
        typer.Argument(
            help="A table of scores as for `stats` (- for stdin), or a printed table such as trkm_table2.",
            show_default="both papers",
        ),
    ] = None,
    claim: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A>B",
            help="Check that A is significantly better than B; A alone means than all. Repeatable.",
        ),
    ] = None,
    test_size: Annotated[
        float | None,
        typer.Option(
            help="The share of rows tested, for a table with no column 'n_test'.", show_default="0.3"
        ),
    ] = None,
    repeats: Annotated[
        int | None,
        typer.Option(min=1, max=10**6, help="The splits that each accuracy is a mean of.", show_default="1"),
    ] = None,
    alpha: Annotated[float | None, typer.Option(help="The significance level.", show_default="0.05")] = None,
    metric: Annotated[str | None, typer.Option(metavar="NAME", help="What to rank by.")] = None,
    higher_is_better: Direction = None,
    rows: Rows = None,
    which: WhichTable = None,
    drop: Drop = "",
    keep: Keep = "",
    missing_last: MissingLast = False,
    encoding: Encoding = "utf-8",
    as_json: AsJson = False,
) -> None:
    """Recompute a table's statistics, and flag impossible or wrongly bold cells, repeats and false claims."""
    from trkm_bench.papers.audit.cell_checks import Testing
    from trkm_bench.papers.audit.tables import audit_file, audit_printed
    from trkm_bench.papers.audit.view import audits_json, show_audit
    from trkm_bench.papers.published import TABLES, find_table
    from trkm_bench.stats.reading.reader import ScoreOptions

    if table is not None and Path(table).is_dir() and table not in [printed.key for printed in TABLES]:
        raise InputError(f"{table} is a folder. Give a table of scores, such as a run's results.csv.")
    if table is not None and (
        table == "-" or Path(table).is_file() or not table.replace("-", "_").isidentifier()
    ):
        if test_size is not None and not 0 < test_size <= 1:
            raise InputError(f"--test-size is a share from above 0 to 1, such as 0.3, not {test_size:g}.")
        testing = Testing(test_size or Testing.share, repeats)
        level = 0.05 if alpha is None else alpha
        options = ScoreOptions(metric, higher_is_better, encoding, rows, which, names(drop), names(keep))
        audits = audit_file(Path(table), options, testing, claim or [], level, missing_last)
    else:
        tables = TABLES if table is None else (find_table(table),)
        stated = (test_size, repeats, alpha, metric, higher_is_better, rows, which)
        if claim or drop or keep or missing_last or any(option is not None for option in stated):
            raise InputError(
                "A printed table is audited on its paper's own terms. The options are for a file."
            )
        audits = [audit_printed(printed) for printed in tables]
    if as_json:
        typer.echo(audits_json(audits))
    else:
        _show(part for result in audits for part in show_audit(result))


@app.command()
def compare(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run, or a folder of runs.")],
    table: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A printed table, such as trkm_table2, or delgado2014 for the suite uci90.",
            show_default="the one that shares most cells",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Set a run beside the printed table that it reruns, and mark what is not comparable."""
    from trkm_bench.papers.compare import delgado
    from trkm_bench.papers.compare.side_by_side import SideBySide, side_by_side
    from trkm_bench.papers.compare.view import show_side_by_side, side_by_side_json
    from trkm_bench.papers.published import find_table
    from trkm_bench.report import Study
    from trkm_bench.report.sources import run_folders
    from trkm_bench.store import open_run

    only_delgado = table is not None and table.casefold() == delgado.KEY
    only = find_table(table) if table and not only_delgado else None
    if not (folders := run_folders(folder)):
        raise InputError(f"{folder} is a file. Give a run's folder; `paper audit` takes a table of scores.")
    found: list[SideBySide | delgado.AmongPublished] = []
    unmatched = []
    for path in folders:
        name = path.relative_to(folder).as_posix() if folder in path.parents else None
        study = Study(open_run(path), name=name)
        for section in study.sections:
            beside = [] if only_delgado else side_by_side(section, only)
            among = None if only else delgado.among_published(section)
            found += [*beside, among] if among else beside
            if not (beside or among):
                unmatched.append(section.titled(name or study.run.description.name))
    if not found:
        wanted = only.title if only else table or "a printed table"
        raise InputError(
            f"{folder} shares no cell with {wanted}. That takes one of the table's datasets, under its "
            "catalogue name, at its noise level and with every row labelled. The TRKM and WMRTBSVM papers' "
            "tables also need one of their models."
        )
    for name in unmatched:
        note(f"No printed table matches {name}.")
    if as_json:
        typer.echo(side_by_side_json(found))
    else:
        _show(part for beside in found for part in show_side_by_side(beside))


def _announce(dataset: str) -> None:
    if err.is_terminal:
        note(f"Replaying {dataset}")


def _show(parts: Iterable[RenderableType]) -> None:
    out.print(Group(*parts), soft_wrap=not out.is_terminal)
