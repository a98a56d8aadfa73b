"""The exact Gaussian kernel. Its matrices are computed once, and every fold is a slice of them."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from trkm_bench.arrays import Flags, Floats, Indices
from trkm_bench.solvers.box_qp import Hessian
from trkm_bench.solvers.box_qp.problem import ROUNDING
from trkm_bench.solvers.linalg import schur
from trkm_bench.solvers.linalg.matrices import gram, row_blocks, submatrix
from trkm_bench.solvers.linalg.reusable import RidgeSolver, ridge_solver
from trkm_bench.solvers.linalg.shifted import solve_with_bias
from trkm_bench.solvers.spaces.explicit import factored_plane_dual
from trkm_bench.solvers.spaces.functions import Basis, Functions
from trkm_bench.solvers.spaces.space import Dual, Space, kernel_norms

# Beyond this error in the entries of Q, which takes a very small ridge, the slower QR form is used.
_MOST_NOISE = 1e-9


class KernelMatrix:
    """k(X, X) for a whole pool of rows, computed when it is first needed."""

    def __init__(
        self, basis: Basis, compute: Callable[[], Floats], whole: "KernelMatrix | None" = None
    ) -> None:
        """`whole` is the pool's kernel, if this one is only a part of it."""
        assert basis.centres is not None
        self.basis, self.X, self._compute, self.whole = basis, basis.centres, compute, whole

    @cached_property
    def K(self) -> Floats:
        return self._compute()

    @cached_property
    def column_means(self) -> Floats:
        return self.K.mean(axis=0)

    @cached_property
    def centred_square(self) -> Floats:
        return gram(self.K - self.column_means)

    @cached_property
    def largest_square(self) -> float:
        """The largest entry of `centred_square`, without forming it."""
        blocks = (self.K[block] - self.column_means for block in row_blocks(len(self.K), len(self.K), 2**15))
        return max(np.einsum("ij,ij->i", block, block).max() for block in blocks)


class WholeClass(NamedTuple):
    """What `contrast` needs of one class. With it, a pair of classes needs no kernel of its own."""

    shares: Floats  # its rows' weights, scaled to sum to 1
    mean_row: Floats  # the mean of its rows of the whole pool's kernel
    solver: RidgeSolver


class ExactSpace(Space):
    """A function has a coefficient for each row of `kernel`, and those of held-out rows are zero.

    The kernel is that of the whole pool, or else that of the training rows alone.
    """

    class_solvers: dict[bytes, WholeClass] | None = None
    """Shared by the pairs of many classes, because `contrast` has one matrix for all of a class's pairs."""

    def __init__(
        self,
        pool: Floats,
        rows: Indices,
        memo: dict[Hashable, Any],
        weights: Floats | None,
        kernel: KernelMatrix,
    ) -> None:
        super().__init__(pool, rows, memo, weights)
        self.kernel, self.basis, self.sigma = kernel, kernel.basis, kernel.basis.sigma
        self._apart = kernel.whole is not None
        self._at = np.arange(len(rows)) if self._apart else rows  # the rows' places in the kernel

    def planes(self, z: Floats, converged: Flags) -> Functions:
        planes = super().planes(z, converged)
        planes.weights = self._spread(planes.weights, self._at)
        return planes

    def kernel_matrix(self, rows: Indices | slice = slice(None)) -> Floats:
        return submatrix(self.kernel.K, self._at[rows], self._at[rows])

    def squared_distances(self, rows: Indices) -> Floats:
        return 2 - 2 * submatrix(self.kernel.K, self._at[rows], self._at)

    def features(self, rows: Indices) -> Floats:
        return self._phi(submatrix(self.kernel.K, self._at[rows], self._at))

    def norms(self, planes: Functions) -> tuple[Floats, Floats]:
        return kernel_norms(planes.weights, self.kernel.K, slice(None) if self._apart else self._at)

    def ridge(self, y: Floats, lambdas: Floats) -> Functions:
        h, bias = self._solve_with_bias(np.arange(len(self)), y, lambdas)
        return self._solved(self._spread(h, self._at), bias)

    def contrast(self, own: Indices, other: Indices, lambdas: Floats) -> Functions:
        if self.class_solvers is not None and len(lambdas) > 1:
            near, far, rows = self._whole_class(own), self._whole_class(other), self.rows[own]
            h, bias = near.solver(far.mean_row[rows] - near.mean_row[rows], lambdas)
            weights = np.zeros((len(lambdas), len(self)))
            weights[:, own], weights[:, other] = h + near.shares, -far.shares
            return self._solved(weights, bias)
        d = np.zeros(len(self.kernel.X))
        d[self._at[own]], d[self._at[other]] = self._shares(own), -self._shares(other)
        h, bias = self._solve_with_bias(own, -(self.kernel.K @ d)[self._at[own]], lambdas)
        return self._solved(self._spread(h, self._at[own]) + d, bias)

    def kernel_dual(self, rows: Indices) -> Dual:
        chosen = self._at[rows]
        if len(rows) < len(self):  # worth asking for only if the whole kernel is never computed
            centres = self.kernel.X[chosen]
            basis = Basis(centres, self.sigma)
            return Dual(
                Hessian(basis(centres)), lambda a, converged: Functions(basis, a, 0 * a[:, 0], converged)
            )

        def functions(a: Floats, converged: Flags) -> Functions:
            return Functions(self.basis, self._spread(a, chosen), np.zeros(len(a)), converged)

        in_order = np.array_equal(rows, np.arange(len(self)))
        return Dual(Hessian(self._own_kernel if in_order else self.kernel_matrix(rows)), functions)

    def plane_dual(self, own: Indices, other: Indices, ridge: float) -> Dual:
        noise = self._noise(ridge)
        if noise > _MOST_NOISE:
            return factored_plane_dual(self, own, other, ridge)
        return self._schur_dual(own, other, ridge, noise)

    @property
    def _own_kernel(self) -> Floats:
        """`kernel_matrix()`, but not always a copy."""
        whole = self._apart or np.array_equal(self._at, np.arange(len(self.kernel.X)))
        return self.kernel.K if whole else self.kernel_matrix()

    def _shares(self, rows: Indices) -> Floats:
        weights = self.sample_weight[rows]
        return weights / weights.sum()

    def _whole_class(self, members: Indices) -> WholeClass:
        assert self.class_solvers is not None and self.kernel.whole is not None
        rows = self.rows[members]
        if (key := rows.tobytes()) not in self.class_solvers:
            shares, K = self._shares(members), self.kernel_matrix(members)
            mean_row = shares @ self.kernel.whole.K[rows]
            mean_row[rows] = shares @ K  # merged rows have a diagonal of their own
            solver = ridge_solver(K, self.sample_weight[members], many_targets=True)
            self.class_solvers[key] = WholeClass(shares, mean_row, solver)
        return self.class_solvers[key]

    def _noise(self, ridge: float) -> float:
        """About how far rounding moves each entry of the Q that `_schur_dual` gives.

        This sets the solver's tolerance. It is the whole pool's, so all pairs of classes have the same one.
        """
        return 4 * ROUNDING * (self.kernel.whole or self.kernel).largest_square / ridge

    def _schur_dual(self, own: Indices, other: Indices, ridge: float, noise: float) -> Dual:
        M, c, u = self._split_features
        if len(own) == len(other) == len(self):
            Q, to_planes = schur.within_one_set(M, c, ridge)
        else:
            Q, to_planes = schur.between_sets(M, c, own, other, ridge)

        def functions(a: Floats, converged: Flags) -> Functions:
            along, mix = to_planes(a)
            z = self._mixed_features(mix)
            return self.planes(z + (along - z @ u[:, None]) * u, converged)

        return Dual(Hessian(Q, noise=noise), functions)

    def _mixed_features(self, mix: Floats) -> Floats:
        """mix @ Z, without forming Z = phi(X)."""
        z = np.empty((len(mix), len(self) + 1))
        values = self._spread(mix, self._at) @ self.kernel.K
        z[:, :-1], z[:, -1] = values if self._apart else values[:, self._at], mix.sum(axis=1)
        return z

    def _solve_with_bias(self, rows: Indices, target: Floats, lambdas: Floats) -> tuple[Floats, Floats]:
        """The h and b of `ridge` on these rows, where f(x) = k(x, rows) h + b."""
        return solve_with_bias(self.kernel.K, self._at[rows], target, lambdas)

    @cached_property
    def _split_features(self) -> tuple[Floats, Floats, Floats]:
        """M, c and u of the module `schur`. u points along the mean row of Z = phi(X)."""
        if self._apart:
            return schur.split(self.kernel.K, self.sample_weight)
        K, means, rows = self.kernel.K, self.kernel.column_means, self._at
        mean_row = np.append(means[rows], 1.0)
        length = np.sqrt(mean_row @ mean_row)
        direction = mean_row / length
        in_pool = self._spread(direction[None, :-1], rows)[0]
        along = (K @ in_pool)[rows] - means @ in_pool
        held_out = np.delete(np.arange(len(K)), rows)
        surplus = np.column_stack([submatrix(K, rows, held_out) - means[held_out], along])
        return (
            gram(surplus, -1.0, submatrix(self.kernel.centred_square, rows, rows)),
            along + length,
            direction,
        )

    def _spread(self, weights: Floats, pool_rows: Indices) -> Floats:
        if self._apart and len(pool_rows) == len(self):
            return weights
        spread = np.zeros((len(weights), len(self.kernel.X)))
        spread[:, pool_rows] = weights
        return spread
