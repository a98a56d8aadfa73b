"""Taking stock of a folder before a run: what is finished, what stays in the tables, and what is left to do.

This only reads, and every refusal happens here, so that a refused run leaves the folder as it was.
"""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from trkm_bench.config.schema import Config
from trkm_bench.errors import InputError
from trkm_bench.experiment.compute.cell import Cell
from trkm_bench.experiment.plan.cells import Plan
from trkm_bench.experiment.plan.provenance import hardware, versions
from trkm_bench.experiment.reuse import finished_cells, rest_of_run
from trkm_bench.store import CellId, CellRecord, RunDescription
from trkm_bench.store.cell_file import read_cell, saved_keys
from trkm_bench.store.folder import check_room_for_groups, earlier_description, earlier_results
from trkm_bench.store.results import GROUPS_FILE, RESULTS_FILE, annotated_cells


@dataclass(frozen=True)
class Stock:
    description: RunDescription
    pending: list[Cell]
    outcomes: dict[CellId, CellRecord]  # the plan's cells that need no computing
    rows: dict[CellId, CellRecord]  # the rows that results.csv starts with
    earlier: list[CellRecord] | None  # the rows that it holds now; None if it cannot be read
    superseded: int  # how many finished rows leave the tables
    discarded: list[str] | None  # the keys of the cells to delete; None for all files of cells and failures


def take_stock(config: Config, plan: Plan, folder: Path, narrowed: bool, fresh: bool) -> Stock:
    """`narrowed` says that the plan is only a part of the config, so the other rows are to stay."""
    if config.protocol.bias_correction or any(cell.dataset.groups is not None for cell in plan.cells):
        check_room_for_groups(folder)
    keys = saved_keys(folder)
    readable = earlier_results(folder, replaceable=not narrowed and (fresh or bool(keys)))
    earlier = readable or []

    finished = [] if fresh else finished_cells(folder, plan.cells)
    outcomes = {record.id: record for record in (*plan.unavailable, *finished)}
    pending = [cell for cell in plan.cells if cell.id not in outcomes]
    own = {cell.id for cell in pending} | outcomes.keys() | {row.id for row in plan.stored}
    others = [row for row in earlier if row.id not in own]
    description, kept = plan.description, list[CellRecord]()
    if narrowed and others:
        description, kept = rest_of_run(config, description, folder, earlier_description(folder), others)
    # A row whose cell's file is gone stays until it has been computed again.
    waiting = set() if fresh else {(cell.id, cell.key) for cell in pending}
    kept += [row for row in earlier if row.status == "ok" and (row.id, row.key) in waiting]
    # A user's note must survive too, so its cell gets a placeholder row until it has been computed.
    noted = annotated_cells(folder / RESULTS_FILE) if earlier else set()
    rows = {cell: CellRecord(cell, "", "skipped", "It has yet to be computed.") for cell in noted & own}
    rows |= {record.id: record for record in (*kept, *plan.stored)} | outcomes

    description = replace(
        description, versions=versions(), hardware=hardware(), config_folder=_way_to_files(config, folder)
    )
    if fresh and not narrowed:
        return Stock(description, pending, outcomes, rows, readable, superseded=0, discarded=None)
    superseded = _count_leaving(folder, others if fresh else earlier, rows, noted, narrowed)
    discarded = [key for cell in plan.cells for key in keys.get(cell.key, ())] if fresh else []
    return Stock(description, pending, outcomes, rows, readable, superseded, discarded)


def _way_to_files(config: Config, folder: Path) -> str:
    """From the run's folder to the config's, so that the two can move together. Empty if it names no file."""
    if not any(spec.path or spec.splits for spec in config.datasets) and not any(
        spec.is_plugin for spec in config.models
    ):
        return ""
    home, folder = config.folder.resolve(), folder.resolve()
    # On Windows no relative path leads to another drive.
    return Path(os.path.relpath(home, folder) if home.anchor == folder.anchor else home).as_posix()


def _count_leaving(
    folder: Path,
    earlier: list[CellRecord],
    rows: dict[CellId, CellRecord],
    noted: set[CellId],
    narrowed: bool,
) -> int:
    """How many finished rows leave the tables. Refuses if the only copy of anything would go with them."""
    current = {record.key for record in rows.values() if record.status == "ok"}
    leaving = [row for row in earlier if row.status == "ok" and not row.stored and row.key not in current]
    annotated = noted - rows.keys()
    if earlier:
        annotated |= annotated_cells(folder / GROUPS_FILE) - {cell for cell in rows if rows[cell].groups}
    lost = [row.id for row in leaving if not read_cell(folder, row.key)]
    if lost or annotated:
        how = "run the whole config with" if narrowed else "pass"
        what = "results that this run would not give again" if lost else "notes on rows that this run lacks"
        raise InputError(
            f"{folder} holds {what}, and whose only copy is in its CSV files: "
            f"{len(lost or annotated):,}, such as {min(lost or annotated)}. Nothing was changed. Choose "
            f"another folder with --out, or {how} --fresh to replace them."
        )
    return len(leaving)
