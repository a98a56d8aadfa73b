"""The matrix of a twin model's dual, Q = G (H'H + ridge I)^-1 G', from inner products of rows alone.

H and G are rows of the feature matrix Z. Woodbury's identity (Hager, "Updating the inverse of a matrix",
SIAM Review 31(2), 1989) gives Q in terms of ZZ', so all planes and folds can share that one product.

At a large sigma, nearly all of Z lies along one unit vector u, and ZZ' would lose up to six digits of what
remains. So the caller splits Z = c u' + rest, and passes the vector c and the matrix M = rest rest'. Q is
then what M alone would give, plus a part of rank one, gg' / s, that comes from c.

Each function returns Q, and a function that turns the dual's answers into planes. That gives each plane in
two parts: its length along u, and the weights on the rows of `rest` that make up the remainder.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg.blas import dsymv
from scipy.linalg.lapack import dpotrf, dpotri

from trkm_bench.arrays import Floats, Indices
from trkm_bench.solvers.compiled import LEFT, LOWER, PLAIN, TRANSPOSED, UPPER, compiled, fortran
from trkm_bench.solvers.linalg.matrices import dot, gram, mirror_lower, take

ToPlanes = Callable[[Floats], tuple[Floats, Floats]]


def between_sets(M: Floats, c: Floats, own: Indices, other: Indices, ridge: float) -> tuple[Floats, ToPlanes]:
    """H = Z[own] and G = Z[other]: Q is a Schur complement of M + ridge I, divided by the ridge."""
    # The work space is made here, because numpy gets fast huge memory pages and numba would not.
    L, B, Q = (
        np.empty((len(own), len(own))),
        np.empty((len(other) + 1, len(own))),
        np.empty((len(other), len(other))),
    )
    g_over_s = _eliminate(M, c, own, other, ridge, L, B, Q)

    def to_planes(a: Floats) -> tuple[Floats, Floats]:
        # Compiled code checks no bounds, so `reshape` must refuse answers of the wrong length.
        a = np.ascontiguousarray(a, float).reshape(len(a), len(other))
        return _substitute(a, len(M), own, other, ridge, L, B, g_over_s)

    return Q, to_planes


@compiled
def _eliminate(
    M: Floats, c: Floats, own: Indices, other: Indices, ridge: float, L: Floats, B: Floats, Q: Floats
) -> Floats:
    """Fill in the Cholesky factor L of M[own, own] + ridge I, B = [M[other, own]; c[own]] L^-T, and Q."""
    k, m, g = len(own), len(other), np.empty(len(other))
    for i in range(k):
        take(M[own[i]], own[i:], L[i, i:])
        L[i, i] += ridge
    for i in range(m):
        take(M[other[i]], own, B[i])
    take(c, own, B[m])
    fortran("dpotrf", (LOWER, k, L, max(k, 1), np.zeros(1, np.int32)))
    fortran("dtrsm", (LEFT, LOWER, PLAIN, PLAIN, k, m + 1, 1.0, L, max(k, 1), B, max(k, 1)))
    s = ridge * (1 + dot(B[m], B[m]))
    for i in range(m):
        g[i] = c[other[i]] - dot(B[i], B[m])
        take(M[other[i]], other[: i + 1], Q[i])
    fortran("dsyrk", (UPPER, TRANSPOSED, m, k, -1 / ridge, B, max(k, 1), 1 / ridge, Q, max(m, 1)))
    fortran("dsyr", (UPPER, m, 1 / s, g, 1, Q, max(m, 1)))
    mirror_lower(Q)
    for i in range(m):
        g[i] /= s
    return g


@compiled
def _substitute(
    a: Floats, n: int, own: Indices, other: Indices, ridge: float, L: Floats, B: Floats, g_over_s: Floats
) -> tuple[Floats, Floats]:
    count, k, m = len(a), len(own), len(other)
    along, mix, given, taken = (
        np.empty((count, 1)),
        np.zeros((count, n)),
        np.empty((count, m + 1)),
        np.empty((count, k)),
    )
    for p in range(count):
        along[p, 0] = given[p, m] = dot(a[p], g_over_s)
        for i in range(m):
            mix[p, other[i]] = given[p, i] = a[p, i] / ridge
    if k:
        fortran("dgemm", (PLAIN, PLAIN, k, count, m + 1, 1.0, B, k, given, m + 1, 0.0, taken, k))
        fortran("dtrsm", (LEFT, LOWER, TRANSPOSED, PLAIN, k, count, 1.0, L, k, taken, k))
    for p in range(count):
        for i in range(k):
            mix[p, own[i]] -= taken[p, i]
    return along, mix


def within_one_set(M: Floats, c: Floats, ridge: float) -> tuple[Floats, ToPlanes]:
    """H = G = Z, as in regression: Q = I - ridge (ZZ' + ridge I)^-1, at under half the cost."""
    shifted = M.copy()
    shifted.flat[:: len(M) + 1] += ridge
    inverse = dpotri(dpotrf(shifted.T, clean=False, overwrite_a=True)[0], overwrite_c=True)[0]
    g = ridge * dsymv(1.0, inverse, c)
    s = ridge + c @ g
    Q = gram(g[:, None], 1 / s, inverse.T, keep=-ridge)
    Q.flat[:: len(Q) + 1] += 1
    return Q, lambda a: (a @ g[:, None] / s, (a - a @ Q) / ridge)


def split(K: Floats, scales: Floats) -> tuple[Floats, Floats, Floats]:
    """M, c and u for Z = R [K R, e], where R = diag(scales). u points along Z's weighted mean row."""
    rest = np.empty((len(K), len(K) + 1))
    c, u = _take_off_mean(K, scales, rest)
    return gram(rest), c, u


@compiled
def _take_off_mean(K: Floats, scales: Floats, Z: Floats) -> tuple[Floats, Floats]:
    n, c, u = len(K), np.empty(len(K)), np.zeros(len(K) + 1)
    for i in range(n):
        row, source, scale = Z[i], K[i], scales[i]
        for j in range(n):
            row[j] = source[j] * scales[j] * scale
        row[n] = scale
        for j in range(n + 1):
            u[j] += scale * row[j]
    length = np.sqrt(dot(u, u))
    for j in range(n + 1):
        u[j] /= length
    for i in range(n):
        row = Z[i]
        c[i] = along = dot(row, u)
        for j in range(n + 1):
            row[j] -= along * u[j]
    return c, u
