"""SVM and SVR: the problems that LIBSVM solves, walked along C and solved to full precision.

With f(x) = k(x, X) a + b, both duals are

    minimise  a'Ka / 2 - y'a + epsilon |a|_1   subject to  e'a = 0,

where SVM has epsilon = 0 and 0 <= y_i a_i <= C, and SVR has -C <= a_i <= C. A row's weight multiplies its C.
"""

from typing import ClassVar

import numpy as np

from trkm_bench.arrays import Flags, Floats
from trkm_bench.models.base import checks
from trkm_bench.models.base.classifier import PathClassifier
from trkm_bench.models.base.model import PathRegressor, given_or, target_spread
from trkm_bench.models.base.points import Points, runs
from trkm_bench.models.base.ranges import PENALTIES, TARGET_PENALTIES
from trkm_bench.models.base.weights import ClassWeight
from trkm_bench.models.docstrings import documented
from trkm_bench.solvers.box_qp import solve_box_qp
from trkm_bench.solvers.spaces.functions import Functions
from trkm_bench.solvers.spaces.space import Space

_MANY_ROWS = 800  # a single fit on more rows than this starts from a sample
_FEW_ROWS = 2500  # so many may always join at once, as one more round would cost more than they do
_NEAR_MARGIN = 1.1  # a row with a smaller y f(x) may yet become a support vector


@documented
class SVM(PathClassifier):
    """Support vector machine: the soft-margin classifier, solved to full precision.

    Parameters
    ----------
    C : float
        The weight of the hinge loss. A smaller one is smoother.
    {kernel}
    {class_weight}

    {attributes}
    {support}

    References
    ----------
    Cortes and Vapnik, Machine Learning 20, 1995.

    {example}
    >>> round(SVM(C=10, sigma=8).fit(X, y).score(X_test, y_test), 2)
    0.98
    """

    takes_weights = True
    merges_rows = True
    walked: ClassVar = ("C",)
    smoother: ClassVar = {"C": -1}
    row_powers: ClassVar = {"C": -1}
    penalty_grid: ClassVar = {"C": PENALTIES}

    def __init__(
        self,
        C: float = 1.0,
        kernel: str = "rbf",
        sigma: float | None = None,
        landmarks: int | None = None,
        class_weight: ClassWeight = None,
    ) -> None:
        self.C, self.kernel, self.sigma, self.landmarks = C, kernel, sigma, landmarks
        self.class_weight = class_weight

    def solve(self, space: Space, y: Floats, points: Points) -> Functions:
        """One large fit starts from a sample, and takes in the rows near its margin until none is left out.

        A row beyond the margin has a = 0, so the answer is that of all rows.
        """
        working = _first_rows(y) if len(points) == 1 and len(y) > _MANY_ROWS else np.ones(len(y), bool)
        while True:
            rows = np.flatnonzero(working)
            dual, limits = space.kernel_dual(rows), points["C"][:, None] * (y * space.sample_weight)[rows]
            solved = solve_box_qp(
                dual.Q, y[rows], np.minimum(limits, 0), np.maximum(limits, 0), has_bias=True
            )
            fitted = dual.functions(solved.a, solved.converged).scaled(1.0, plus=solved.bias)
            fitted = fitted.supported_by(space.rows[rows[solved.a.any(axis=0)]])
            if working.all():
                return fitted
            margins = y * fitted.compact()(space.X)[0]
            if (margins[~working] > 1).all():
                return fitted
            near = np.flatnonzero(~working & (margins < _NEAR_MARGIN))
            worst = near[np.argsort(margins[near])[: max(len(rows), _FEW_ROWS)]]
            working[worst] = True
            if working.mean() > 0.5:  # leaving out the rest would save little
                working[:] = True


def _first_rows(y: Floats) -> Flags:
    """Every tenth row of each class."""
    chosen = np.zeros(len(y), dtype=bool)
    for label in (1, -1):
        chosen[np.flatnonzero(y == label)[::10]] = True
    return chosen


@documented
class SVR(PathRegressor):
    """Support vector regression: errors of up to epsilon cost nothing, and larger ones cost linearly.

    Parameters
    ----------
    C : float or None
        The weight of the loss. A smaller one is smoother. None uses the target's standard deviation.
    epsilon : float or None
        The half-width of the tube, in the target's units. None uses a tenth of that standard deviation.
    {kernel}

    {attributes}
    {support}

    References
    ----------
    Drucker, Burges, Kaufman, Smola and Vapnik, NIPS 9, 1996.

    {example}
    >>> round(SVR(sigma=8).fit(X, y).score(X_test, y_test), 2)
    0.38
    """

    takes_weights = True
    walked: ClassVar = ("epsilon", "C")
    allowed: ClassVar = {"C": checks.POSITIVE.or_none(), "epsilon": checks.NOT_NEGATIVE.or_none()}
    smoother: ClassVar = {"C": -1, "epsilon": +1}
    row_powers: ClassVar = {"C": -1}
    penalty_grid: ClassVar = {"C": TARGET_PENALTIES}

    def __init__(
        self,
        C: float | None = None,
        epsilon: float | None = None,
        kernel: str = "rbf",
        sigma: float | None = None,
        landmarks: int | None = None,
    ) -> None:
        self.C, self.epsilon = C, epsilon
        self.kernel, self.sigma, self.landmarks = kernel, sigma, landmarks

    def solve(self, space: Space, y: Floats, points: Points) -> Functions:
        dual, fits, level = space.kernel_dual(np.arange(len(y))), [], y.mean()
        spread = target_spread(y, space.sample_weight)
        penalties, tubes = given_or(points["C"], spread), given_or(points["epsilon"], spread / 10)
        for run in runs(tubes):
            C, epsilon = penalties[run, None] * space.sample_weight, tubes[run.start]
            solved = solve_box_qp(dual.Q, y - level, -C, C, epsilon, has_bias=True)
            fitted = dual.functions(solved.a, solved.converged).scaled(1.0, plus=solved.bias + level)
            fits.append(fitted.supported_by(space.rows[solved.a.any(axis=0)]))
        return Functions.stack(fits)
