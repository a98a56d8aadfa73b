"""A run on the suite uci90 among the 179 classifiers of Fernandez-Delgado, Cernadas, Barro and Amorim.

printed/delgado2014.csv holds their accuracies (JMLR 15, 2014), from a public copy of their results file.
Each is a mean over the four published splits, in percent with one decimal. An empty cell is missing there.
"""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from trkm_bench.data.catalogue import find_entry
from trkm_bench.english import listed
from trkm_bench.papers.published import PRINTED
from trkm_bench.report.study import Section
from trkm_bench.stats.intervals import MeanDifference, mean_difference
from trkm_bench.store import DatasetDescription, ModelDescription

KEY = "delgado2014"
TITLE = "the 179 classifiers of Fernandez-Delgado, Cernadas, Barro and Amorim (JMLR 15, 2014)"
_N_SPLITS = 4
_ROUNDING = 0.05 + 1e-9  # A score this near to a published one may be the same score.
_N_LEADERS = 5
_COUNTERPARTS = {
    "SVM": "svm_C",
    "sklearn:SVC": "svm_C",
    "RKMClassifier": "elm_kernel_matlab",  # Both are least squares with a Gaussian kernel.
    "ELM": "elm_matlab",
    "sklearn:RandomForestClassifier": "rf_caret",
}
_TUNING = (
    "The published classifiers were tuned on a split of all rows, so their tuning saw the test rows. "
    "This run's did not, so the comparison may favour them."
)


@dataclass(frozen=True)
class Gap:
    dataset: str
    rows: int
    published: float
    ours: float
    difference: float  # ours less the published


@dataclass(frozen=True)
class Counterpart:
    """The published classifier of the same kind as one of the run's models."""

    name: str
    mean: float
    interval: MeanDifference | None  # of ours less the published, at 95%; None on a single dataset
    gaps: list[Gap]  # on every dataset


@dataclass(frozen=True)
class Standing:
    """The counts are of published classifiers, by mean accuracy over the datasets that each has."""

    model: str
    mean: float
    better: int
    equal: int
    worse: int
    counterpart: Counterpart | None


@dataclass(frozen=True)
class AmongPublished:
    run: str
    datasets: list[str]  # those that are compared
    models: list[Standing]
    leaders: dict[str, float]  # the best means of the published classifiers that have all these datasets
    notes: list[str]
    table: str = KEY
    metric: str = "accuracy"


def among_published(section: Section) -> AmongPublished | None:
    """None if the section has no dataset of the suite, or has noise or unlabelled rows."""
    study, description = section.study, section.study.run.description
    members = [name for name in study.datasets if name.startswith("uci90/")]
    if not members or (description.task, section.noise, section.labelled) != ("classification", 0, 1):
        return None
    published = pd.read_csv(PRINTED / f"{KEY}.csv", index_col=0).add_prefix("uci90/", axis="index")
    if not (members := [name for name in members if name in published.index]):
        return None

    scores = section.scores("accuracy")
    ours = 100 * pd.DataFrame(scores.scores, list(scores.datasets), list(scores.models)).loc[members]
    ours = ours.dropna(axis="columns", how="all")
    left_out = _left_out(ours, description.datasets)
    ours = ours.drop([name for names in left_out.values() for name in names])
    published = published.loc[ours.index].dropna(axis="columns", how="all")

    notes = [_TUNING, *study.stored_notes]
    if study.selected_by != "accuracy":
        notes.append(f"The run selects by {study.selected_by}, and the published classifiers by accuracy.")
    if missing := published.isna().to_numpy().sum():
        notes.append(
            f"Published scores that are missing: {missing} of {published.size:,}. None is filled in: each "
            "classifier is compared with ours on the datasets that it has, so places can differ from the "
            "order of the means."
        )
    notes += [f"Left out, because {why}: {listed(names, limit=8)}." for why, names in left_out.items()]
    if unfinished := [model for model in study.models if model not in ours.columns]:
        notes.append(f"Not placed, for want of any finished dataset: {listed(unfinished)}.")

    standings = [_standing(ours[model], published, description.models[model]) for model in ours if len(ours)]
    leaders = published.mean(skipna=False).dropna().nlargest(_N_LEADERS).to_dict()
    run = section.titled(study.name or description.name)
    return AmongPublished(run, list(ours.index), standings, leaders, notes)


def _left_out(ours: pd.DataFrame, described: dict[str, DatasetDescription]) -> dict[str, list[str]]:
    """The datasets that cannot be compared, by reason. All models are placed on the same ones."""
    names = defaultdict(list)
    for name, scores in ours.iterrows():
        if scores.empty or scores.isna().any():
            names["a model has not finished all four splits"].append(name)
        elif why := _departure(name, described[name]):
            names[why].append(name)
    return names


def _departure(name: str, ours: DatasetDescription) -> str | None:
    entry = find_entry(name)
    published = (entry.info([]).source, entry.features, sorted(entry.class_counts))
    if (ours.source, ours.features, sorted(ours.class_counts.values())) != published:
        return "the source, columns or classes are not the catalogue's"
    if (ours.design, ours.n_splits, ours.subjects) != ("given", _N_SPLITS, 0):
        return "the splits are not the published ones"
    if ours.copies_together:
        return "copies of test rows were kept out of training (`duplicates: apart` leaves them in)"
    return None


def _standing(ours: pd.Series, published: pd.DataFrame, model: ModelDescription) -> Standing:
    differences = published.rsub(ours, axis="index")
    # The mean skips a classifier's missing datasets on both sides, so hard ones that it lacks cannot help it.
    leads = differences.mask(differences.abs() <= _ROUNDING, 0).mean().round(9)
    better, equal, worse = (int(np.sum(np.sign(leads) == sign)) for sign in (-1, 0, 1))
    name = _counterpart_name(model)
    counterpart = _counterpart(ours, published[name]) if name else None
    return Standing(ours.name, ours.mean(), better, equal, worse, counterpart)


def _counterpart_name(model: ModelDescription) -> str | None:
    if set(model.kernels) - {"rbf"} or model.params.get("class_weight") or model.params.get("landmarks"):
        return None
    return _COUNTERPARTS.get(re.sub(r"^sklearn\..*[:.]", "sklearn:", model.estimator))


def _counterpart(ours: pd.Series, published: pd.Series) -> Counterpart:
    """None of the counterparts lacks a dataset of the suite."""
    differences = ours - published
    gaps = [
        Gap(name, find_entry(name).rows, published[name], ours[name], differences[name])
        for name in ours.index
    ]
    return Counterpart(published.name, published.mean(), mean_difference(differences.to_numpy(), 0.05), gaps)
