"""Pin-GTSVM, the twin SVM with the pinball loss.

    plane 1:  minimise  |Hz|^2 / 2 + ridge |z|^2 / 2 + c1 sum max(t, -tau t),   t = 1 + Gz

Rows beyond the margin are penalised too, tau times as much. tau = 0 is TSVM.
"""

from typing import ClassVar

from trkm_bench.arrays import Indices
from trkm_bench.models.base import checks
from trkm_bench.models.base.points import Points
from trkm_bench.models.base.ranges import PENALTIES, RIDGES, TAUS
from trkm_bench.models.base.twin import TwinClassifier, margin_planes
from trkm_bench.models.base.weights import ClassWeight
from trkm_bench.models.docstrings import documented
from trkm_bench.solvers.spaces.functions import Functions
from trkm_bench.solvers.spaces.space import Space


@documented
class PinGTSVM(TwinClassifier):
    """General twin SVM with the pinball loss, which also penalises rows beyond the margin.

    Parameters
    ----------
    {slack}
    tau : float, from 0 to 1
        The weight of a row beyond the margin, beside that of a row inside it. 0 gives TSVM.
    {ridge}
    {kernel}
    {rule}
    {class_weight}

    {attributes}
    {support}

    References
    ----------
    Tanveer, Sharma and Suganthan, Information Sciences 494, 2019.

    {example}
    >>> round(PinGTSVM(tau=0.25, sigma=8).fit(X, y).score(X_test, y_test), 2)
    0.97
    """

    takes_weights = True
    sees_only_kernel = True
    # No `merges_rows`: at a huge c, the rounding that merged rows add would change some predictions.
    walked: ClassVar = ("ridge", "tau", "c1", "c2")
    follows: ClassVar = {"c2": "c1"}
    allowed: ClassVar = {"tau": checks.SHARE}
    smoother: ClassVar = {"c1": -1, "c2": -1, "ridge": +1}
    row_powers: ClassVar = {"ridge": 1}
    penalty_grid: ClassVar = {"c1": PENALTIES, "c2": PENALTIES, "tau": TAUS, "ridge": RIDGES}

    def __init__(
        self,
        c1: float = 1.0,
        c2: float | None = None,
        tau: float = 0.5,
        ridge: float = 0.05,
        kernel: str = "rbf",
        sigma: float | None = None,
        rule: str = "normalised",
        landmarks: int | None = None,
        class_weight: ClassWeight = None,
    ) -> None:
        self.c1, self.c2, self.tau, self.ridge = c1, c2, tau, ridge
        self.kernel, self.sigma, self.rule, self.landmarks = kernel, sigma, rule, landmarks
        self.class_weight = class_weight

    def plane(self, space: Space, own: Indices, other: Indices, points: Points) -> Functions:
        return margin_planes(space, own, other, points["ridge"], points["c1"], points["tau"])
