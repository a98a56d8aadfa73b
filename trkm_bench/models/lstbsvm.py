"""LSTBSVM, the least squares twin bounded SVM.

    plane 1:  minimise  |Hz|^2 / 2 + c3 |z|^2 / 2 + c1 |1 + Gz|^2 / 2

So (H'H + c1 G'G + c3 I) z = -c1 G'e, and the rows are read once for all grid points and both planes.
"""

from typing import ClassVar

import numpy as np

from trkm_bench.arrays import Floats, Indices
from trkm_bench.models.base.bounded import BoundedTwin
from trkm_bench.models.base.points import Points, runs
from trkm_bench.models.docstrings import documented
from trkm_bench.solvers.linalg.matrices import row_blocks
from trkm_bench.solvers.linalg.shifted import solve_shifted
from trkm_bench.solvers.spaces.functions import Functions
from trkm_bench.solvers.spaces.space import Space


@documented
class LSTBSVM(BoundedTwin):
    """Least squares twin bounded SVM: each plane solves one linear system. It is linear by default.

    Parameters
    ----------
    {slack}
    {ridges}
    {kernel}
    {rule}
    {class_weight}

    {attributes}

    References
    ----------
    After Kumar and Gopal, Expert Systems with Applications 36(4), 2009.

    {example}
    >>> round(LSTBSVM(c1=0.5, c3=8).fit(X, y).score(X_test, y_test), 2)
    0.97
    """

    takes_weights = True
    sees_only_kernel = True
    walked: ClassVar = ("c1", "c2", "c3", "c4")

    def plane(self, space: Space, own: Indices, other: Indices, points: Points) -> Functions:
        HH = space.once(own[0], lambda: _products(space, own))  # the other plane has it as its G'G
        GG = space.once(other[0], lambda: _products(space, other))
        c1, c3 = points["c1"], points["c3"]
        # G's last column is e, so G'e is the last row of G'G.
        z = [solve_shifted(HH + c1[run.start] * GG, -c1[run.start] * GG[-1], c3[run]) for run in runs(c1)]
        planes = np.concatenate(z)
        return space.planes(planes, np.isfinite(planes.sum(axis=1)))


def _products(space: Space, rows: Indices) -> Floats:
    width = space.features(rows[:1]).shape[1]
    total = np.zeros((width, width))
    for block in row_blocks(len(rows), width):
        features = space.weighted_features(rows[block])
        total += features.T @ features
    return total
