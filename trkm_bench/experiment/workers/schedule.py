"""Which task runs when, and where: cheap cells first, large ones in pieces, within each machine's memory."""

from __future__ import annotations

import textwrap
from collections import defaultdict, deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any

from trkm_bench.experiment.workers.tasks import Machine, Outcome, Task, WorkerPool
from trkm_bench.store import CellRecord

if TYPE_CHECKING:
    from trkm_bench.experiment.plan.cells import Cell

# A task takes a small share of the work that is left, so tasks shrink and all cores end together.
_TASKS_PER_SLOT = 3
# Tasks estimated at no more than this keep the progress moving, and limit the harm of a wrong estimate.
_LONGEST_TASK_SECONDS = 30.0
# Each task prepares its cell's data and distances afresh, so a shorter one would do little else.
_SHORTEST_TASK_SECONDS_PER_BYTE = 1e-9
_CELL_OVERHEAD_SECONDS = 0.01
# A grid's first parts, with the smallest sigmas, are quick: the first half takes about 0.5^1.5 of the time.
_PARTS_EXPONENT = 1.5
_MOST_TASKS_AT_ONCE = 4096
_POLL_SECONDS = 0.1


@dataclass
class _Started:
    """A cell, and how far its computation has come."""

    cell: Cell
    unsent: int  # This many of its parts, counted from the first, are in no task yet.
    scored: dict[range, Any] = field(default_factory=dict)
    seconds: float = 0.0
    peak_bytes: int = 0
    settled: bool = False  # It has failed or been skipped, so its other tasks no longer matter.

    def cost(self, parts: range) -> float:
        start, stop = ((end / self.cell.n_parts) ** _PARTS_EXPONENT for end in (parts.start, parts.stop))
        return _cost(self.cell) * (stop - start)


@dataclass(frozen=True)
class _Job:
    started: _Started
    parts: range
    finishes: bool
    alone: bool = False  # A second try has a machine to itself.


def _cost(cell: Cell) -> float:
    return cell.seconds + _CELL_OVERHEAD_SECONDS


class Schedule:
    def __init__(self, cells: list[Cell], pool: WorkerPool, timeout: float | None) -> None:
        self._pool, self._timeout = pool, timeout
        self._waiting = deque(_Started(cell, cell.n_parts) for cell in sorted(cells, key=_cost))
        self._urgent: deque[_Job] = deque()  # Second tries go first, as do cells that only need finishing.
        self._running: dict[Future[Outcome], tuple[_Job, Machine]] = {}
        self._ended: SimpleQueue[Future[Outcome]] = SimpleQueue()
        self._slots = 1
        # Seconds by model: the estimate for the work left, that for the work done, and what it really took.
        self._left: dict[str, float] = defaultdict(float)
        self._expected: dict[str, float] = defaultdict(float)
        self._taken: dict[str, float] = defaultdict(float)
        for cell in cells:
            self._left[cell.id.model] += _cost(cell)

    def run(self, stopped: Callable[[], bool]) -> Generator[CellRecord | None, None, None]:
        """Yield each cell's record as it ends, and None several times a second in between."""
        threads = ThreadPoolExecutor(_MOST_TASKS_AT_ONCE)
        try:
            self._dispatch(threads)
            while (self._waiting or self._urgent or self._running) and not stopped():
                record = None
                with suppress(Empty):
                    record = self._receive(self._ended.get(timeout=_POLL_SECONDS))
                self._dispatch(threads)  # No worker should wait while the record is saved.
                yield record
        finally:
            threads.shutdown(wait=False)  # Closing the pool ends any task that is still running.

    def seconds_left(self) -> float | None:
        """The time left, corrected by how right each model's estimates have been. None until a task ends."""
        if not self._expected:
            return None
        overall = sum(self._taken.values()) / sum(self._expected.values())
        pace = {model: self._taken[model] / expected for model, expected in self._expected.items()}
        return (
            max(0, sum(left * pace.get(model, overall) for model, left in self._left.items())) / self._slots
        )

    def _dispatch(self, threads: ThreadPoolExecutor) -> None:
        machines = self._pool.machines()
        self._slots = max(1, sum(machine.slots for machine in machines))
        while (job := self._next_job()) and (machine := self._room_for(job, machines)):
            started = job.started
            if self._urgent:
                self._urgent.popleft()
            else:
                started.unsent = job.parts.start
                if not started.unsent:
                    self._waiting.popleft()
            scored = [started.scored[parts] for parts in sorted(started.scored, key=min)]
            timeout = None if self._timeout is None else self._timeout - started.seconds
            task = Task(started.cell, job.parts, scored if job.finishes else None, timeout)
            future = threads.submit(self._pool.execute, machine, task)
            self._running[future] = job, machine
            future.add_done_callback(self._ended.put)

    def _next_job(self) -> _Job | None:
        while self._urgent and self._urgent[0].started.settled:
            self._urgent.popleft()
        if self._urgent:
            return self._urgent[0]
        if not self._waiting:
            return None
        started = self._waiting[0]
        seconds = _LONGEST_TASK_SECONDS
        if self._slots > 1:
            seconds = min(seconds, sum(self._left.values()) / (_TASKS_PER_SLOT * self._slots))
        seconds = max(seconds, _SHORTEST_TASK_SECONDS_PER_BYTE * started.cell.bytes)
        # Parts differ in cost, so round down. The last go first, and the quick ones fill the gaps.
        count = max(1, int(seconds * started.cell.n_parts / _cost(started.cell)))
        parts = range(max(0, started.unsent - count), started.unsent)
        return _Job(started, parts, finishes=len(parts) == started.cell.n_parts)

    def _room_for(self, job: _Job, machines: list[Machine]) -> Machine | None:
        """The least busy machine that can take the job. One too large for any gets the largest to itself."""
        jobs: dict[str, list[_Job]] = {machine.name: [] for machine in machines}
        for running, machine in self._running.values():
            jobs.get(machine.name, []).append(running)
        needed = min(job.started.cell.bytes, max((machine.memory for machine in machines), default=0))

        def has_room(machine: Machine) -> bool:
            others = jobs[machine.name]
            if others and (job.alone or len(others) >= machine.slots or others[0].alone):
                return False
            return needed + sum(other.started.cell.bytes for other in others) <= machine.memory

        return min(filter(has_room, machines), key=lambda m: len(jobs[m.name]) / m.slots, default=None)

    def _receive(self, future: Future[Outcome]) -> CellRecord | None:
        job, _ = self._running.pop(future)
        started, outcome = job.started, future.result()
        if started.settled:
            return None
        if outcome.trouble == "machine lost":
            self._urgent.append(job)
            return None
        if outcome.trouble in ("killed", "out of memory", "too large") and not job.alone:
            self._urgent.append(replace(job, alone=True))  # Another task may have taken the memory.
            return None
        if outcome.trouble:
            return self._give_up(started, outcome)
        model = started.cell.id.model
        self._left[model] -= started.cost(job.parts)
        self._expected[model] += started.cost(job.parts)
        self._taken[model] += outcome.seconds
        started.seconds += outcome.seconds
        started.peak_bytes = max(started.peak_bytes, outcome.peak_bytes)
        if job.finishes:
            return replace(outcome.value, peak_bytes=started.peak_bytes)
        started.scored[job.parts] = outcome.value
        if sum(map(len, started.scored)) == started.cell.n_parts:
            self._urgent.append(_Job(started, range(0), finishes=True))
        return None

    def _give_up(self, started: _Started, outcome: Outcome) -> CellRecord:
        cell = started.cell
        started.settled = True
        self._left[cell.id.model] -= _cost(cell) - sum(map(started.cost, started.scored))
        if self._waiting and self._waiting[0] is started:
            self._waiting.popleft()
        reason = textwrap.shorten(outcome.reason, 1000, placeholder=" ...")
        if outcome.trouble == "timeout":
            reason = f"It timed out: protocol.cell_timeout allows {self._timeout:g} s."
        if outcome.trouble == "too large":
            return CellRecord(cell.id, cell.key, "skipped", reason)
        return CellRecord(cell.id, cell.key, "failed", reason, traceback=outcome.traceback)
