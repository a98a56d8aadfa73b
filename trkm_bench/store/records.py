"""What is known about one cell."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import numpy as np

Status = Literal["ok", "failed", "skipped"]


@dataclass(frozen=True, order=True)
class CellId:
    dataset: str
    model: str
    noise: float = 0.0
    labelled: float = 1.0
    repeat: int = 0
    fold: int = 0  # which of a repeat's splits: an outer fold, or one of those that the user gave

    def __str__(self) -> str:
        details = [
            f"noise {self.noise:g}" if self.noise else "",
            f"labelled {self.labelled:g}" if self.labelled != 1 else "",
            f"repeat {self.repeat}" if self.repeat else "",
            f"fold {self.fold}" if self.fold else "",
        ]
        return ", ".join(filter(None, [f"{self.model} on {self.dataset}", *details]))


@dataclass(frozen=True)
class GroupRow:
    """The scores on one group of rows. One that the task lacks, or the group is too small for, is None."""

    group: str
    corrected: bool
    n: int
    mae: float | None = None
    rmse: float | None = None
    r2: float | None = None
    delta: float | None = None
    delta_low: float | None = None
    delta_high: float | None = None
    slope: float | None = None
    slope_p: float | None = None
    accuracy: float | None = None


@dataclass(frozen=True)
class CellRecord:
    """A cell's outcome. Only an `ok` one has scores; the others have a `reason`."""

    id: CellId
    key: str = ""
    status: Status = "ok"
    reason: str = ""
    n_train: int | None = None
    n_test: int | None = None
    params: dict[str, Any] = field(default_factory=dict)
    cv_score: float | None = None
    ties: int | None = None
    metrics: dict[str, float] = field(default_factory=dict)
    search_seconds: float | None = None
    fit_seconds: float | None = None
    fit_spread: float | None = None  # a short fit is timed several times, and this is their range
    peak_bytes: int | None = None
    approximate: int | None = None  # the number of landmarks; None for an exact fit
    unconverged: int = 0
    undecided: int = 0
    on_edge: tuple[str, ...] = ()  # parameters whose best value is at an end of the grid
    one_class: bool = False
    split: str = ""  # a hash of the rows, folds and numbers that the model was given
    stored: str = ""  # the shipped config whose reference results this was copied from; empty if computed
    groups: tuple[GroupRow, ...] = ()
    # These three are not in results.csv, so a record that was read from there lacks them.
    reads: dict[str, str] = field(default_factory=dict)  # the hash of each file that a plug-in read
    traceback: str = ""
    arrays: dict[str, np.ndarray] = field(default_factory=dict, compare=False, repr=False)
