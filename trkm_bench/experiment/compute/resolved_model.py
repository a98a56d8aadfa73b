"""A model as a worker gets it: all that is needed to build its estimator."""

from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone
from sklearn.utils import get_tags

from trkm_bench.experiment.plugins.loading import Plugin
from trkm_bench.grids import Grid

MIXINS = {"classification": ClassifierMixin, "regression": RegressorMixin}


@dataclass(frozen=True)
class ResolvedModel:
    name: str
    task: str
    estimator: type | Plugin
    params: dict[str, Any]
    grid: Grid
    citation: str = ""
    predictions: Path | None = None  # In place of an estimator, this folder holds another program's answers.
    stored: str = ""  # If this names a shipped config, the results are copied from its reference results.

    @property
    def reference(self) -> str:
        if self.predictions:
            return f"predictions in {self.predictions.name}"
        return self.estimator.reference if isinstance(self.estimator, Plugin) else self.estimator.__name__

    def estimator_class(self) -> type:
        found = self._source()
        return found if isinstance(found, type) else type(found)

    def _source(self) -> Any:
        return self.estimator.load() if isinstance(self.estimator, Plugin) else self.estimator

    def build(self, seed: int = 0) -> Any:
        """A new estimator. One that would draw from an unseeded generator gets `seed`."""
        nested = {name: value for name, value in self.params.items() if "__" in name}
        own = {name: value for name, value in self.params.items() if name not in nested}
        if not isinstance(instance := self._source(), type):
            own, nested = clone(instance).get_params(deep=False), self.params
        estimator = self.estimator_class()(**own)
        if kind_of(estimator) is None:
            estimator = _tagged(type(estimator), self.task)(**own)
        seeds = {
            name: seed
            for name, value in estimator.get_params().items()
            if name.rpartition("__")[2] == "random_state" and value is None
        }
        estimator.set_params(**seeds | nested)
        return estimator


def kind_of(estimator: Any) -> str | None:
    return get_tags(estimator).estimator_type if hasattr(estimator, "__sklearn_tags__") else None


def _tagged(cls: type, task: str) -> type:
    """A class that scikit-learn knows the kind of, though it lists its mixin last, or has none."""
    tags = get_tags(type("Plain", (MIXINS[task], BaseEstimator), {})())
    return type(cls.__name__, (cls,), {"__sklearn_tags__": lambda self: deepcopy(tags)})
