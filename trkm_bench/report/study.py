"""A saved run, arranged for comparison: one section per noise level and labelled share."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from math import fsum, isfinite, nan

import numpy as np

from trkm_bench.english import listed, sentence
from trkm_bench.errors import InputError, suggest
from trkm_bench.metrics import METRICS, check_metric_name
from trkm_bench.report.designs import SplitDesign, caption_words
from trkm_bench.report.styles import COSTS, IN_TARGET_UNITS, percent, saved_style
from trkm_bench.report.timings import TIMES, margin
from trkm_bench.stats import Comparison, ScoreTable, compare
from trkm_bench.store import CellRecord, DatasetDescription, Run

_KERNELS = {"rbf": "Gaussian", "poly": "polynomial"}
_NOISE = {
    "rows": "Gaussian noise on {0} of {1} rows",
    "factor": "Gaussian noise of {0} of the data's norm on {1} rows",
    "labels": "{0} of training labels flipped",
}
_UNITS_NOTE = "Errors are in each target's own units. Large targets dominate the means, but not the tests."


def value_of(record: CellRecord, metric: str) -> float:
    """A metric, a cost or the validation score; NaN where there is none."""
    value = getattr(record, metric) if metric in (*COSTS, "cv_score") else record.metrics.get(metric)
    return value if record.status == "ok" and value is not None and isfinite(value) else nan


def drop_notes(names: Collection[str]) -> list[str]:
    """Tables say what was dropped, so that no reader takes a selection for the whole run."""
    return [f"Left out on request: {listed(names, limit=40)}."] if names else []


@dataclass(frozen=True)
class Study:
    run: Run
    metric: str | None = None  # by default, the one that the search selected by
    alpha: float = 0.05
    control: str | None = None
    missing_last: bool = False
    drop: Collection[str] = ()  # datasets and models to leave out
    name: str | None = None
    post_hoc: str = "nemenyi"
    rope: float | str | None = None

    def __post_init__(self) -> None:
        if self.ranked_by not in self.directions:
            check_metric_name(self.ranked_by)
            hint = suggest(self.ranked_by, self.directions)
            if self.ranked_by in METRICS and METRICS[self.ranked_by].task == self.run.description.task:
                hint = "It was made before that metric was added. Run its config again."
            raise InputError(f"{self.run.folder} has no metric '{self.ranked_by}'. {hint}")

    @property
    def selected_by(self) -> str:
        default = "rmse" if self.run.description.task == "regression" else "accuracy"
        return self.run.description.protocol.get("select_by", default)

    @property
    def ranked_by(self) -> str:
        return self.metric or self.selected_by

    @cached_property
    def directions(self) -> dict[str, bool]:
        """Everything that can be ranked, and whether higher is better."""
        higher = {name: way == "higher" for name, way in self.run.description.metrics.items()}
        validation = {"cv_score": higher[self.selected_by]} if self.selected_by in higher else {}
        return higher | validation | dict.fromkeys(COSTS, False)

    @cached_property
    def records(self) -> list[CellRecord]:
        kept = (r for r in self.run.results if r.id.dataset not in self.drop and r.id.model not in self.drop)
        return sorted(kept, key=lambda record: (record.id.repeat, record.id.fold))

    @cached_property
    def datasets(self) -> tuple[str, ...]:
        return self._names([*self.run.description.datasets, *(r.id.dataset for r in self.records)])

    @cached_property
    def models(self) -> tuple[str, ...]:
        return self._names([*self.run.description.models, *(r.id.model for r in self.records)])

    @cached_property
    def sections(self) -> list["Section"]:
        cells: dict[tuple[float, float], dict[tuple[str, str], list[CellRecord]]] = defaultdict(dict)
        for record in self.records:
            cell = record.id
            cells[cell.noise, cell.labelled].setdefault((cell.dataset, cell.model), []).append(record)
        return [Section(self, *setting, cells[setting]) for setting in sorted(cells) or [(0.0, 1.0)]]

    @cached_property
    def noisy(self) -> bool:
        return any(record.id.noise for record in self.records)

    @cached_property
    def partly_labelled(self) -> bool:
        return any(record.id.labelled < 1 for record in self.records)

    @cached_property
    def stored(self) -> dict[str, str]:
        """The models whose results were copied, each with the shipped config that they come from."""
        sources = {record.id.model: record.stored for record in self.records if record.stored}
        return {model: sources[model] for model in self.models if model in sources}

    @property
    def stored_caption(self) -> str:
        computed = [model for model in self.models if model not in self.stored]
        if 0 < len(computed) < len(self.stored):
            return f"stored results for every model but {listed(computed)}"
        return f"stored results for {listed(self.stored)}" if self.stored else ""

    @property
    def stored_notes(self) -> list[str]:
        if not self.stored:
            return []
        return [
            f"The results of {listed(self.stored)} were not computed in this run. They are those that "
            f"trkm-bench stores for its experiment {listed(dict.fromkeys(self.stored.values()))}, on the "
            "same data, splits and protocol. Their times and memory are left out."
        ]

    @cached_property
    def kernels(self) -> dict[str, str]:
        """Each model's kernel in words. A model with no kernel is not listed."""
        described = self.run.description.models
        return {
            name: " or ".join(_KERNELS.get(kernel, kernel) for kernel in described[name].kernels)
            for name in self.models
            if name in described and described[name].kernels
        }

    @property
    def kernel_caption(self) -> str:
        users = defaultdict(list)
        for model, kernel in self.kernels.items():
            users[kernel].append(model)
        if len(users) == 1 and len(self.kernels) == len(self.models):
            return f"{next(iter(users))} kernel"
        return "; ".join(f"{kernel} kernel in {listed(models, limit=6)}" for kernel, models in users.items())

    def _names(self, names: list[str]) -> tuple[str, ...]:
        return tuple(name for name in dict.fromkeys(names) if name not in self.drop)


@dataclass(frozen=True)
class Section:
    study: Study
    noise: float
    labelled: float
    cells: dict[tuple[str, str], list[CellRecord]]  # by dataset and model, in order of split

    @property
    def setting(self) -> str:
        """What sets this section apart, such as 'noise 10%'; empty in a plain run."""
        noise = [f"noise {percent(self.noise)}"] if self.study.noisy else []
        return ", ".join(
            noise + ([f"labelled {percent(self.labelled)}"] if self.study.partly_labelled else [])
        )

    @property
    def noise_notes(self) -> list[str]:
        reading = self.study.run.description.noise_description
        return [sentence(f"Noise: {reading}")] if self.study.noisy and reading else []

    def conditions(self, model: str | None = None) -> str:
        """What a caption must say for its table to be understood: the splits, noise, labels and kernel."""
        noise = ""
        if self.study.noisy:
            protocol = self.study.run.description.protocol
            noise = _NOISE[protocol.get("noise_kind", "rows")] if self.noise else "no noise"
            noise = noise.format(percent(self.noise), "all" if protocol.get("noisy_test") else "training")
        labelled = f"{percent(self.labelled)} labelled" if self.study.partly_labelled else ""
        about_models = [self.study.kernel_caption, self.study.stored_caption]
        if model:
            about_models = [f"{self.study.kernels[model]} kernel"] if model in self.study.kernels else []
        return "; ".join(filter(None, [self.design_words, noise, labelled, *about_models]))

    def captioned(self, title: str, model: str | None = None) -> str:
        """A caption about one `model` leaves out the others' kernels."""
        return "; ".join(filter(None, [title, self.conditions(model)]))

    def titled(self, title: str) -> str:
        return f"{title}, {self.setting}" if self.setting else title

    def records(self, dataset: str, model: str) -> list[CellRecord]:
        return self.cells.get((dataset, model), [])

    def finished(self, dataset: str, model: str) -> list[CellRecord]:
        return [record for record in self.records(dataset, model) if record.status == "ok"]

    @cached_property
    def designs(self) -> dict[str, SplitDesign]:
        reached: dict[str, set[int]] = defaultdict(set)
        for (dataset, _), records in self.cells.items():
            reached[dataset].update(record.id.repeat for record in records)
        description, designs = self.study.run.description, {}
        for name in self.study.datasets:
            # A dataset that could not be loaded has no description, and only failed cells.
            about = description.datasets.get(name, DatasetDescription("", 0, 0))
            folds = (r.id.fold + 1 for model in self.study.models for r in self.records(name, model))
            designs[name] = SplitDesign(
                about.design,
                sorted(reached[name]),
                max([about.n_splits, *folds]),
                about.redrawn,
                description.protocol.get("test_size"),
            )
        return designs

    @property
    def tested_designs(self) -> dict[str, SplitDesign]:
        """Those of the datasets on which any model finished."""
        ran = {dataset for dataset, model in self.cells if self.finished(dataset, model)}
        return {dataset: design for dataset, design in self.designs.items() if dataset in ran}

    @property
    def design_words(self) -> str:
        return caption_words(self.tested_designs.values())

    @property
    def has_several_splits(self) -> bool:
        return any(len(design.splits) > 1 for design in self.designs.values())

    def n_splits(self, dataset: str) -> int:
        return len(self.designs[dataset].splits)

    @cached_property
    def comparison(self) -> Comparison:
        study = self.study
        table = self.scores(study.ranked_by)
        return compare(table, study.alpha, study.control, study.missing_last, study.post_hoc, study.rope)

    def compared_by(self, metric: str) -> Comparison:
        """The other metrics' tables show only means and ranks, so their tests over splits are skipped."""
        if metric == self.study.ranked_by:
            return self.comparison
        table = replace(self.scores(metric), repeats={})
        return compare(table, self.study.alpha, missing_last=self.study.missing_last)

    def scores(self, metric: str) -> ScoreTable:
        study, description, style = self.study, self.study.run.description, saved_style(metric)
        means = np.full((len(study.datasets), len(study.models)), nan)
        repeated, partial = {}, []
        for i, (dataset, design) in enumerate(self.designs.items()):
            scores = self._by_split(dataset, metric)
            # A fold without the rare class has no AUC, for any model. The other folds still give a mean.
            defined = scores[np.isfinite(scores).any(axis=1)]
            complete = [len(self.finished(dataset, model)) == len(scores) for model in study.models]
            if len(defined):
                means[i] = np.where(complete, [fsum(column) / len(defined) for column in defined.T], nan)
            if len(defined) < len(scores) and np.isfinite(means[i]).any():
                partial.append(f"{dataset} ({len(defined)} of {len(scores)})")
            if not design.is_single and (overlap := self._overlap(dataset)):
                evidence = design.evidence(np.where(complete, scores, nan), overlap)
                if len(usable := evidence.scores[np.isfinite(evidence.scores).any(axis=1)]) > 1:
                    repeated[dataset] = replace(evidence, scores=usable)
        notes = [*self.noise_notes, *study.stored_notes, *drop_notes(study.drop)]
        if metric in IN_TARGET_UNITS and len(study.datasets) > 1:
            notes.append(_UNITS_NOTE)
        if partial:
            notes.append(f"Only splits on which the metric is defined count: {listed(partial, limit=8)}.")
        measured = study.selected_by if metric == "cv_score" else metric
        # Models that are equal by construction predict alike, but their times and memory may differ.
        same_as = {
            name: m.same_as for name, m in description.models.items() if m.same_as and metric not in COSTS
        }
        return ScoreTable(
            name=self.titled(study.name or description.name),
            can_repeat=not study.stored,
            metric=metric,
            higher_is_better=study.directions[metric],
            datasets=study.datasets,
            models=study.models,
            scores=means,
            repeats=repeated,
            same_as=same_as,
            fingerprints={name: dataset.fingerprint for name, dataset in description.datasets.items()},
            notes=tuple(notes),
            unit_free=measured not in (*IN_TARGET_UNITS, *COSTS),
            conditions=self.conditions(),
            qualifiers=study.kernels if len(set(study.kernels.values())) > 1 else {},
            unit=style.unit,
            scale=style.scale,
            margins=self._margins(metric, means) if metric in TIMES else None,
            unmeasured=self._unmeasured(metric),
            single_splits={name: design.kind for name, design in self.designs.items() if design.is_single},
        )

    def _by_split(self, dataset: str, metric: str) -> np.ndarray:
        scores = np.full((self.n_splits(dataset), len(self.study.models)), nan)
        rows = {split: row for row, split in enumerate(self.designs[dataset].splits)}
        for j, model in enumerate(self.study.models):
            for record in self.finished(dataset, model):
                scores[rows[record.id.repeat, record.id.fold], j] = value_of(record, metric)
        return scores

    def _overlap(self, dataset: str) -> float | None:
        """The test rows per training row, over all of the dataset's splits."""
        sizes = {
            (record.id.repeat, record.id.fold): (record.n_test, record.n_train)
            for model in self.study.models
            for record in self.finished(dataset, model)
            if record.n_train and record.n_test
        }
        if not sizes:
            return None
        tested, trained = map(sum, zip(*sizes.values(), strict=True))
        return tested / trained

    def _margins(self, metric: str, means: np.ndarray) -> np.ndarray:
        margins = np.empty_like(means)
        for (i, j), seconds in np.ndenumerate(means):
            margins[i, j] = margin(
                self.records(self.study.datasets[i], self.study.models[j]), metric, seconds
            )
        return margins

    def _unmeasured(self, metric: str) -> tuple[str, ...]:
        """The models that finished a dataset without this metric, although another model has it there.

        A model that gives no decision scores has no AUC, and one whose predictions were made elsewhere has
        no times. That is no failure, and must not cost the other models the dataset.
        """
        has_it = {
            cell: any(isfinite(value_of(record, metric)) for record in records)
            for cell, records in self.cells.items()
            if self.finished(*cell)
        }
        possible = {dataset for (dataset, _), has in has_it.items() if has}
        lacking = {model for (dataset, model), has in has_it.items() if dataset in possible and not has}
        return tuple(model for model in self.study.models if model in lacking)
