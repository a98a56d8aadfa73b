"""How right "time remaining" is, when the reference runs' stored times are replayed through the schedule.

Nothing is fitted. The replay has one worker. Its last twentieth is left out, since a few seconds are a
large factor there. The peer is what most progress bars do: the mean time per cell, times the cells left.
"""

import sys
from contextlib import redirect_stderr
from dataclasses import replace
from io import StringIO
from pathlib import Path

import numpy as np

from trkm_bench import api, open_run
from trkm_bench.experiment.compute.cell import Cell
from trkm_bench.experiment.workers.schedule import Schedule
from trkm_bench.experiment.workers.tasks import Machine, Outcome, Task
from trkm_bench.store import CellId, CellRecord

REFERENCES = Path(__file__).parents[1] / "results" / "reference"
CONFIGS = ("classification", "regression", "large", "ndc", "robustness", "semi_supervised")
# A run stores only whole cells' times. These two were measured: the time around a small cell's search,
# and how Pin-GTSVM's search on vehicle1 is shared among its 11 sigmas.
OVERHEAD_SECONDS = 0.025
BY_SIGMA = [0.5, 0.5, 0.5, 0.5, 0.7, 1.3, 1.6, 1.8, 1.7, 1.1, 0.9]


class Replay:
    """A pool that answers at once with the stored time, and notes the forecasts as each task starts."""

    def __init__(self, cells: list[Cell], stored: dict[CellId, CellRecord]) -> None:
        self._stored, self._cells, self._done, self._elapsed = stored, len(cells), 0, 0.0
        self._readings: list[tuple[float, float, float, float]] = []
        self._schedule = Schedule(cells, self, None)

    def machines(self) -> list[Machine]:
        return [Machine("replay", 1, sys.maxsize)]

    def execute(self, machine: Machine, task: Task) -> Outcome:
        record, finishes = self._stored[task.cell.id], task.scored is not None
        shares = np.interp(np.linspace(0, 10, task.cell.n_parts), range(11), BY_SIGMA)
        seconds = (record.search_seconds or 0) * shares[task.parts].sum() / shares.sum()
        if finishes:
            seconds += (record.fit_seconds or 0) + OVERHEAD_SECONDS
        if self._done and (ours := self._schedule.seconds_left()):
            by_cells = self._elapsed / self._done * (self._cells - self._done)
            self._readings.append((self._elapsed, seconds, ours, by_cells))
        self._elapsed += seconds
        self._done += finishes
        return Outcome(record, seconds=seconds)

    def close(self) -> None:
        pass

    def errors(self) -> tuple[float, float, float]:
        """As factors: our typical error, how far too high we are after the first 2%, and the peer's error."""
        list(self._schedule.run(lambda: False))
        readings = np.array([reading for reading in self._readings if reading[0] < 0.95 * self._elapsed])
        elapsed, shown_for = readings[:, 0], readings[:, 1]
        logs = np.log(readings[:, 2:].T / (self._elapsed - elapsed))
        ours, peer = np.exp(np.average(abs(logs), axis=1, weights=shown_for))
        return ours, np.exp(logs[0, elapsed > 0.02 * self._elapsed].max()), peer


def miscalibrated(cells: list[Cell]) -> list[Cell]:
    """As if every second model had become three times as fast as its cost says."""
    faster = list(dict.fromkeys(cell.id.model for cell in cells))[::2]
    return [replace(cell, seconds=3 * cell.seconds) if cell.id.model in faster else cell for cell in cells]


def main(*configs: str) -> None:
    print("\n### Time remaining, as a factor off the truth\n")
    print("| config | typical | highest | typical, with wrong costs | by cells done |\n|---|--:|--:|--:|--:|")
    for name in configs or CONFIGS:
        stored = {r.id: r for r in open_run(REFERENCES / name).results if r.status == "ok"}
        with redirect_stderr(StringIO()):
            _, _, plan = api.plan(api.Request(name, REFERENCES / name))
        cells = [cell for cell in plan.cells if cell.id in stored]
        typical, highest, peer = Replay(cells, stored).errors()
        wrong, _, _ = Replay(miscalibrated(cells), stored).errors()
        print(f"| {name} | {typical:.2f}x | {highest:.2f}x | {wrong:.2f}x | {peer:.2f}x |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
