"""The list of cells that `run --dry-run` prints."""

from pathlib import Path

from trkm_bench.console import printable, say
from trkm_bench.experiment.plan.cells import Plan
from trkm_bench.experiment.reuse import finished_cells
from trkm_bench.experiment.workers.local import WORKER_BYTES
from trkm_bench.memory import format_bytes


def list_cells(plan: Plan, folder: Path, fresh: bool) -> None:
    rows = [["dataset", "model", "noise", "labelled", "repeat", "fold", "memory", "state"]]
    done = set() if fresh else {record.id for record in finished_cells(folder, plan.cells)}
    for cell in plan.cells:
        state = "to run"
        if cell.id in done:
            state = "done"
        elif cell.refusal:
            state = f"skipped: {cell.refusal}"
        place = [cell.id.dataset, cell.id.model, f"{cell.id.noise:g}", f"{cell.id.labelled:g}"]
        place += [str(cell.id.repeat), str(cell.id.fold)]
        rows.append([*map(printable, place), format_bytes(max(cell.bytes, 1e6)), state])
    # Padded by hand: a Rich table takes seconds to lay out thousands of rows.
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    say("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))
    pending = sum(row[-1] == "to run" for row in rows)
    say(f"{pending:,} of {len(plan.cells):,} cells to run, into {folder}. Nothing was written.")
    if plan.stored:
        say(f"{len(plan.stored):,} more are copied from the stored results of {plan.stored[0].stored}.")
    say(f"Memory is an estimate, on top of about {format_bytes(WORKER_BYTES)} for each worker.")
