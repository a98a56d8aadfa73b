"""The exact Gaussian kernel on rows that have weights.

With R = diag(sqrt(weights)), a weighted sum of squares of Zz is the plain one of RZz. So each method here
scales its matrix by R, solves as if there were no weights, and scales the answer back.
"""

from functools import cached_property

import numpy as np

from trkm_bench.arrays import Floats, Indices
from trkm_bench.solvers.box_qp import Hessian
from trkm_bench.solvers.box_qp.problem import ROUNDING
from trkm_bench.solvers.linalg import schur
from trkm_bench.solvers.linalg.reusable import ridge_solver
from trkm_bench.solvers.spaces.exact import ExactSpace
from trkm_bench.solvers.spaces.space import Dual


class WeightedExactSpace(ExactSpace):
    @cached_property
    def _column_scales(self) -> Floats:  # type: ignore[override]
        """The centres are the training rows, so this is also the diagonal of R."""
        return np.sqrt(self.sample_weight)

    def _solve_with_bias(self, rows: Indices, target: Floats, lambdas: Floats) -> tuple[Floats, Floats]:
        return ridge_solver(self.kernel_matrix(rows), self.sample_weight[rows])(target, lambdas)

    def _noise(self, ridge: float) -> float:
        """Heavy rows leave the ridge fewer digits, and scaling back magnifies the error of light ones."""
        weights = self.sample_weight
        largest = (self._split_features[0].diagonal() / weights).max() * max(1, weights.max())
        return 4 * ROUNDING * (largest / ridge + 1 / weights.min())

    def _schur_dual(self, own: Indices, other: Indices, ridge: float, noise: float) -> Dual:
        """This is solved for RZ, but only H has weights in it. So G is scaled back."""
        dual, back = super()._schur_dual(own, other, ridge, noise), 1 / self._column_scales[other]
        Q, functions = dual.Q.matrix * back, dual.functions
        Q *= back[:, None]
        return Dual(Hessian(Q, noise=noise), lambda a, converged: functions(a * back, converged))

    def _mixed_features(self, mix: Floats) -> Floats:
        z = super()._mixed_features(mix * self._column_scales)
        z[:, :-1] *= self._column_scales
        return z

    @cached_property
    def _split_features(self) -> tuple[Floats, Floats, Floats]:
        """M, c and u for RZ. Each fold may have weights of its own, so the folds share only the kernel."""
        return schur.split(self._own_kernel, self._column_scales)
