"""The schema of a config, described in docs/config.md, and how one is found and read."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from trkm_bench.config.from_python import as_written, document_of
from trkm_bench.config.grid_syntax import parse_grid, parse_stages
from trkm_bench.config.protocol import SELECTION_METRICS, Protocol, one_of
from trkm_bench.config.values import parse_parameters, parse_value
from trkm_bench.config.yaml_text import Document, Location, read_yaml
from trkm_bench.data import DatasetSpec
from trkm_bench.data.load import dataset_name, members
from trkm_bench.errors import InputError, suggest
from trkm_bench.metrics import METRICS
from trkm_bench.shipped import shipped_folder


def _estimator(written: Any) -> Any:
    """Text; or, in a config that was written in Python, a class or an instance."""
    if isinstance(written, str) and written.strip():
        return written.strip()
    if not hasattr(written, "fit"):
        raise InputError(
            "this should be one name, such as SVM or my_model.py:MyModel; or a class with `fit`."
        )
    return written


class ModelSpec(BaseModel):
    """One entry of `models`. A bare name stands for `{name: NAME}`."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, str_min_length=1)

    name: str | None = None
    estimator: Annotated[Any, BeforeValidator(_estimator)] = None
    params: Annotated[Any, BeforeValidator(lambda written: parse_parameters(written or {}, parse_value))] = {}
    grid: Annotated[Any, BeforeValidator(parse_grid)] = None
    stages: Annotated[Any, BeforeValidator(parse_stages)] = None
    predictions: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, written: Any) -> Any:
        return {"name": written} if isinstance(written, str) else written

    @model_validator(mode="after")
    def _complete(self) -> "ModelSpec":
        if self.predictions and self.model_fields_set != {"name", "predictions"}:
            raise InputError("with `predictions`, give the model a `name` and nothing else.")
        if self.name is None and self.estimator is None:
            raise InputError("a model needs a name, as in {name: SVM}, or an estimator.")
        if self.grid is not None and self.stages is not None:
            raise InputError("give either grid or stages, not both.")
        return self

    @property
    def reference(self) -> str:
        """One of our models' names, a plug-in's `file.py:Class`, or the name of an object's class."""
        if self.is_object:
            return (self.estimator if isinstance(self.estimator, type) else type(self.estimator)).__name__
        return self.estimator or self.name or ""

    @property
    def is_object(self) -> bool:
        return not isinstance(self.estimator, str | None)

    @property
    def is_plugin(self) -> bool:
        return not self.predictions and any(mark in self.reference for mark in ":.")


def _entries(written: Any) -> list[Any]:
    if isinstance(written, str) and "," in written:
        raise InputError(f"a list needs brackets: [{written}].")
    if not written:
        raise InputError("the list is empty. Give at least one entry.")
    return written if isinstance(written, list) else [written]


class _Sections(BaseModel):
    model_config = ConfigDict(extra="forbid")

    compare_with: str = ""
    task: Annotated[str, one_of(["classification", "regression"])]
    datasets: Annotated[list[DatasetSpec], BeforeValidator(_entries)]
    protocol: Annotated[Protocol, BeforeValidator(lambda written: written or {})] = Protocol()
    models: Annotated[list[ModelSpec], BeforeValidator(_entries)]


class _OneDataset(BaseModel):
    datasets: DatasetSpec


Schema = TypeVar("Schema", bound=BaseModel)


@dataclass(frozen=True)
class Config:
    task: str
    datasets: list[DatasetSpec]  # with each suite's members in its place
    protocol: Protocol
    models: list[ModelSpec]
    document: Document
    name: str
    folder: Path  # where its relative paths start
    dataset_positions: list[int]  # for each of `datasets`, the entry of the document that it comes from
    compare_with: str = ""  # the shipped config whose reference results join the tables
    stored_models: Sequence[ModelSpec] = ()  # that config's models


def shipped_configs() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped_folder("configs").glob("*.yaml"))}


def load_config(source: str | os.PathLike[str] | Mapping[str, Any], repeats: int | None = None) -> Config:
    """Reads a config file, a shipped config by its name, or a dict. Loads no data and runs no plug-in."""
    if isinstance(source, Mapping):
        document, folder = document_of(source), Path.cwd()
        name = document.content.pop("name", "experiment")
        if not isinstance(name, str) or not re.fullmatch(r"\w[\w .-]{0,99}", name):
            raise document.error(
                ("name",), "this names a folder, so use letters, digits, spaces and _.- only."
            )
    else:
        document = read_yaml(_locate(Path(source)))
        name, folder = document.path.stem, document.path.parent
    if not isinstance(document.content, dict):
        problem = "a config needs the keys task, datasets and models. `trkm-bench init` writes an example."
        raise document.error((), problem)
    other = _inherit(document) if "compare_with" in document.content else None
    sections = _validated(_Sections, document)
    protocol = _for_task(sections.protocol, sections.task, document)
    if repeats is not None:
        checked = _validated(Protocol, Document(Path("--repeats"), {"repeats": str(repeats)}))
        protocol = protocol.model_copy(update={"repeats": checked.repeats})
    datasets: list[DatasetSpec] = []
    positions: list[int] = []
    for i, spec in enumerate(sections.datasets):
        with document.blaming("datasets", i):
            found = members(spec, sections.task)
            datasets += _split_like(other, found) if other else found
        positions += [i] * len(found)
    config = Config(sections.task, datasets, protocol, sections.models, document, name, folder, positions)
    return replace(config, compare_with=other.name, stored_models=other.models) if other else config


def _inherit(document: Document) -> Config:
    """Fills in what the document leaves out from the config that it compares with, and gives that config."""
    own, shipped = document.content, shipped_configs()
    name = own["compare_with"] = str(own["compare_with"] or "").strip().lower()
    if name not in shipped:
        raise document.error(("compare_with",), f"'{name}' is not a shipped config. {suggest(name, shipped)}")
    other = load_config(shipped[name])
    if str(own.setdefault("task", other.task)).strip().lower() != other.task:
        raise document.error(("task",), f"{name} is a {other.task}. Remove this key.")
    own.setdefault("datasets", other.document.content["datasets"])
    if isinstance(protocol := own.get("protocol") or {}, dict):
        # A test_size that the user never wrote must not be blamed for clashing with their outer_folds.
        replaced = {"test_size", "outer_folds"} if protocol.keys() & {"test_size", "outer_folds"} else set()
        inherited = other.document.content.get("protocol", {})
        own["protocol"] = {key: inherited[key] for key in inherited if key not in replaced} | protocol
    return other


def _split_like(other: Config, specs: list[DatasetSpec]) -> list[DatasetSpec]:
    """A dataset whose entry does not say how to split identical rows takes that from the other config."""
    rules = {dataset_name(spec, other.task): spec.duplicates for spec in other.datasets}
    return [
        spec.model_copy(update={"duplicates": spec.duplicates or rules.get(dataset_name(spec, other.task))})
        for spec in specs
    ]


def dataset_spec(entry: str | Mapping[str, Any]) -> DatasetSpec:
    """One entry of `datasets`, written in Python."""
    return _validated(_OneDataset, Document(Path("load_dataset"), {"datasets": as_written(entry)})).datasets


def _validated(schema: type[Schema], document: Document) -> Schema:
    try:
        return schema.model_validate(document.content)
    except ValidationError as error:
        # A misspelt key is reported as both unknown and missing. The unknown one is the better hint.
        first = min(error.errors(), key=lambda details: details["type"] == "missing")
        raise document.error(first["loc"], _explain(first)) from None


def _locate(path: Path) -> Path:
    shipped = shipped_configs()
    if str(path) in shipped and not path.is_file():
        return shipped[str(path)]
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give a config file, or one of: {', '.join(shipped)}.")
    if not path.exists():
        beside = map(str, path.parent.glob("*.y*ml"))
        raise InputError(f"There is no config {path}. {suggest(str(path), [*shipped, *beside])}")
    return path


def _for_task(protocol: Protocol, task: str, document: Document) -> Protocol:
    """Fills in the default that depends on the task, and refuses settings that contradict each other."""
    if task == "regression" and "select_by" not in protocol.model_fields_set:
        protocol = protocol.model_copy(update={"select_by": "rmse"})
    metrics = [name for name in SELECTION_METRICS if METRICS[name].task == task]
    flips_labels = protocol.noise_kind == "labels"
    if protocol.select_by not in metrics:
        key, problem = "select_by", f"{protocol.select_by} does not score {task}. Use {', '.join(metrics)}."
    elif protocol.outer_folds and "test_size" in protocol.model_fields_set:
        key, problem = "test_size", "outer_folds already decides the test rows. Remove one of the two."
    elif flips_labels and task == "regression":
        key, problem = "noise_kind", "a regression has no labels to flip. Use rows or factor."
    elif flips_labels and protocol.noisy_test:
        key, problem = "noisy_test", "test labels are never flipped. Remove this key, or change noise_kind."
    elif protocol.bias_correction and task != "regression":
        key, problem = "bias_correction", "this applies only to regression. Remove it."
    else:
        return protocol
    raise document.error(("protocol", key), problem)


def _explain(details: Any) -> str:
    kind, location = details["type"], details["loc"]
    if kind == "value_error":
        return str(details["ctx"]["error"])
    if kind == "extra_forbidden":
        return f"unknown key. {_key_hint(location, details['input'])}"
    if kind == "missing":
        example = {"task": "classification", "datasets": "[haberman]", "models": "[TRKM, SVM]"}
        return f"this key is missing. Add it, as in '{location[-1]}: {example.get(location[-1], '...')}'."
    if kind == "model_type":
        return "this should be keys with values, as in {key: value}, with a space after each colon."
    if kind == "tuple_type":
        return "this should be one name, or a list in brackets."
    if kind == "bool_parsing":
        return f"this should be true or false, not '{details['input']}'."
    if kind == "string_type":
        return "this should be one name or word."
    given = f", not '{details['input']}'" if isinstance(details["input"], str) else ""
    return f"{details['msg'].replace('Input should', 'this should')}{given}."


def _key_hint(location: Location, value: Any) -> str:
    section, key = location[0] if len(location) > 1 else "", str(location[-1])
    schemas: dict[Any, type[BaseModel]] = {"protocol": Protocol, "models": ModelSpec, "datasets": DatasetSpec}
    known = schemas.get(section, _Sections).model_fields
    if ":" in key:
        return "Put a space after the colon."
    if section != "protocol" and key in Protocol.model_fields:
        return "It belongs under 'protocol', indented."
    if section and key in _Sections.model_fields:
        return "It belongs at the top level, without indentation."
    hint = suggest(key, known)
    if section == "models" and hint.startswith("Choose"):
        return f"Write a model as {{name: SVM, params: {{...}}, grid: {{...}}}}. {hint}"
    return f"If it belongs to a list, put the list in brackets. {hint}" if value is None else hint
