"""Which of a folder's earlier results still hold under today's config, data and code."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from trkm_bench.config.schema import Config
from trkm_bench.data import Dataset, dataset_name, load_datasets
from trkm_bench.errors import DataUnavailableError, InputError
from trkm_bench.experiment.compute.cell import Cell
from trkm_bench.experiment.compute.resolved_model import ResolvedModel
from trkm_bench.experiment.plan.describe import describe_run
from trkm_bench.experiment.plan.keys import cell_key
from trkm_bench.experiment.plan.lookup import stored_models
from trkm_bench.experiment.plan.models import label_of, resolve
from trkm_bench.experiment.plugins.loading import Plugin
from trkm_bench.experiment.plugins.reads import are_current
from trkm_bench.store import CellRecord, RunDescription
from trkm_bench.store.cell_file import PLANNED_DIGITS, read_cell, saved_keys


def finished_cells(folder: Path, cells: list[Cell]) -> Iterator[CellRecord]:
    """The saved records of these cells, under the names that they have today."""
    keys = saved_keys(folder)
    for cell in cells:
        saved = (read_cell(folder, key) for key in keys.get(cell.key, ()))
        if record := next((record for record in saved if record and _is_current(record, cell.model)), None):
            yield replace(record, id=cell.id)


def _is_current(record: CellRecord, model: ResolvedModel) -> bool:
    if model.predictions:
        return are_current(record.reads, model.predictions)
    return not isinstance(model.estimator, Plugin) or are_current(record.reads, model.estimator.folder)


def rest_of_run(
    config: Config,
    planned: RunDescription,
    folder: Path,
    stored: RunDescription | None,
    rows: list[CellRecord],
) -> tuple[RunDescription, list[CellRecord]]:
    """For a run of only some models or datasets: a description of the whole, and the other rows that stay.

    An entry that cannot be loaded just now is not known to have changed, so it keeps its stored description.
    """
    datasets, all_datasets_read = _datasets(config, {*planned.datasets, *(row.id.dataset for row in rows)})
    resolved, all_models_read = _models(config, {*planned.models, *(row.id.model for row in rows)})
    run = describe_run(config, datasets, resolved)
    if stored and not all_datasets_read:
        run = replace(run, datasets=stored.datasets | run.datasets)
    if stored and not all_models_read:
        run = replace(run, models=stored.models | run.models)
    # What was planned wins, in case a file has been edited in the moment since.
    run = replace(run, datasets=run.datasets | planned.datasets, models=run.models | planned.models)
    protocol, model_of = config.protocol, {model.name: model for model in resolved}

    def holds(row: CellRecord) -> bool:
        cell = row.id
        asked_for = cell.noise in protocol.noise and cell.labelled in protocol.labelled
        if not (asked_for and cell.repeat < protocol.repeats and cell.model in run.models):
            return False
        if cell.dataset not in run.datasets:  # The row was skipped, and says where to get the data.
            return not row.key and not all_datasets_read
        if row.key[:PLANNED_DIGITS] != cell_key(run, protocol, cell):
            return False
        saved = read_cell(folder, row.key) if row.key[PLANNED_DIGITS:] and cell.model in model_of else None
        return saved is None or _is_current(saved, model_of[cell.model])

    kept = list(filter(holds, rows))
    used_datasets = {*planned.datasets, *(row.id.dataset for row in kept)}
    used_models = {*planned.models, *(row.id.model for row in kept)}
    return replace(
        run,
        datasets={name: about for name, about in run.datasets.items() if name in used_datasets},
        models={name: about for name, about in run.models.items() if name in used_models},
    ), kept


def _datasets(config: Config, wanted: set[str]) -> tuple[list[Dataset], bool]:
    """The wanted datasets that the config still has, and whether all of its entries could be read."""
    found: dict[str, Dataset] = {}
    all_read = True
    for spec in config.datasets:
        try:
            # Only loading a folder or a pattern tells which datasets it holds.
            if dataset_name(spec, config.task) in wanted or (spec.path and wanted - found.keys()):
                for dataset in load_datasets(spec, config.task, config.folder, offline=True):
                    found |= {dataset.name: dataset} if dataset.name in wanted else {}
        except (InputError, DataUnavailableError):
            all_read = False
    return list(found.values()), all_read


def _models(config: Config, wanted: set[str]) -> tuple[list[ResolvedModel], bool]:
    found, all_read = {}, True
    for spec in config.models:
        try:
            if (name := label_of(spec, config.task)) in wanted:
                found[name] = resolve(spec, config)
        except InputError:
            all_read = False
    stored = {model.name: model for model in stored_models(config)}
    return [*(model for model in found.values() if model.name not in stored), *stored.values()], all_read
