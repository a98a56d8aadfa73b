"""The other commands and the Python interface, as whole processes, on a small study and on a large one.

Processor time includes the workers', and is given because it hardly depends on what else is running.
"""

import csv
import json
import os
import tempfile
from contextlib import redirect_stderr
from dataclasses import replace
from io import StringIO
from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks.commands import python
from trkm_bench import api, open_run
from trkm_bench.store.folder import begin_run

REFERENCE = Path(__file__).parents[1] / "results" / "reference" / "classification"
MODELS = ["SVM", "TSVM", "Pin-GTSVM", "GBTSVM", "RKM", "TRKM", "RVFL"]
STUDIES = {
    "small": {"datasets": ["haberman", "spectf"], "protocol": {"outer_folds": 4}},
    "large": {"datasets": [{"suite": "uci90"}]},
}


def measure(case: str, *arguments: object) -> None:
    before = os.times()
    python(*arguments)
    _, _, user, system, elapsed = np.subtract(os.times(), before)
    print(f"| {case} | {elapsed:.2f} s | {user + system:.2f} s |", flush=True)


def command(case: str, *arguments: object) -> None:
    measure(case, "-m", "trkm_bench.cli", *arguments)


def write_config(path: Path, **settings: object) -> Path:
    path.write_text(json.dumps({"task": "classification", **settings}))
    return path


def make_up_run(config: Path, folder: Path) -> None:
    """The config's cells, filled in with rows of the reference run. They have no grids to draw."""
    with redirect_stderr(StringIO()):
        _, _, plan = api.plan(api.Request(config, folder))
    rows = zip(plan.cells, cycle(open_run(REFERENCE).results))
    begin_run(folder, plan.description, [replace(row, id=cell.id, key=cell.key) for cell, row in rows], [])


def answer_splits(folder: Path) -> None:
    with (folder / "index.csv").open(encoding="utf-8-sig") as index:
        for split in csv.DictReader(index):
            (folder / f"{split['name']}.txt").write_text("1\n" * int(split["n_test"]))


def study(size: str, folder: Path) -> None:
    config = write_config(folder / f"{size}.yaml", **STUDIES[size], models=MODELS)
    run, splits = folder / size, folder / f"{size}-splits"
    command(f"run --dry-run, {size}", "run", config, "--dry-run", "--out", run)
    make_up_run(config, run)
    measure(f"open_run, {size}", "-c", f"import trkm_bench; trkm_bench.open_run({str(run)!r}).to_frame()")
    command(f"stats, {size}", "stats", run)
    command(f"report, {size}", "report", run)
    command(f"paper audit, {size}", "paper", "audit", run / "tables" / "accuracy.csv", "--repeats", 4)
    command(f"export, {size}", "export", config, "--out", splits)
    answer_splits(splits)
    outside = [{"name": "Outside", "predictions": splits.name}]
    config = write_config(folder / "outside.yaml", **STUDIES[size], models=outside)
    command(f"run on outside predictions, {size}", "run", config, "--out", folder / f"{size}-outside")


def single_datasets(folder: Path) -> None:
    for name in ("haberman", "adult"):
        measure(f"load_dataset, {name}", "-c", f"import trkm_bench; trkm_bench.load_dataset({name!r})")
    config = write_config(
        folder / "nested.yaml", datasets=["wdbc"], models=["SVM"], protocol={"outer_folds": 5}
    )
    command("run, SVM on wdbc in 5 nested folds", "run", config, "--out", folder / "nested")

    table = np.random.default_rng(0).normal(size=(60, 100_000))
    table[:, -1] = np.arange(60) % 2
    header = ",".join([*(f"gene{j}" for j in range(1, 100_000)), "label"])
    np.savetxt(folder / "wide.csv", table, "%.4g", ",", header=header, comments="")
    config = write_config(folder / "wide.yaml", datasets=[{"path": "wide.csv"}], models=["SVM", "TRKM"])
    command("run, SVM and TRKM on 60 x 100,000", "run", config, "--out", folder / "wide")


def main() -> None:
    print("\n### Other interfaces: 2 or 90 datasets, each with 7 models and 4 splits\n")
    print("| case | time | processor time |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        for size in STUDIES:
            study(size, Path(name))
        single_datasets(Path(name))


if __name__ == "__main__":
    main()
