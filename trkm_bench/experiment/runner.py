"""Carrying out a plan in a folder: reuse what is finished, compute the rest, and save each cell at once."""

import time
from collections.abc import Callable, Iterable
from contextlib import closing
from itertools import takewhile
from pathlib import Path
from typing import Any

from trkm_bench.experiment.outside.predictions import score_predictions
from trkm_bench.experiment.stock import Stock
from trkm_bench.experiment.workers.schedule import Schedule
from trkm_bench.experiment.workers.tasks import WorkerPool
from trkm_bench.store import CellId, CellRecord, Run
from trkm_bench.store.description import read_description
from trkm_bench.store.folder import (
    begin_run,
    remove_all_cells,
    remove_cells,
    save_cell,
    set_damaged_aside,
)
from trkm_bench.store.outputs import withdraw
from trkm_bench.store.results import write_results

# results.csv is rewritten at most every 5 seconds, and less often if that would take over 2% of the time.
_REWRITE_SECONDS, _REWRITE_SHARE = 5, 0.02


class Runner:
    """One run of a plan. The caller holds the folder's lock."""

    def __init__(self, folder: Path, stock: Stock) -> None:
        self._folder, self._stock, self._description = folder, stock, stock.description
        self._outcomes, self._rows = dict(stock.outcomes), dict(stock.rows)
        self.pending = stock.pending

    def begin(self, announce: Callable[[str], None]) -> None:
        """Makes the folder describe this run, with the rows that are known so far."""
        folder, stock = self._folder, self._stock
        for path in set_damaged_aside(folder, results_too=stock.earlier is None):
            announce(f"A file could not be read, and was kept as {path}.")
        if self.pending:
            withdraw(folder)
        if stock.discarded is None:
            remove_all_cells(folder)
        else:
            remove_cells(folder, stock.discarded)
        begin_run(folder, self._description, self._in_order(self._rows.values()), stock.earlier or [])
        if stock.superseded:
            announce(
                f"Earlier results that leave the tables: {stock.superseded:,}. The config, data, code "
                "or libraries have changed since. Their files stay in cells/."
            )
        done = sum(record.status == "ok" for record in self._outcomes.values())
        stored = sum(bool(record.stored) for record in self._rows.values())
        copied = f"{stored:,} stored, " if stored else ""
        announce(f"Cells: {copied}{done:,} already done, {len(self.pending):,} to run.")

    @property
    def records(self) -> list[CellRecord]:
        """The plan's own cells that have an outcome so far."""
        return self._in_order(self._outcomes.values())

    def saved(self) -> Run:
        """What `open_run` would give. Reading a large results.csv back would delay the answer to Ctrl-C."""
        return Run(self._folder, read_description(self._folder), self._in_order(self._rows.values()))

    def compute(
        self,
        pool: WorkerPool,
        timeout: float | None,
        stopped: Callable[[], bool],
        show: Callable[[int, float | None], None],
    ) -> None:
        """Compute the pending cells until `stopped`. `show` gets the number done and the seconds left."""
        # A cell that is too large for this machine may still fit on one of a cluster's.
        memory = max((machine.memory for machine in pool.machines()), default=0)
        for_workers = []
        for cell in takewhile(lambda _: not stopped(), self.pending):
            if folder := cell.model.predictions:  # A cluster's workers could not see these files.
                self._keep(save_cell(self._folder, score_predictions(cell, folder)))
            elif cell.refusal and cell.bytes > memory:
                self._keep(CellRecord(cell.id, cell.key, "skipped", cell.refusal))
            else:
                for_workers.append(cell)
        schedule = Schedule(for_workers, pool, timeout)
        done, due = len(self._outcomes) - len(self._stock.outcomes), time.monotonic() + _REWRITE_SECONDS
        try:
            with closing(pool), closing(schedule.run(stopped)) as records:
                for record in records:
                    if record:
                        self._keep(save_cell(self._folder, record))
                        done += 1
                    if record and (now := time.monotonic()) > due:
                        self._write_results()
                        due = now + max(_REWRITE_SECONDS, (time.monotonic() - now) / _REWRITE_SHARE)
                    show(done, schedule.seconds_left())
        finally:
            self._write_results()

    def _write_results(self) -> None:
        write_results(self._folder, self._in_order(self._rows.values()), list(self._description.metrics))

    def _in_order(self, records: Iterable[CellRecord]) -> list[CellRecord]:
        datasets = {name: i for i, name in enumerate(self._description.datasets)}
        models = {name: i for i, name in enumerate(self._description.models)}

        def place(cell: CellId) -> tuple[Any, ...]:
            return datasets.get(cell.dataset, len(datasets)), cell.dataset, models[cell.model], cell

        return sorted(records, key=lambda record: place(record.id))

    def _keep(self, record: CellRecord) -> None:
        self._outcomes[record.id] = record
        before = self._rows.get(record.id)
        if record.status == "ok" or not before or before.status != "ok":  # no failure displaces a result
            self._rows[record.id] = record
