"""Estimates of time and memory. They order the work and refuse what cannot fit, and never change a result."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from trkm_bench.errors import InputError, TooLargeError
from trkm_bench.memory import available_memory, too_large
from trkm_bench.solvers.linalg.matrices import BLOCK_ENTRIES

if TYPE_CHECKING:
    from trkm_bench.models.base.model import PathModel

MAX_LANDMARKS = 20_000
_ALWAYS_FREE = 2**27  # bytes; below this, asking the system takes longer than a small fit
_BYTES_PER_PAIR = 2_000  # of classes, for Python's own objects
_BYTES_PER_NEIGHBOUR = 128  # while a graph is being made symmetric


class Footprint(NamedTuple):
    effort: float = 1  # the time of a walk, where RKM's is 1
    matrices: float = 3  # the n x n matrices that an exact fit holds at once
    copies: int = 1  # of all rows' features, in a fit with landmarks; 0 if it reads them block by block
    graph: bool = False  # whether it joins each row to `k` neighbours
    rows_per_centre: int = 1  # more if it is fitted on clusters of rows


# By the name of the model's class, or of the nearest base class that is listed.
FOOTPRINTS = {
    "PathModel": Footprint(),
    "_RKM": Footprint(1, matrices=2, copies=0),
    "TRKMClassifier": Footprint(0.4, matrices=2, copies=0),
    "TRKMRegressor": Footprint(1, matrices=2, copies=0),
    "SVM": Footprint(2, matrices=2.5),
    "SVR": Footprint(8, matrices=2.5),
    "TSVM": Footprint(2, matrices=5),
    "PinGTSVM": Footprint(12, matrices=5),
    "GBTSVM": Footprint(0.1, matrices=5, rows_per_centre=5),
    "TBSVM": Footprint(6, matrices=5),
    "LSTBSVM": Footprint(3, matrices=5, copies=0),
    "CTSVM": Footprint(20, matrices=6, copies=2),
    "WMRTBSVM": Footprint(30, matrices=7, copies=2, graph=True),
    "WMLSRTBSVM": Footprint(20, matrices=7, copies=2, graph=True),
    "IFTSVM": Footprint(5, matrices=5),
    "RELSTSVM": Footprint(4, matrices=5),
    "RFLSTSVM": Footprint(10, matrices=5),
    "PinSVM": Footprint(12, matrices=2.5),
    "RandomNetwork": Footprint(0.5, copies=3),
    "TSVR": Footprint(6, matrices=7),
    "TSVQR": Footprint(15, matrices=5),
}


def footprint(model: PathModel) -> Footprint:
    return next(FOOTPRINTS[cls.__name__] for cls in type(model).__mro__ if cls.__name__ in FOOTPRINTS)


def walk_seconds(model: PathModel, rows: int, features: int, classes: int) -> float:
    """About the time that all penalties take on one fold at one sigma."""
    effort, width = footprint(model).effort, model.n_coefficients(rows, features)
    pairs = max(1, classes * (classes - 1) // 2)
    # On large kernels the solvers touch an ever smaller share of the rows, so time grows as n^2.5, not n^3.
    share = min(1, (1500 / width) ** 0.5) if model.is_exact else 1
    return pairs * (3e-4 + effort * 1e-4) + effort * 1e-11 * rows * width * (width + 600) * share


def fit_bytes(
    model: PathModel,
    rows: int,
    features: int,
    classes: int = 0,
    clustered: bool = False,
    weighted: bool = False,
) -> int:
    """About the peak memory of one fit. Given `classes`, also the centres and weights of each pair."""
    _, matrices, copies, graph, rows_per_centre = footprint(model)
    if weighted or getattr(model, "class_weight", None):
        matrices += 1  # the kernel or its square, scaled by the weights
    n = rows if clustered else rows // rows_per_centre  # `clustered` says that the rows are the centres
    width = model.n_coefficients(n, features)
    numbers = 3 * (2 * rows - n) * features + 24 * n + min(4 * BLOCK_ENTRIES, 4 * n**2)
    if model.is_exact:
        numbers += int((matrices + max(copies - 1, 0)) * n**2)
    else:
        numbers += 8 * width**2 + (copies * n * width + 2 * min(n, 3 * width) ** 2 if copies else 0)
    extra = _BYTES_PER_NEIGHBOUR * rows * min(model.k, rows) if graph else 0
    if classes:
        centres = model.n_coefficients(2 * rows // classes, features)
        per_centre = 3 if model.kernel == "linear" else 3 + 2 * features
        extra += classes * (classes - 1) // 2 * (8 * centres * per_centre + _BYTES_PER_PAIR)
    return 8 * numbers + extra


def search_bytes(model: PathModel, rows: int, features: int, classes: int, outputs: int) -> int:
    """Beside a fit, a search keeps the distances, a fold's kernel, and an output for each point and row."""
    fit = fit_bytes(model, rows, features)
    kernels = int(min(fit, 8 * 1.6 * rows**2)) if model.is_exact else 0
    return fit + kernels + 8 * outputs * (4 + (4 * classes if classes > 2 else 0))


def require_memory(model: PathModel, rows: int, features: int, needed: int) -> None:
    if model.landmarks is not None and min(model.landmarks, rows) > MAX_LANDMARKS:
        raise InputError(f"landmarks is limited to {MAX_LANDMARKS:,}, not {model.landmarks:,}.")
    if needed > _ALWAYS_FREE and needed > (available := available_memory()):
        raise TooLargeError(too_large(rows, needed, available, model))
