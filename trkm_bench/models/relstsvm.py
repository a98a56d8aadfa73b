"""RELS-TSVM, the robust energy-based least squares twin SVM.

    plane 1:  minimise  |Hz|^2 / 2 + c3 |z|^2 / 2 + c1 |e1 + Gz|^2 / 2

The energy e1 takes the place of LSTBSVM's margin of 1, so the plane is LSTBSVM's times e1. Under the raw
rule only e1 / e2 matters. Under the normalised rule the energies cancel, so it is not the default here.
"""

from typing import ClassVar

from trkm_bench.arrays import Indices
from trkm_bench.models.base.bounded import GaussianBoundedTwin
from trkm_bench.models.base.points import Points
from trkm_bench.models.base.ranges import PENALTIES, RIDGES
from trkm_bench.models.base.twin import squares_planes
from trkm_bench.models.base.weights import ClassWeight
from trkm_bench.models.docstrings import documented
from trkm_bench.solvers.spaces.functions import Functions
from trkm_bench.solvers.spaces.space import Space

_ENERGIES = (0.6, 0.8, 1.0)


@documented
class RELSTSVM(GaussianBoundedTwin):
    """Robust energy-based least squares twin SVM: each plane keeps its own distance from the other class.

    Parameters
    ----------
    {slack}
    {ridges}
    e1, e2 : float
        The energies: plane 1 aims for -e1 on the other class, and plane 2 for +e2. e2=None uses e1.
    {kernel}
    {rule}
    {class_weight}

    {attributes}

    References
    ----------
    Tanveer, Khan and Ho, Applied Intelligence 45(1), 2016.

    {example}
    >>> round(RELSTSVM(e1=0.8, e2=1, sigma=8).fit(X, y).score(X_test, y_test), 2)
    0.95
    """

    takes_weights = True
    sees_only_kernel = True
    walked: ClassVar = ("c3", "c4", "c1", "c2", "e1", "e2")
    follows: ClassVar = {"c2": "c1", "c4": "c3", "e2": "e1"}
    penalty_grid: ClassVar = {"c1": PENALTIES, "c3": RIDGES, "e1": _ENERGIES, "e2": _ENERGIES}

    def __init__(
        self,
        c1: float = 1.0,
        c2: float | None = None,
        c3: float = 0.25,
        c4: float | None = None,
        e1: float = 1.0,
        e2: float | None = None,
        kernel: str = "rbf",
        sigma: float | None = None,
        rule: str = "raw",
        landmarks: int | None = None,
        class_weight: ClassWeight = None,
    ) -> None:
        super().__init__(c1, c2, c3, c4, kernel, sigma, rule, landmarks, class_weight)
        self.e1, self.e2 = e1, e2

    def plane(self, space: Space, own: Indices, other: Indices, points: Points) -> Functions:
        penalties, which = points.distinct(c3="c3", c1="c1")
        return squares_planes(space, own, other, penalties["c3"], penalties["c1"])[which].scaled(points["e1"])
