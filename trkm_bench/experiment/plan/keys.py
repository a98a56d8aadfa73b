"""A cell's key: a hash of everything that decides its result, and of nothing else.

So nothing stale is ever reused, and names, comments and the order in which things are written cost nothing.
"""

import hashlib
import json
from functools import cache
from importlib.metadata import packages_distributions, version
from pathlib import Path
from typing import Any

from trkm_bench.config.protocol import Protocol
from trkm_bench.experiment.compute.resolved_model import ResolvedModel
from trkm_bench.experiment.plugins.code import imported_by
from trkm_bench.experiment.plugins.loading import Plugin
from trkm_bench.grids import as_json
from trkm_bench.store import CellId, RunDescription
from trkm_bench.store.cell_file import PLANNED_DIGITS

NUMERIC_LIBRARIES = ("numba", "numpy", "pandas", "scikit-learn", "scipy")
_NUMERIC_IMPORTS = {"numba", "numpy", "pandas", "sklearn", "scipy"}
COMPUTES_A_CELL = "trkm_bench.experiment.compute.cell"
ALL_MODELS = "trkm_bench.models.registry"
GENERATORS = "trkm_bench.data.generators"


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=repr, sort_keys=True).encode()).hexdigest()


def cell_key(run: RunDescription, protocol: Protocol, cell: CellId) -> str:
    """The code that reads data is not hashed, because the fingerprint is of what it gives."""
    dataset = run.datasets[cell.dataset]
    redrawn_by = code_digest(GENERATORS) if dataset.redrawn else ""
    inputs = [run.task, dataset.fingerprint, redrawn_by, run.models[cell.model].digest]
    condition = [protocol.settings_of_one_cell(cell.noise), cell.noise, cell.labelled, cell.repeat, cell.fold]
    return digest(inputs, condition)[:PLANNED_DIGITS]


def model_digest(model: ResolvedModel) -> str:
    estimator = model.estimator
    identity: list[Any]
    if model.predictions:  # Each file's contents are added to its cell's key when it is read.
        identity = [model.reference, code_digest("trkm_bench.experiment.outside.predictions")]
    elif isinstance(estimator, Plugin):
        others = sorted(set(estimator.libraries) - _NUMERIC_IMPORTS - {"trkm_bench"})
        ours = code_digest(ALL_MODELS) if "trkm_bench" in estimator.libraries else code_digest()
        identity = [
            estimator.module,
            estimator.attribute,
            estimator.digest,
            ours,
            list(map(_versions, others)),
        ]
    else:
        identity = [estimator.__name__, code_digest(estimator.__module__)]
    if model.stored:
        identity.append(model.stored)
    params = {name: repr(value) for name, value in model.params.items()}
    return digest(identity, params, repr(_by_name(as_json(model.grid))))


@cache
def code_digest(*modules: str) -> str:
    """A hash of the code that computes a cell, these modules, and all of ours that they import."""
    used = imported_by([COMPUTES_A_CELL, *modules], own_source)
    return digest({name: code.digest for name, code in used.items()}, list(map(version, NUMERIC_LIBRARIES)))


@cache
def own_source(module: str) -> tuple[bytes, bool] | None:
    if module.partition(".")[0] != "trkm_bench":
        return None
    path = Path(__file__).parents[3].joinpath(*module.split("."))
    file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    # The name must match exactly, where the file system would also take `Points` for points.py.
    if module.islower() and file.is_file():
        return file.read_bytes(), path.is_dir()
    return None


_distributions = cache(packages_distributions)


def _versions(package: str) -> list[str]:
    return sorted(set(map(version, _distributions().get(package, []))))


def _by_name(grid: Any) -> Any:
    """The search takes a block's parameters in order of name, however they are written."""
    if isinstance(grid, dict):
        return sorted((repr(name), _by_name(values)) for name, values in grid.items())
    return [_by_name(item) for item in grid] if isinstance(grid, list) else grid
