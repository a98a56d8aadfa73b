"""The schedule, on a pool that only takes note of what it is given."""

import threading
import time
from types import SimpleNamespace

import pytest

from trkm_bench.experiment.workers.schedule import Schedule
from trkm_bench.experiment.workers.tasks import Machine, Outcome
from trkm_bench.store import CellId, CellRecord


def cell(name, seconds=1.0, size=1, n_parts=20):
    return SimpleNamespace(id=CellId(name, "m"), key=name, seconds=seconds, bytes=size, n_parts=n_parts)


class NotingPool:
    def __init__(self, *machines, troubles=None):
        self._machines = list(machines) or [Machine("one", 2, 100)]
        self._troubles = troubles or {}
        self._lock = threading.Lock()
        self._running = []
        self.tasks, self.moments = [], []

    def machines(self):
        return self._machines

    def execute(self, machine, task):
        entry = (machine.name, task.cell.key)
        with self._lock:
            self.tasks.append(task)
            self._running.append(entry)
            self.moments.append(list(self._running))
        time.sleep(0.01)
        with self._lock:
            self._running.remove(entry)
            if troubles := self._troubles.get(task.cell.key):
                return Outcome(trouble=troubles.pop(0), reason="why")
        value = list(task.parts)
        if task.scored is not None:
            parts = [part for batch in task.scored for part in batch] + value
            value = CellRecord(task.cell.id, params={"parts": parts})
        return Outcome(value, seconds=2.0, peak_bytes=1000 - task.parts.start)

    def close(self):
        pass


def run(cells, pool, timeout=None):
    return {r.id.dataset: r for r in Schedule(cells, pool, timeout).run(lambda: False) if r}


def test_cheap_cells_come_first_and_take_one_task_each():
    pool = NotingPool(Machine("one", 1, 100))
    run([cell("c", 3), cell("a", 1), cell("b", 2)], pool)
    assert [task.cell.key for task in pool.tasks] == ["a", "b", "c"]


def test_a_large_cell_is_shared_out_and_put_together_in_order():
    pool = NotingPool()
    records = run([cell("large", 20), cell("small", 0.1)], pool)
    assert [len(task.parts) for task in pool.tasks if task.cell.key == "small"] == [20]
    assert [("one", "large")] * 2 in pool.moments
    assert max(map(len, pool.moments)) == 2
    assert records["large"].params["parts"] == list(range(20))
    assert records["large"].peak_bytes == 1000


def test_a_lone_cell_goes_out_part_by_part_so_that_workers_end_together():
    pool = NotingPool()
    run([cell("large", 6, n_parts=11)], pool)
    assert [len(task.parts) for task in pool.tasks] == [1] * 11 + [0]


def test_a_cell_with_much_data_and_little_to_compute_is_prepared_in_one_task():
    pool = NotingPool(Machine("one", 2, 10**9))
    run([cell("wide", 0.03, size=150_000_000)], pool)
    assert len(pool.tasks) == 1


def test_tasks_together_stay_within_a_machines_memory():
    pool = NotingPool(Machine("small", 4, 50), Machine("big", 4, 100))
    sizes = {"a": 20, "b": 20, "c": 40, "d": 60, "e": 60, "beyond": 500}
    assert len(run([cell(name, size=size, n_parts=2) for name, size in sizes.items()], pool)) == 6
    for moment in pool.moments:
        for machine in pool.machines():
            held = [sizes[name] for place, name in moment if place == machine.name]
            assert sum(held) <= machine.memory or (machine.name, held) == ("big", [500])


@pytest.mark.parametrize(
    ("troubles", "status", "tries"),
    [
        (["error"], "failed", 1),
        (["killed"], "ok", 2),
        (["killed", "killed"], "failed", 2),
        (["out of memory", "out of memory"], "failed", 2),
        (["too large", "too large"], "skipped", 2),
        (["machine lost"] * 3, "ok", 4),
    ],
)
def test_trouble_that_may_not_be_a_cells_fault_earns_another_try(troubles, status, tries):
    pool = NotingPool(troubles={"a": troubles})
    records = run([cell(name, n_parts=1) for name in "abcd"], pool)
    assert [records[name].status for name in "abcd"] == [status, "ok", "ok", "ok"]
    assert sum(task.cell.key == "a" for task in pool.tasks) == tries


def test_a_second_try_has_the_machine_to_itself():
    pool = NotingPool(troubles={"a": ["out of memory"]})
    run([cell(name, n_parts=1) for name in "abcdef"], pool)
    second = [i for i, task in enumerate(pool.tasks) if task.cell.key == "a"][1]
    assert [moment for moment in pool.moments[second:] if ("one", "a") in moment] == [[("one", "a")]]


def test_a_failed_part_ends_its_cell():
    pool = NotingPool(troubles={"a": ["error"] * 20})
    assert run([cell("a", 100)], pool)["a"].status == "failed"
    assert len(pool.tasks) == 2


def test_a_cells_tasks_share_its_timeout():
    pool = NotingPool(Machine("one", 1, 100))
    run([cell("a", 300, n_parts=3)], pool, timeout=10)
    assert [task.timeout for task in pool.tasks] == [10, 8, 6, 4]


def test_the_time_left_follows_the_measured_pace():
    schedule = Schedule([cell(name, 0.5) for name in "abcd"], NotingPool(Machine("one", 1, 100)), None)
    assert schedule.seconds_left() is None
    left = [schedule.seconds_left() for record in schedule.run(lambda: False) if record]
    assert left == pytest.approx([6, 4, 2, 0])


def test_a_cells_first_parts_are_expected_to_be_its_quickest():
    schedule = Schedule([cell("a", 60, n_parts=2)], NotingPool(Machine("one", 1, 100)), None)
    left = next(filter(None, (schedule.seconds_left() for _ in schedule.run(lambda: False))))
    assert 0.5 < left < 1.5  # The last half took 2 s.
