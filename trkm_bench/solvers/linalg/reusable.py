"""Kernel ridge regression with weights and a free bias, prepared once for any number of targets."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.linalg.lapack import dorgqr, dsytrd

from trkm_bench.arrays import Floats
from trkm_bench.solvers.linalg.shifted import solve_shifted, solve_tridiagonal

RidgeSolver = Callable[[Floats, Floats], tuple[Floats, Floats]]
_PANEL = 32  # LAPACK works on this many columns at a time if it is given the room


def ridge_solver(K: Floats, weights: Floats, many_targets: bool = False) -> RidgeSolver:
    """Returns a function from a target and lambdas to the h and b of `solve_with_bias`. K is overwritten.

    As there, centring eliminates the bias. Here the means are weighted.
    """
    total, roots = weights.sum(), np.sqrt(weights)
    shares = weights / total
    means = K @ shares
    offsets = means - (means @ shares + 1 / total) / 2
    K -= offsets
    K -= offsets[:, None]
    K *= roots
    K *= roots[:, None]
    solve = _reduced(K) if many_targets and len(K) > 1 else partial(solve_shifted, K)

    def fit(target: Floats, lambdas: Floats) -> tuple[Floats, Floats]:
        level = target @ shares
        h = roots * solve(roots * (target - level), lambdas)
        return h, level - h @ means

    return fit


def _reduced(A: Floats) -> Callable[[Floats, Floats], Floats]:
    """`solve_shifted` through A = U T U', with T tridiagonal. Its own reduction serves only one r."""
    reflectors, diagonal, beside, tau, _ = dsytrd(A.T, lower=True, lwork=_PANEL * len(A))
    U = np.eye(len(A))
    U[1:, 1:] = dorgqr(reflectors[1:, :-1], tau, lwork=_PANEL * len(A))[0]

    def solve(r: Floats, shifts: Floats) -> Floats:
        x, definite = solve_tridiagonal(diagonal, beside, r @ U, shifts)
        return x.T @ U.T if definite else solve_shifted(A, r, shifts)

    return solve
