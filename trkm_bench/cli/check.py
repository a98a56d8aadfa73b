"""`trkm-bench check`."""

from pathlib import Path
from typing import Annotated

import typer

from trkm_bench.console import say
from trkm_bench.errors import InputError
from trkm_bench.store import Run, find_runs, open_run
from trkm_bench.store.diff import RANKING_TOLERANCE, TOLERANCES, RunDiff, compare_runs

_HEADINGS = {
    "protocol": "The protocol changed, so no cell can be compared:",
    "data": "The data changed, so these datasets' cells cannot be compared:",
    "model settings": "The settings changed, so these models' cells cannot be compared:",
    "missing": "Cells that lack a result in one run or both:",
    "result": "Results that changed, with the same data, protocol and settings:",
}
_MOST_LINES = 30


def check(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The rerun, or a folder of reruns.")],
    against: Annotated[Path, typer.Option(metavar="DIR", help="The stored run, or a folder of them.")],
) -> None:
    """Check that a rerun reproduced stored results. It may be a slice of them."""
    reproduced = True
    for run, reference in _pairs(folder, against):
        comparison = compare_runs(run, reference)
        _show(run, reference, comparison)
        reproduced &= comparison.reproduced
    raise typer.Exit(0 if reproduced else 1)


def _pairs(folder: Path, against: Path) -> list[tuple[Run, Run]]:
    references = [open_run(path) for path in find_runs(against) or [against]]
    stored = {reference.folder.resolve() for reference in references}
    runs = [open_run(path) for path in find_runs(folder) or [folder] if path.resolve() not in stored]
    if not runs:
        raise InputError(
            f"{folder} holds only the stored results themselves, and comparing them shows nothing. "
            "Rerun the config into another folder with --out."
        )
    if len(runs) == len(references) == 1:
        return [(runs[0], references[0])]
    pairs = []
    for run in runs:
        name = run.description.name
        matches = [reference for reference in references if reference.description.name == name]
        if len(matches) != 1:
            raise InputError(
                f"{against} holds {len(matches)} runs named '{name}'. Give one run's folder on each side."
            )
        pairs.append((run, matches[0]))
    return pairs


def _show(run: Run, reference: Run, comparison: RunDiff) -> None:
    say(f"{run.folder} against {reference.folder}")
    for kind, heading in _HEADINGS.items():
        lines = [f"  {d.subject}: {d.detail}" for d in comparison.differences if d.kind == kind]
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES:] = [f"  and {len(lines) - _MOST_LINES} more"]
        if lines:
            say("\n".join([heading, *lines]))
    ours, theirs = run.description.versions, reference.description.versions
    moved = [f"{name} {ours[name]} (was {was})" for name, was in theirs.items() if ours.get(name, was) != was]
    if moved and any(difference.kind == "result" for difference in comparison.differences):
        say(f"Versions that differ: {', '.join(moved)}.")
    if comparison.unfinished:
        say(f"Skipped in both runs, and so not compared: {comparison.unfinished}.")
    if comparison.stored:
        say(f"Copied from stored results and not computed, and so not compared: {comparison.stored}.")
    if not comparison.same and not comparison.differences:
        say("Not reproduced: there is no finished cell to compare.")
        return
    ranks = "roc_auc" in run.description.metrics.keys() & reference.description.metrics.keys()
    curves = f" (ROC AUC and average precision within {RANKING_TOLERANCE:g})" if ranks else ""
    say(
        f"{'Reproduced' if comparison.reproduced else 'Not reproduced'}: {comparison.same} of "
        f"{len(run.results)} cells agree (the reference has {len(reference.results)}). Agreeing means the "
        f"same chosen parameters, and scores within a relative {TOLERANCES[run.description.task]:g}{curves}."
    )
