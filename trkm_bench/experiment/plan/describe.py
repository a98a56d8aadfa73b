"""What run.json says about a planned run."""

from dataclasses import asdict
from typing import Any

from trkm_bench.config.protocol import Protocol
from trkm_bench.config.schema import Config, ModelSpec
from trkm_bench.data import Dataset
from trkm_bench.experiment.compute.resolved_model import ResolvedModel
from trkm_bench.experiment.compute.splits import splits_per_repeat
from trkm_bench.experiment.plan.keys import model_digest
from trkm_bench.experiment.plugins.loading import Plugin
from trkm_bench.grids import as_json, blocks_of, values_of
from trkm_bench.metrics import METRICS
from trkm_bench.models.registry import same_model
from trkm_bench.search import grid_size
from trkm_bench.store import DatasetDescription, ModelDescription, RunDescription


def describe_run(config: Config, datasets: list[Dataset], resolved: list[ResolvedModel]) -> RunDescription:
    protocol = config.protocol.model_dump() | ({"test_size": None} if config.protocol.outer_folds else {})
    return RunDescription(
        name=config.name,
        task=config.task,
        config={
            "task": config.task,
            "datasets": [spec.model_dump(mode="json", exclude_defaults=True) for spec in config.datasets],
            "protocol": protocol,
            "models": [_entry(spec) for spec in config.models],
        }
        | ({"compare_with": config.compare_with} if config.compare_with else {}),
        protocol=protocol,
        metrics={
            name: "higher" if metric.higher_is_better else "lower"
            for name, metric in METRICS.items()
            if metric.task == config.task
        },
        noise_description=config.protocol.describe_noise(),
        datasets={dataset.name: _dataset(dataset, config.protocol) for dataset in datasets},
        models={model.name: _model(model, resolved[:i]) for i, model in enumerate(resolved)},
    )


def _entry(spec: ModelSpec) -> dict[str, Any]:
    # An object cannot be saved, so only its class is named, in brackets that no real reference has.
    estimator = f"<{spec.reference}>" if spec.is_object else spec.estimator
    given = {
        "name": spec.name,
        "estimator": estimator,
        "params": spec.params,
        "predictions": spec.predictions,
    }
    entry: dict[str, Any] = {key: value for key, value in given.items() if value}
    if spec.stages is not None:
        return entry | as_json(spec.stages)
    return entry if spec.grid is None else entry | {"grid": as_json(spec.grid)}


def _dataset(dataset: Dataset, protocol: Protocol) -> DatasetDescription:
    return DatasetDescription(
        fingerprint=dataset.fingerprint,
        rows=len(dataset.target),
        features=dataset.features.shape[1],
        class_counts=dataset.class_counts,
        missing=dataset.missing_cells,
        duplicates=dataset.duplicate_rows,
        dropped_rows=dataset.dropped_rows,
        copies_together=dataset.copies_together,
        subjects=dataset.n_subjects,
        redrawn=dataset.redraw is not None,
        design="given" if dataset.given_splits else "folds" if protocol.outer_folds else "holdout",
        n_splits=splits_per_repeat(dataset, protocol),
        **asdict(dataset.info),
    )


def _model(model: ResolvedModel, earlier: list[ResolvedModel]) -> ModelDescription:
    if model.predictions:
        return ModelDescription(model.reference, grid={}, grid_points=0, digest=model_digest(model))
    same_as = next((other.name for other in earlier if _equal_by_construction(other, model)), None)
    grid = model.grid
    return ModelDescription(
        model.reference,
        model.params,
        as_json(grid),
        grid_size(grid),
        model.citation,
        same_as,
        _kernels(model),
        model_digest(model),
    )


def _kernels(model: ResolvedModel) -> list[str]:
    """Those that the search may choose, for any estimator with a parameter called `kernel`."""
    own = model.build().get_params()
    names = [name for name in own if name.rpartition("__")[2] == "kernel"]
    found = (
        kernel
        for block in blocks_of(model.grid)
        for name in names
        for kernel in values_of(block.get(name, [own[name]]))
    )
    return sorted({kernel for kernel in found if isinstance(kernel, str)})


def _equal_by_construction(first: ResolvedModel, second: ResolvedModel) -> bool:
    if first.predictions or isinstance(first.estimator, Plugin) or isinstance(second.estimator, Plugin):
        return False
    return same_model(first.build(), first.grid, second.build(), second.grid)
