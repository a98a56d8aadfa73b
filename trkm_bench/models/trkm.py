"""TRKM, the twin restricted kernel machine, for classification and regression.

Each of its two functions depends on its gamma and eta through lambda = gamma * eta, up to a scale and
a constant. The code solves for lambda, and the docstrings lead there from the paper's equations.
"""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from trkm_bench.arrays import Floats
from trkm_bench.grids import Block
from trkm_bench.models.base.classifier import PathClassifier
from trkm_bench.models.base.model import PathModel, PathRegressor, same_as_walk
from trkm_bench.models.base.points import Points, rounded
from trkm_bench.models.base.ranges import PENALTIES
from trkm_bench.models.base.weights import ClassWeight
from trkm_bench.models.docstrings import documented
from trkm_bench.models.rkm import LAMBDA, nearness_to_one
from trkm_bench.solvers.spaces.functions import Functions
from trkm_bench.solvers.spaces.space import Space

LAMBDA2 = "gamma2 * eta2"


class _TRKM(PathModel):
    walked: ClassVar = ("gamma", "eta", "gamma2", "eta2")
    follows: ClassVar = {"gamma2": "gamma", "eta2": "eta"}
    smoother: ClassVar = {LAMBDA: +1, LAMBDA2: +1}
    row_powers: ClassVar = {"gamma": 1}
    penalty_grid: ClassVar[Block] = {"gamma": PENALTIES, "eta": PENALTIES}

    def __init__(
        self,
        gamma: float = 1.0,
        eta: float = 1.0,
        gamma2: float | None = None,
        eta2: float | None = None,
        kernel: str = "rbf",
        sigma: float | None = None,
        landmarks: int | None = None,
    ) -> None:
        self.gamma, self.eta, self.gamma2, self.eta2 = gamma, eta, gamma2, eta2
        self.kernel, self.sigma, self.landmarks = kernel, sigma, landmarks

    def preferences(self, grid: Mapping[str, Floats]) -> list[Floats]:
        return super().preferences(grid) + nearness_to_one(grid, "eta2", "gamma2", "eta", "gamma")

    @staticmethod
    def _lambdas(points: Points) -> dict[str, Floats]:
        return {
            LAMBDA: rounded(points["gamma"] * points["eta"]),
            LAMBDA2: rounded(points["gamma2"] * points["eta2"]),
        }


@documented
class TRKMClassifier(_TRKM, PathClassifier):
    """TRKM-C: one restricted kernel machine for each class. The sign of their sum gives the class.

    Parameters
    ----------
    gamma, eta : float
        The weights of the first function's two penalties. A larger product gamma * eta is smoother.
    gamma2, eta2 : float or None
        The same for the second function. None uses gamma and eta, as the paper does.
    {kernel}
    {class_weight}

    {attributes}

    References
    ----------
    Quadir and Tanveer, Neural Networks 197, 2026.

    {example}
    >>> round(TRKMClassifier(gamma=1, sigma=4).fit(X, y).score(X_test, y_test), 2)
    0.97
    """

    takes_weights = True
    merges_rows = True
    # The paper ties the planes. As eta only multiplies gamma, the same 121 points can give each its own.
    penalty_grid: ClassVar = {"gamma": PENALTIES, "gamma2": PENALTIES, "eta": (1.0,)}

    def __init__(
        self,
        gamma: float = 1.0,
        eta: float = 1.0,
        gamma2: float | None = None,
        eta2: float | None = None,
        kernel: str = "rbf",
        sigma: float | None = None,
        landmarks: int | None = None,
        class_weight: ClassWeight = None,
    ) -> None:
        super().__init__(gamma, eta, gamma2, eta2, kernel, sigma, landmarks)
        self.class_weight = class_weight

    def settings(self, points: Points) -> Points:
        return Points(
            {**self._lambdas(points), "gamma / gamma2": rounded(points["gamma"] / points["gamma2"])}
        )

    def solve(self, space: Space, y: Floats, points: Points) -> Functions:
        """gamma (g1 + g2), whose size does not depend on how lambda is split between gamma and eta.

        With A the n1 rows of class +1 and B the n2 others, eqs 20 and 28 are

            (K_AA / gamma + eta I) h + b e = e + K_AB e / gamma,   e'h = n2,
            g1(x) = (k(x, A) h - k(x, B) e) / gamma + b.

        Writing h = (n2 / n1) e + u gives gamma g1 = gamma + n2 f1 - lambda n2 / n1, where f1 is
        `Space.contrast` of A against B. Eqs 26 and 29 are the same with the classes swapped and the sign
        changed. The class is the sign of g1 + g2 (eq. 27).
        """
        (A,), (B,) = (y > 0).nonzero(), (y < 0).nonzero()
        (n1, n2), ratio = space.totals(A, B), points["gamma / gamma2"]
        (lambdas1, first), (lambdas2, second) = points.distinct(value=LAMBDA), points.distinct(value=LAMBDA2)
        f1 = space.contrast(A, B, lambdas1["value"])[first]
        f2 = space.contrast(B, A, lambdas2["value"])[second]
        # Added last and in one piece, so that it is exactly 0 for balanced classes however large lambda is.
        constant = (ratio * points[LAMBDA2] * n1**2 - points[LAMBDA] * n2**2) / (n1 * n2)
        score = f1.scaled(n2) + f2.scaled(-n1 * ratio)
        score.bias += constant
        return score

    @same_as_walk
    def decision_function(self, X: ArrayLike) -> Floats:
        """g1 + g2 for two classes; for more, each class's votes."""
        scores = super().decision_function(X)
        return scores / self.gamma if scores.ndim == 1 else scores

    def _functions(self) -> list[Functions]:
        return [functions.scaled(1 / self.gamma) for functions in super()._functions()]


@documented
class TRKMRegressor(_TRKM, PathRegressor):
    """TRKM-R: the mean of two restricted kernel machines. With equal parameters it is `RKMRegressor`.

    Parameters
    ----------
    gamma, eta : float
        The weights of the first function's two penalties. A larger product gamma * eta is smoother.
    gamma2, eta2 : float or None
        The same for the second function. None uses gamma and eta, as the paper does.
    {kernel}

    {attributes}

    References
    ----------
    Quadir and Tanveer, Neural Networks 197, 2026.

    {example}
    >>> round(TRKMRegressor(gamma=1, gamma2=10, sigma=8).fit(X, y).score(X_test, y_test), 2)
    0.37
    """

    takes_weights = True

    def settings(self, points: Points) -> Points:
        return Points({**self._lambdas(points), "eta - eta2": points["eta"] - points["eta2"]})

    def solve(self, space: Space, y: Floats, points: Points) -> Functions:
        """The mean of g1 and g2 (eq. 46), each of which is RKM plus a constant.

        Putting e - h1 for h1 in eqs 39 and 47 gives RKM's equations for the target y + eta, so g1 is RKM
        plus eta. Likewise h2 - e in eqs 45 and 48 makes g2 RKM minus eta2.
        """
        lambdas, which = np.unique([points[LAMBDA], points[LAMBDA2]], return_inverse=True)
        rkm = space.ridge(y, lambdas)
        return (rkm[which[0]] + rkm[which[1]]).scaled(0.5, plus=points["eta - eta2"] / 2)
