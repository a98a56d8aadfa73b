"""From a config to its cells. Whatever is wrong with the models or the data is found here, before any fit."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from trkm_bench.config.protocol import Protocol
from trkm_bench.config.schema import Config
from trkm_bench.data import Dataset
from trkm_bench.data.fetch.download import Progress
from trkm_bench.errors import DataUnavailableError, InputError
from trkm_bench.experiment.compute.cell import Cell
from trkm_bench.experiment.compute.resolved_model import ResolvedModel
from trkm_bench.experiment.compute.splits import splits_per_repeat
from trkm_bench.experiment.plan.class_weights import check_class_weights
from trkm_bench.experiment.plan.costs import estimate_cost
from trkm_bench.experiment.plan.describe import describe_run
from trkm_bench.experiment.plan.keys import cell_key
from trkm_bench.experiment.plan.lookup import select_datasets, select_models, stored_models
from trkm_bench.experiment.plan.models import label_of
from trkm_bench.experiment.plan.split_checks import blaming, checked_splits
from trkm_bench.experiment.plan.stored import Reference
from trkm_bench.memory import memory_limit
from trkm_bench.store import CellId, CellRecord, RunDescription

MAX_CELLS = 1_000_000


@dataclass(frozen=True)
class Plan:
    cells: list[Cell]
    unavailable: list[CellRecord]  # the cells of datasets that could not be had
    description: RunDescription
    stored: list[CellRecord]  # the rows that are copied from reference results


def plan_run(
    config: Config,
    datasets: Sequence[str] | None = None,
    models: Sequence[str] | None = None,
    offline: bool = False,
    announce: Callable[[str], None] = lambda line: None,
    progress: Progress | None = None,
) -> Plan:
    """Plans the whole config, or only the named datasets and models. `announce` gets a line per dataset."""
    resolved, stored = select_models(config, models), stored_models(config)
    reference = Reference(config, resolved, stored) if stored else None
    loaded, missing = select_datasets(config, datasets, offline, progress)
    check_size(config, loaded, len(missing), len(resolved))
    protocol, memory = config.protocol, memory_limit()
    description = describe_run(config, loaded, [*resolved, *stored])
    cells, copied = [], list[CellRecord]()
    for dataset in loaded:
        largest = checked_splits(dataset, config, announce)
        if reference:
            copied += reference.rows(dataset, cell_ids(dataset, "", protocol), description)
        for model in resolved:
            with blaming(dataset, config):
                check_class_weights(model, dataset)
                costs = {
                    share: estimate_cost(model, dataset, largest[share], protocol, memory)
                    for share in largest
                }
            for cell in cell_ids(dataset, model.name, protocol):
                key, cost = cell_key(description, protocol, cell), costs[cell.labelled]
                cells.append(Cell(cell, key, config.task, protocol, dataset, model, **vars(cost)))
    unavailable = [
        CellRecord(cell, status="skipped", reason=reason)
        for (name, reason), model in product(missing.items(), description.models)
        for cell in _ids(name, model, protocol, protocol.outer_folds or 1)
    ]
    return Plan(cells, unavailable, description, copied)


def check_size(config: Config, datasets: list[Dataset], n_missing: int, n_models: int) -> None:
    protocol = config.protocol
    splits = sum(splits_per_repeat(dataset, protocol) for dataset in datasets)
    splits += n_missing * (protocol.outer_folds or 1)
    count = splits * n_models * len(protocol.noise) * len(protocol.labelled) * protocol.repeats
    if count > MAX_CELLS:
        problem = f"{count:,} cells is above the limit of {MAX_CELLS:,}. Use fewer repeats, or split it up."
        raise config.document.error((), problem)


def cell_ids(dataset: Dataset, model: str, protocol: Protocol) -> Iterator[CellId]:
    return _ids(dataset.name, model, protocol, splits_per_repeat(dataset, protocol))


def _ids(dataset: str, model: str, protocol: Protocol, folds: int) -> Iterator[CellId]:
    conditions = product(protocol.labelled, protocol.noise, range(protocol.repeats), range(folds))
    return (CellId(dataset, model, noise, share, *split) for share, noise, *split in conditions)


def plan_saved_cell(config: Config, run: RunDescription, cell: CellId, model: ResolvedModel | None) -> Cell:
    """One cell of a finished run, so that its model can be fitted again."""
    saved = [spec for spec in config.models if not spec.reference.startswith("<")]
    if len(saved) < len(config.models):
        config = replace(config, models=saved)
        if cell.model not in (label_of(spec, config.task) for spec in (*saved, *config.stored_models)):
            raise InputError(
                f"{cell.model} was given as a Python object, which a run does not save. "
                "Open the run with its config: open_run(folder, config)."
            )
    model = model or next((other for other in stored_models(config) if other.name == cell.model), None)
    model = model or select_models(config, [cell.model])[0]
    if model.predictions:
        raise InputError(f"{cell.model} is another program's predictions, so there is no model to give.")
    found, missing = select_datasets(config, [cell.dataset], offline=False, progress=None)
    if not found:
        raise DataUnavailableError(missing[cell.dataset])
    if found[0].fingerprint != run.datasets[cell.dataset].fingerprint:
        raise InputError(f"{cell.dataset} is no longer the data that the run used. Run the config again.")
    return Cell(
        cell, "", config.task, config.protocol, found[0], model, n_parts=1, seconds=0, bytes=0, refusal=None
    )
