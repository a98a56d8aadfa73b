"""The rows that a fit or a search works on, and what their folds and sigmas share."""

from collections.abc import Callable, Hashable
from functools import cache, cached_property, lru_cache, partial
from typing import Any

import numpy as np

from trkm_bench.arrays import Flags, Floats, Indices
from trkm_bench.solvers.linalg.distances import DistancesTo
from trkm_bench.solvers.linalg.matrices import submatrix
from trkm_bench.solvers.spaces.exact import ExactSpace, KernelMatrix
from trkm_bench.solvers.spaces.explicit import FeatureSpace, LandmarkSpace
from trkm_bench.solvers.spaces.functions import Basis, Functions, PoolRows
from trkm_bench.solvers.spaces.kernels import gaussian, gaussian_kernel
from trkm_bench.solvers.spaces.merging import Merged, first_equal, has_neighbours, merge
from trkm_bench.solvers.spaces.space import Space
from trkm_bench.solvers.spaces.weighted import WeightedExactSpace


class KernelCache:
    def __init__(self, X: Floats, many_sigmas: bool = False) -> None:
        """`many_sigmas` keeps the squared distances, at the price of one more n x n matrix."""
        self.X = X
        self._kernel_at: Callable[[float], Floats] = partial(gaussian_kernel, X, X)
        if many_sigmas:
            distances = cache(lambda: DistancesTo(X)(X))
            self._kernel_at = lambda sigma: gaussian(distances(), sigma)
        self._memo: dict[Hashable, Any] = {}
        self._kernel: KernelMatrix | None = None

    def space(
        self,
        rows: Indices,
        sigma: float | None,
        landmarks: int | None,
        classes: Floats | None = None,
        weights: Floats | None = None,
    ) -> Space:
        """The training set `X[rows]`. No sigma means the linear kernel, and no landmarks the exact one."""
        if sigma is None:
            return FeatureSpace(self.X, rows, self._memo, weights)
        if landmarks is not None:
            chosen = _draw_landmarks(len(rows), landmarks, classes)
            return LandmarkSpace(self.X, rows, self._memo, weights, chosen, sigma)
        return self._exact(rows, weights, self._whole(sigma))

    def space_apart(
        self, rows: Indices, sigma: float, weights: Floats | None, diagonal: Floats | None
    ) -> ExactSpace:
        """An exact space with a kernel of its own, whose `diagonal` may be that of merged rows.

        Folds share the work on the whole pool's kernel, but that does not pay for a small part of the pool.
        """
        whole = self._whole(sigma)

        def compute() -> Floats:
            K = submatrix(whole.K, rows, rows)
            if diagonal is not None:
                K.flat[:: len(K) + 1] = diagonal
            return K

        basis = PoolRows(self.X[rows], sigma, pool=whole.basis, rows=rows)
        return self._exact(rows, weights, KernelMatrix(basis, compute, whole))

    def merged(self, rows: Indices, labels: Indices, weights: Floats | None, sigma: float) -> Merged | None:
        return merge(rows, labels, weights, self._first_equal, self._joined(sigma))

    def joins_no_rows(self, sigma: float) -> bool:
        """Whether the kernel is 1 for equal rows and 0 for all others, as it is at every smaller sigma."""
        return not self._joined(sigma).any()

    def evaluator(self, rows: Indices) -> Callable[[Functions], Floats]:
        """Gives `functions(X[rows])`, read from the kernel matrix where that has the same centres."""
        columns = cache(lambda kernel: kernel.K[rows].T.copy())
        features = lru_cache(maxsize=1)(lambda basis: basis(self.X[rows]))

        def evaluate(functions: Functions) -> Floats:
            basis, kernel = functions.basis, self._kernel
            if kernel and basis is kernel.basis:
                values = functions.weights @ kernel.K[rows].T
            elif kernel and isinstance(basis, PoolRows) and basis.pool is kernel.basis:
                values = functions.weights @ columns(kernel).take(basis.rows, axis=0)
            elif basis.centres is None:
                values = functions.weights @ features(basis).T
            else:
                return functions(self.X[rows])
            return values + functions.bias[:, None]

        return evaluate

    def _whole(self, sigma: float) -> KernelMatrix:
        if self._kernel is None or self._kernel.basis.sigma != sigma:
            self._kernel = KernelMatrix(Basis(self.X, sigma), partial(self._kernel_at, sigma))
        return self._kernel

    def _exact(self, rows: Indices, weights: Floats | None, kernel: KernelMatrix) -> ExactSpace:
        kind = ExactSpace if weights is None else WeightedExactSpace
        return kind(self.X, rows, self._memo, weights, kernel)

    @cached_property
    def _first_equal(self) -> Indices:
        return first_equal(self.X)

    def _joined(self, sigma: float) -> Flags:
        if ("joined", sigma) not in self._memo:
            self._memo["joined", sigma] = has_neighbours(self._whole(sigma).K, self._first_equal)
        return self._memo["joined", sigma]


def _draw_landmarks(rows: int, count: int, classes: Floats | None) -> Indices:
    """Random rows. Each class is sure of a tenth of them, or a rare one might have none nearby."""
    order = np.random.default_rng(0).permutation(rows)
    reserved = np.zeros(rows, dtype=bool)
    if classes is not None:
        for label in (1, -1):
            reserved[np.flatnonzero(classes[order] == label)[: count // 10]] = True
    return order[np.argsort(~reserved, kind="stable")[:count]]
