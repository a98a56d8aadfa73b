"""The table that every test starts from: one score per dataset and model."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

# Accuracies of different counts are much further apart than this, so only equal counts tie.
COUNT_TOLERANCE = 1e-12
# Regression errors this close differ by a solver's rounding, not by the model.
ERROR_TOLERANCE = 1e-6

RESAMPLED_T = "corrected resampled t-test"
CROSS_VALIDATED_T = "corrected cross-validation t-test"
PAIRED_T = "paired t-test"


@dataclass(frozen=True)
class Repeats:
    """The scores behind one dataset's means, with a row for each split that counts as evidence."""

    scores: np.ndarray  # (splits, models), NaN where missing
    overlap: float  # test rows per training row; 0 where every repeat draws new data
    test: str = RESAMPLED_T


@dataclass(frozen=True)
class ScoreTable:
    name: str
    metric: str
    higher_is_better: bool
    datasets: tuple[str, ...]
    models: tuple[str, ...]
    scores: np.ndarray  # (datasets, models), NaN where missing
    repeats: Mapping[str, Repeats] = field(default_factory=dict)
    same_as: Mapping[str, str] = field(default_factory=dict)  # models that are another by construction
    fingerprints: Mapping[str, str] = field(default_factory=dict)  # of each dataset's content, where known
    notes: tuple[str, ...] = ()
    unit_free: bool = True  # whether a difference means the same on every dataset, as one of accuracies does
    conditions: str = ""  # what every caption must say, such as the kernel and the kind of noise
    qualifiers: Mapping[str, str] = field(default_factory=dict)  # what sets a model apart, such as its kernel
    unit: str = ""  # the one in which the scores are shown
    scale: float = 1.0  # a score is multiplied by this to be shown
    margins: np.ndarray | None = None  # for timings: how far each score may be off, either way
    unmeasured: tuple[str, ...] = ()  # models that ran but cannot have this metric, so are not ranked
    single_splits: Mapping[str, str] = field(default_factory=dict)  # the design of each one-split dataset
    can_repeat: bool = True  # false where stored results fix the splits

    def heading(self, model: str) -> str:
        return f"{model} ({self.qualifiers[model]})" if model in self.qualifiers else model

    def captioned(self, title: str) -> str:
        return f"{title}; {self.conditions}" if self.conditions else title

    @property
    def direction(self) -> str:
        return "higher is better" if self.higher_is_better else "lower is better"

    @property
    def tolerance(self) -> float:
        """Scores within this relative distance are tied."""
        return COUNT_TOLERANCE if self.higher_is_better and self.metric != "r2" else ERROR_TOLERANCE

    def without(self, datasets: Collection[str] = (), models: Collection[str] = ()) -> "ScoreTable":
        rows = [i for i, dataset in enumerate(self.datasets) if dataset not in datasets]
        columns = [j for j, model in enumerate(self.models) if model not in models]
        return replace(
            self,
            datasets=tuple(self.datasets[i] for i in rows),
            models=tuple(self.models[j] for j in columns),
            scores=self.scores[rows][:, columns],
            margins=None if self.margins is None else self.margins[rows][:, columns],
            repeats={
                dataset: replace(repeats, scores=repeats.scores[:, columns])
                for dataset, repeats in self.repeats.items()
                if dataset not in datasets
            },
        )
