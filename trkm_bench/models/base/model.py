"""What all our estimators share. A model solves many grid points at once, and `fit` is that with one."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from trkm_bench.arrays import Flags, Floats, Indices
from trkm_bench.errors import InputError
from trkm_bench.grids import Block, Grid
from trkm_bench.models.base import checks
from trkm_bench.models.base.costs import fit_bytes, require_memory
from trkm_bench.models.base.declaration import mistakes
from trkm_bench.models.base.points import Points
from trkm_bench.models.base.ranges import SIGMAS
from trkm_bench.models.base.weights import combined_weights
from trkm_bench.solvers.spaces.functions import Functions
from trkm_bench.solvers.spaces.kernel_cache import KernelCache
from trkm_bench.solvers.spaces.kernels import data_scale, variance
from trkm_bench.solvers.spaces.space import Space

Evaluate = Callable[[Functions], Floats]
TrainingSet = tuple[Floats, np.ndarray, Floats | None]  # the rows, their targets or class codes, and weights
Method = TypeVar("Method", bound=Callable)
_SAY_HOW_TO_SOLVE = {"takes_weights", "solve", "plane", "bounds"}


class Solution(Protocol):
    """A model at several grid points. `Functions`, with one function per point, is the simplest kind."""

    @property
    def converged(self) -> Flags: ...

    def outputs(self, evaluate: Evaluate) -> Floats:
        """A row per point, given the way to evaluate functions on the rows in question."""

    def compact(self) -> Self: ...


def same_as_walk(method: Method) -> Method:
    """Marks a method whose work the fast search can do without calling it. An override loses the mark."""
    vars(method)["same_as_walk"] = True
    return method


class Derived:
    """A fitted attribute that is worked out when it is read. Unlike a property, it can be assigned to."""

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self._compute = compute

    def __get__(self, model: object, _owner: type | None = None) -> Any:
        return self if model is None else self._compute(model)


class ModelWithoutWeights:
    @same_as_walk
    def fit(self: Any, X: ArrayLike, y: ArrayLike) -> Any:
        """Fit the model. It cannot weigh its rows."""
        return PathModel.fit(self, X, y)


class PathModel(BaseEstimator, ABC):
    """A subclass writes `solve`. Every attribute here is optional, and docs/new-model.md explains them."""

    # The defaults for a model whose __init__ does not take these.
    kernel: str = "rbf"
    sigma: float | None = None
    landmarks: int | None = None

    walked: ClassVar[tuple[str, ...]] = ()
    """The numeric parameters that `solve` takes many values of at once. A search calls this a walk."""
    follows: ClassVar[Mapping[str, str]] = {}
    """A second plane's parameters, each with the first plane's parameter that it defaults to."""
    allowed: ClassVar[Mapping[str, checks.Allowed]] = {}
    """The values that parameters may take. A walked parameter that is not listed must be positive."""
    smoother: ClassVar[Mapping[str, int]] = {}
    """Breaks ties, in this order: +1 for a setting that regularises more as it grows, -1 for less."""
    row_powers: ClassVar[Mapping[str, int]] = {}
    """The power of the row count by which a parameter must change to keep its weight per row."""
    penalty_grid: ClassVar[Block] = {}
    """The default grid, apart from sigma."""
    takes_weights: ClassVar[bool] = False
    """Whether the equations use `space.sample_weight`. Only then does `fit` take a sample_weight."""
    sees_only_kernel: ClassVar[bool] = False
    """Whether sigmas with equal kernels give equal models, so that a search need solve only one of them."""
    merges_rows: ClassVar[bool] = False
    """Whether a search may merge interchangeable rows, as `solvers.spaces.merging` explains."""
    penalises_weights: ClassVar[bool] = False
    """Whether the penalty is |w|^2 on the kernel's coefficients, as in the twin SVMs, and not w'Kw."""

    def __init_subclass__(cls, **options: Any) -> None:
        """A class with equations of its own takes no weights unless it says so, whatever its parents do.

        scikit-learn's tools look at the signature of `fit` to see whether they may pass weights.
        """
        author = next(vars(base) for base in cls.__mro__ if vars(base).keys() & _SAY_HOW_TO_SOLVE)
        cls.takes_weights = author.get("takes_weights", False)
        cls.merges_rows = cls.takes_weights and author.get("merges_rows", False)
        cls.sees_only_kernel = cls.merges_rows or author.get("sees_only_kernel", False)
        if cls.fit in (PathModel.fit, ModelWithoutWeights.fit):
            cls.fit = PathModel.fit if cls.takes_weights else ModelWithoutWeights.fit  # type: ignore[method-assign, assignment]
        super().__init_subclass__(**options)

    @same_as_walk
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """A row with a `sample_weight` of 2 counts as two equal rows, and one with 0 is left out."""
        self.check_params()
        return self._fit(*self._training_set(X, y, sample_weight))

    @abstractmethod
    def solve(self, space: Space, y: Floats, points: Points) -> Solution:
        """Fit at every point, which has the columns of `settings`. The points are distinct and sorted."""

    def settings(self, points: Points) -> Points:
        """The numbers on which the solution depends. Points with equal settings are solved once."""
        return points

    def points(self, columns: Mapping[str, Floats], count: int = 1) -> Points:
        """Grid points, completed with this estimator's own parameters. NaN stands for None."""
        full: dict[str, Floats] = {}
        for name in sorted(self.walked, key=lambda name: name in self.follows):
            full[name] = (
                columns[name] if name in columns else np.full(count, getattr(self, name), dtype=float)
            )
            if name in self.follows:
                full[name] = np.where(np.isnan(full[name]), full[self.follows[name]], full[name])
        return Points(full, count)

    def preferences(self, grid: Mapping[str, Floats]) -> list[Floats]:
        """Keys that break ties, from the grid's parameters and settings. The first counts most."""
        return [sign * grid[name] for name, sign in {"sigma": 1, **self.smoother}.items() if name in grid]

    def default_grid(self) -> Grid:
        searches_sigma = self.kernel == "rbf" and "sigma" in vars(self)
        return {**self.penalty_grid, **({"sigma": SIGMAS} if searches_sigma else {})}

    @classmethod
    def walk_replaces(cls, *methods: str) -> bool:
        """A subclass that fits or predicts in its own way must be scored through those methods."""
        return all(hasattr(getattr(cls, name, None), "same_as_walk") for name in methods)

    def check_params(self) -> None:
        if mistake := next(mistakes(self), None):
            raise InputError(f"{type(self).__name__}: {mistake}")
        for name, value in vars(self).items():
            self.check_value(name, value)

    def check_value(self, name: str, value: object) -> None:
        first = self.follows.get(name, name)
        rule = (
            self.allowed.get(first) or _COMMON.get(name) or (checks.POSITIVE if name in self.walked else None)
        )
        if rule and not (rule.test(value) or (value is None and name in self.follows)):
            raise InputError(f"{type(self).__name__}: {name} must be {rule.wording}, not {value!r}.")

    @property
    def is_exact(self) -> bool:
        """Whether it uses the whole Gaussian kernel, with a coefficient for every row."""
        return self.kernel == "rbf" and self.landmarks is None

    def n_coefficients(self, rows: int, features: int) -> int:
        """How many coefficients each fitted function has."""
        return min(rows, features if self.kernel == "linear" else self.landmarks or rows)

    def carry_over(self, ratio: float) -> dict[str, float]:
        """The parameters that must change for `ratio` times as many rows to give the same trade-off."""
        if self.penalises_weights and self.is_exact:
            ratio **= 2  # the same function is also spread over that many more coefficients
        values = self.get_params()
        powers = {name: self.row_powers.get(self.follows.get(name, name)) for name in values}
        return {name: values[name] * ratio**power for name, power in powers.items() if power and values[name]}

    def row_weights(self, y: ArrayLike, sample_weight: ArrayLike | None) -> Floats | None:
        """The weights of these training rows, or None if each has a weight of 1."""
        return combined_weights(y, sample_weight)

    def kernel_width(
        self, X: Floats, rows: Indices | slice = slice(None), weights: Floats | None = None
    ) -> float | None:
        """The sigma in force for these training rows. The linear kernel has none."""
        return None if self.kernel == "linear" else float(self.sigma or data_scale(X[rows], weights))

    def solve_rows(
        self,
        pool: KernelCache,
        rows: Indices,
        y: np.ndarray,
        sigma: float | None,
        points: Points,
        weights: Floats | None = None,
    ) -> Solution:
        """Fit on some rows of a pool. `y` covers the whole pool, and `weights` only these rows."""
        if weights is not None:
            rows, weights = rows[weights > 0], weights[weights > 0]
        return self.solve(pool.space(rows, sigma, self.landmarks, weights=weights), y[rows], points)

    @Derived
    def coef_(self) -> Floats:
        return np.concatenate(
            [f.weights if f.basis.centres is None else f.weights @ f.basis.centres for f in self._linear()]
        )

    @Derived
    def intercept_(self) -> Floats:
        return np.concatenate([functions.bias for functions in self._linear()])

    @Derived
    def support_(self) -> Indices:
        if found := [rows for functions in self._functions() for rows in functions.support]:
            return np.unique(np.concatenate(found))
        raise AttributeError(f"{type(self).__name__} has no support vectors among its training rows.")

    def _linear(self) -> list[Functions]:
        found = self._functions()
        if not found or not all(functions.basis.is_linear for functions in found):
            raise AttributeError(
                'Only a model that was fitted with kernel="linear" has coef_ and intercept_.'
            )
        return found

    def _functions(self) -> list[Functions]:
        """What `fit` found. A twin's solution holds its planes as `functions`."""
        check_is_fitted(self)
        found = (getattr(solution, "functions", solution) for solution in self._solutions())
        return [functions for functions in found if isinstance(functions, Functions)]

    def _solutions(self) -> list[Solution]:
        return [self.solution_]

    @abstractmethod
    def _training_set(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> TrainingSet:
        """The arguments of `fit`, checked and as arrays."""

    def _fit(self, X: Floats, y: np.ndarray, weights: Floats | None = None) -> Self:
        rows, features = X.shape
        require_memory(self, rows, features, fit_bytes(self, rows, features, weighted=weights is not None))
        self.sigma_, point = self.kernel_width(X, weights=weights), self.settings(self.points({}))
        solution = self.solve_rows(KernelCache(X), np.arange(len(X)), y, self.sigma_, point, weights)
        self.solution_ = solution.compact()
        self.converged_ = bool(self.solution_.converged[0])
        if not self.converged_:
            warnings.warn(f"{self!r} did not converge.", ConvergenceWarning, stacklevel=3)
        return self

    def _evaluator(self, X: ArrayLike) -> Evaluate:
        check_is_fitted(self)
        rows = validate_data(self, X, reset=False, dtype=np.float64)
        return lambda functions: functions(rows)


_COMMON = {
    "kernel": checks.one_of("rbf", "linear"),
    "sigma": checks.number(
        "a positive number, from 1e-100 to 1e100", lambda sigma: 1e-100 <= sigma <= 1e100
    ).or_none(),
    "rule": checks.one_of("normalised", "raw"),
    "landmarks": checks.whole(1).or_none(),
}


def target_spread(y: Floats, weights: Floats | None = None) -> float:
    """The unit of a regression's default tube and penalties. Rounding makes it 1 for a standardised y."""
    return float(f"{np.sqrt(variance(y, weights)):.9e}") or 1.0


def given_or(values: Floats | float | None, default: float) -> Floats:
    """A parameter's values, with `default` where it was left as None."""
    given = np.asarray(values, dtype=float)
    return np.where(np.isnan(given), default, given)


class PathRegressor(RegressorMixin, PathModel):
    @same_as_walk
    def predict(self, X: ArrayLike) -> Floats:
        evaluate = self._evaluator(X)
        return self.solution_.outputs(evaluate)[0]

    @Derived
    def coef_(self) -> Floats:
        return super().coef_[0]

    @Derived
    def intercept_(self) -> Floats:
        return super().intercept_[0]

    def _training_set(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> TrainingSet:
        rows, targets = validate_data(self, X, y, dtype=np.float64, order="C", y_numeric=True)
        return rows, targets.astype(np.float64), self.row_weights(targets, sample_weight)
