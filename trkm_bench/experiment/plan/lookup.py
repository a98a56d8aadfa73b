"""Finds the models and datasets of a config, or only those that --models and --datasets name."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from trkm_bench.config.schema import Config
from trkm_bench.data import Dataset, DatasetSpec, dataset_name, load_datasets
from trkm_bench.data.fetch.download import Progress
from trkm_bench.errors import DataUnavailableError, InputError, suggest
from trkm_bench.experiment.compute.resolved_model import ResolvedModel
from trkm_bench.experiment.plan.models import label_of, resolve
from trkm_bench.grids import as_json
from trkm_bench.models.registry import find_model


def select_models(config: Config, wanted: Sequence[str] | None) -> list[ResolvedModel]:
    """The models to compute. One that is left out is not even imported, so a broken plug-in holds up none."""
    _check_not_empty("--models", wanted)
    positions: dict[str, int] = {}
    for i, spec in enumerate(config.models):
        with config.document.blaming("models", i):
            label = label_of(spec, config.task)
            first = config.models[positions.setdefault(label, i)]
            if first.model_copy(update={"name": spec.name}) != spec:
                raise InputError(
                    f"two different models are called {label}. "
                    f"Give one a name of its own: {{name: {label} 2, estimator: {spec.reference}, ...}}"
                )
    stored = [label_of(spec, config.task) for spec in config.stored_models]
    known, chosen = [*positions, *stored], set()
    for word in wanted or positions:
        match = _match(word, known, lambda alias: find_model(alias, config.task).name)
        if match is None:
            raise InputError(f"--models: {config.document.path} has no '{word}'. {suggest(word, known)}")
        if match not in stored:
            chosen.add(positions[match])
    resolved = []
    for i in sorted(chosen):
        with config.document.blaming("models", i):
            resolved.append(resolve(config.models[i], config))
            _check_grid_is_plain(resolved[-1])
    return resolved


def stored_models(config: Config) -> list[ResolvedModel]:
    """The models of the config that this one compares with. One that it lists too is taken as it lists it."""
    own = {label_of(spec, config.task): spec for spec in config.models} if config.stored_models else {}
    specs = (own.get(label_of(spec, config.task), spec) for spec in config.stored_models)
    with config.document.blaming("compare_with"):
        return [replace(resolve(spec, config), stored=config.compare_with) for spec in specs]


def _check_grid_is_plain(model: ResolvedModel) -> None:
    """A plug-in's own grid may hold any object, but its values must be hashed, sent and saved."""

    def plain(value: object) -> object:
        if isinstance(value, np.generic | np.ndarray):
            return value.tolist()
        raise InputError(
            f"{model.reference}: a grid cannot hold a {type(value).__name__}, only numbers, text and "
            "lists of them. Give such choices names, and look the name up in fit."
        )

    json.dumps(as_json(model.grid), default=plain)


def select_datasets(
    config: Config, wanted: Sequence[str] | None, offline: bool, progress: Progress | None
) -> tuple[list[Dataset], dict[str, str]]:
    """The datasets, each once, and for those that could not be had, the reason by name."""
    _check_not_empty("--datasets", wanted)
    names = []
    for i, spec in zip(config.dataset_positions, config.datasets, strict=True):
        with config.document.blaming("datasets", i):
            names.append(dataset_name(spec, config.task))

    def canonical(alias: str) -> str:
        return dataset_name(DatasetSpec.model_validate(alias), config.task)

    matches = {word: _match(word, names, canonical) for word in wanted or []}
    # Only loading a folder or a pattern tells which datasets it holds.
    unmatched = [word for word, match in matches.items() if match is None]
    known = list(names)
    loaded: dict[str, Dataset] = {}
    missing: dict[str, str] = {}
    for i, name, spec in zip(config.dataset_positions, names, config.datasets, strict=True):
        whole = not wanted or name in matches.values()
        if name in missing or not (whole or (unmatched and spec.path)):
            continue
        with config.document.blaming("datasets", i):
            try:
                found = load_datasets(spec, config.task, config.folder, offline, progress)
            except DataUnavailableError as error:
                missing[name] = str(error)
                continue
            known += [dataset.name for dataset in found]
            for dataset in found:
                named = any(word.casefold() == dataset.name.casefold() for word in matches)
                if (whole or named) and _is_new(dataset, spec, loaded):
                    _check_name_is_text(dataset.name)
                    loaded[dataset.name] = dataset
    for word in unmatched:
        if _match(word, known, canonical) is None:
            raise InputError(f"--datasets: {config.document.path} has no '{word}'. {suggest(word, known)}")
    return list(loaded.values()), {name: reason for name, reason in missing.items() if name not in loaded}


def _check_not_empty(option: str, wanted: Sequence[str] | None) -> None:
    """An empty list must not come to mean everything, least of all with --fresh."""
    if wanted is not None and not wanted:
        raise InputError(f"{option} is empty. Give at least one name, or leave it out.")


def _check_name_is_text(name: str) -> None:
    if name.encode(errors="replace").decode() != name:
        raise InputError(f"the file name {name!r} is not UTF-8, so no table can show it. Rename the file.")


def _is_new(dataset: Dataset, spec: DatasetSpec, loaded: dict[str, Dataset]) -> bool:
    """A copy runs again only under a name that the user gave it, as `name` or as a file's."""
    if dataset.name in loaded and loaded[dataset.name].fingerprint != dataset.fingerprint:
        raise InputError(f"two different datasets are called {dataset.name}. Give one of them a 'name'.")
    if spec.name or spec.path or spec.splits:
        return dataset.name not in loaded
    return all(dataset.fingerprint != other.fingerprint for other in loaded.values())


def _match(word: str, names: list[str], canonical: Callable[[str], str]) -> str | None:
    """The name that `word` stands for: itself, itself in another case, or what it is an alias of."""
    if word in names:
        return word
    spellings = [word.strip()]
    with suppress(ValueError):
        spellings.append(canonical(word))
    by_folded = {name.casefold(): name for name in names}
    return next((by_folded[s.casefold()] for s in spellings if s.casefold() in by_folded), None)
