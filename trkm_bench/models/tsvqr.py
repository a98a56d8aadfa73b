"""TSVQR, twin support vector quantile regression. It predicts (f1 + f2) / 2, an estimate of the tau-quantile.

    lower:  minimise  |z|^2 / 2 + c1 tau e'(y - Zz)       + c1 sum (Zz - y + eps1)+
    upper:  minimise  |z|^2 / 2 + c2 (1 - tau) e'(Zz - y) + c2 sum (y + eps2 - Zz)+

Each is ridge quantile regression, on u = y - eps1 and on u = y + eps2. Its dual is
min a'ZZ'a / 2 - u'a on the box [-(1 - tau) c, tau c], and z = Z'a.
"""

from typing import ClassVar

import numpy as np

from trkm_bench.arrays import Floats
from trkm_bench.models.base import checks
from trkm_bench.models.base.points import Points
from trkm_bench.models.base.twin_regressor import TwinRegressor
from trkm_bench.models.docstrings import documented
from trkm_bench.solvers.box_qp import solve_box_qp
from trkm_bench.solvers.spaces.functions import Functions
from trkm_bench.solvers.spaces.space import Space


@documented
class TSVQR(TwinRegressor):
    """Twin support vector quantile regression: the mean of two ridge regressions on a quantile.

    Parameters
    ----------
    {tube}
    tau : float, between 0 and 1
        The quantile of the target to predict. 0.5 is the median.
    {kernel}

    {attributes}
    {support}

    References
    ----------
    Ye, Xu, Zhang, Chen and Shao, Expert Systems with Applications, 2024.

    {example}
    >>> round(TSVQR(tau=0.5, sigma=8).fit(X, y).score(X_test, y_test), 2)
    0.36
    """

    takes_weights = True
    walked: ClassVar = ("tau", "c1", "c2")
    allowed: ClassVar = {
        **TwinRegressor.allowed,
        "tau": checks.number("between 0 and 1", lambda tau: 0 < tau < 1),
    }
    row_powers: ClassVar = {"c1": -1}

    def __init__(
        self,
        c1: float | None = None,
        c2: float | None = None,
        tau: float = 0.5,
        eps1: float | None = None,
        eps2: float | None = None,
        kernel: str = "rbf",
        sigma: float | None = None,
        landmarks: int | None = None,
        centre: bool | None = None,
    ) -> None:
        self.c1, self.c2, self.tau, self.eps1, self.eps2 = c1, c2, tau, eps1, eps2
        self.kernel, self.sigma, self.landmarks, self.centre = kernel, sigma, landmarks, centre

    def bounds(
        self, space: Space, below: Floats, above: Floats, points: Points
    ) -> tuple[Functions, Functions]:
        rows = np.arange(len(space))
        dual = space.plane_dual(rows[:0], rows, ridge=1.0)  # with no rows of its own, S = I and Q = ZZ'

        def quantile(target: Floats, penalty: str) -> Functions:
            boxes, which = points.distinct(tau="tau", c=penalty)
            tau, c = boxes["tau"][:, None], boxes["c"][:, None] * space.sample_weight
            solved = solve_box_qp(dual.Q, target, (tau - 1) * c, tau * c)
            support = space.rows[solved.a.any(axis=0)]
            return dual.functions(solved.a, solved.converged).supported_by(support)[which]

        return quantile(below, "c1"), quantile(above, "c2")
