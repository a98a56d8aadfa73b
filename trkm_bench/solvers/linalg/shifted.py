"""Solving (A + shift I) x = r for many shifts at about the price of one.

Householder reflections turn A into a tridiagonal matrix T, after which each shift takes O(n) operations.
They are applied a panel of columns at a time, as in LAPACK: Dongarra, Hammarling and Sorensen, "Block
reduction of matrices to condensed forms for eigenvalue computations", Journal of Computational and Applied
Mathematics 27, 1989.

The first reflection is made from r. The leading part of T is then what the Lanczos method would build, so
the residual is known at every step, and the reduction stops once that is down to rounding. This takes a few
steps for a kernel near the identity, and about rank(A) steps for one of low rank. Small shifts take the most
steps. If only a few are left, each gets a Cholesky factor instead. If many are, a long reduction is finished
by `banded`.

In the code, T's diagonal is that of `work`, and `beside` holds the entries next to it.
"""

import numpy as np
from scipy.linalg import LinAlgError, eigh

from trkm_bench.arrays import Floats, Indices
from trkm_bench.solvers.compiled import LOWER, PLAIN, compiled, fortran, in_place, inner
from trkm_bench.solvers.linalg.banded import solve_by_band
from trkm_bench.solvers.linalg.matrices import solve_cholesky

_FEW_SHIFTS = 3  # for up to this many shifts, a Cholesky factor for each is cheaper than the reduction
_CHOLESKY_COST = 0.07  # a Cholesky factor costs about as much as this share of n steps on the whole matrix
_RESIDUAL = 1e-13  # relative to r. The reduction stops here, at about what a Cholesky solve would leave
_PANEL = 32  # the most columns that are reduced before the rest of the matrix is updated
BAND_FROM = 1500  # a band pays only when the rows left are too many for the processor's cache
_TRIAL_STEPS = 20  # after this many steps, the fall of the residual is used to predict how many are needed
_BAND_COST = 0.15  # finishing as a band costs about as much as this share of all the steps


def solve_shifted(A: Floats, r: Floats, shifts: Floats) -> Floats:
    """One row per shift. A is symmetric and positive semi-definite."""
    return _solve(A, np.arange(len(A)), r, shifts, np.zeros(len(A)))


def solve_with_bias(K: Floats, rows: Indices, r: Floats, shifts: Floats) -> tuple[Floats, Floats]:
    """(K[rows, rows] + shift I) h + b = r subject to sum(h) = 0. Returns h, one row per shift, and b."""
    means = _row_means(K, rows)
    level = r.sum() / len(r)
    # Centring K and r eliminates b. Adding 1/n everywhere keeps the direction that centring removed
    # from becoming a near-zero eigenvalue.
    h = _solve(K, rows, r - level, shifts, means - (means.sum() + 1) / (2 * len(rows)))
    return h, level - h @ means


def _solve(A: Floats, rows: Indices, r: Floats, shifts: Floats, offsets: Floats) -> Floats:
    """Solve with the matrix A[rows[i], rows[j]] - offsets[i] - offsets[j]."""
    n, solutions = len(rows), np.zeros((len(shifts), len(rows)))
    # The work space is made here, because numpy gets fast huge memory pages and numba would not.
    work, residuals, solved = np.empty((n + 1, n + 1)), np.ones(len(shifts)), True
    if len(shifts) > _FEW_SHIFTS:
        work[0, 0], work[0, 1:] = 0.0, r
        _load(A, rows, offsets, work, 1)
        solved = _by_reduction(work, shifts, BAND_FROM, solutions, residuals)
    if solved and _by_cholesky(A, rows, offsets, r, shifts, work, solutions, residuals):
        return solutions
    # Rounding has left an eigenvalue below -shift. Raising it to 0 changes the matrix as little as possible.
    matrix = A[np.ix_(rows, rows)] - offsets - offsets[:, None]
    try:
        values, vectors = eigh(matrix, driver="evd")
    except LinAlgError:  # seen on valid kernels with some processors' BLAS
        values, vectors = eigh(matrix, driver="ev")
    return (r @ vectors / (np.maximum(values, 0) + shifts[:, None])) @ vectors.T


@compiled
def _row_means(K: Floats, rows: Indices) -> Floats:
    weights = np.zeros(len(K))
    for i in rows:
        weights[i] = 1 / len(rows)
    means = np.empty(len(rows))
    for k, i in enumerate(rows):
        total = 0.0
        for j in range(len(K)):
            total += K[i, j] * weights[j]
        means[k] = total
    return means


@compiled
def _load(A: Floats, rows: Indices, offsets: Floats, work: Floats, border: int) -> None:
    """Fill the upper triangle of `work`, which is Fortran's lower one, from row and column `border` on."""
    for i in range(len(rows)):
        source, target = A[rows[i]], work[border + i, border + i :]
        columns, rest, own = rows[i:], offsets[i:], offsets[i]
        for j in range(len(columns)):
            target[j] = source[np.uintp(columns[j])] - rest[j] - own


@compiled
def _by_cholesky(
    A: Floats,
    rows: Indices,
    offsets: Floats,
    r: Floats,
    shifts: Floats,
    work: Floats,
    solutions: Floats,
    residuals: Floats,
) -> bool:
    """Solve for each shift whose residual is still too large."""
    n, info = len(rows), np.zeros(1, np.int32)
    for k in range(len(shifts)):
        if residuals[k] <= _RESIDUAL:
            continue
        _load(A, rows, offsets, work, np.intp(0))
        for i in range(n):
            work[i, i] += shifts[k]
            solutions[k, i] = r[i]
        fortran("dpotrf", (LOWER, n, work, len(work), info))
        if info[0]:
            return False
        solve_cholesky(work, solutions[k])
    return True


@compiled
def _by_reduction(work: Floats, shifts: Floats, band_from: int, solutions: Floats, residuals: Floats) -> bool:
    """`work` is the matrix with r as an extra first row, so that the first reflection maps r onto an axis."""
    beside, tau = np.zeros(len(work)), np.zeros(len(work))
    steps, solved = _reduce(work, beside, tau, shifts, band_from, residuals)
    if solved:
        diagonal, r = np.zeros(steps), np.zeros(steps)
        for i in range(steps):  # the first reflection has left only the length of r, in beside[0]
            diagonal[i], r[i] = work[i + 1, i + 1], 0.0 if i else beside[0]
        reduced = solve_tridiagonal(diagonal, beside[1:], r, shifts)[0]
        for k in range(len(shifts)):
            for i in range(steps):
                solutions[k, i] = reduced[i, k]
    elif steps < 0 or not solve_by_band(work, beside, steps, shifts, _RESIDUAL, solutions):
        return False
    else:
        residuals.fill(0.0)

    for i in range(steps - 1, -1, -1):  # undo the reflections, to return to the original coordinates
        reflector = work[i, i + 1 :]
        for k in range(len(shifts)):
            x, along = solutions[k, i:], 0.0
            for j in range(len(x)):
                along += reflector[j] * x[j]
            along *= tau[i]
            for j in range(len(x)):
                x[j] -= along * reflector[j]
    return True


@compiled
def solve_tridiagonal(diagonal: Floats, beside: Floats, r: Floats, shifts: Floats) -> tuple[Floats, bool]:
    """A column for each shift, by Gaussian elimination, and whether T + shift I was always definite.

    The shifts are the inner loop, so that their divisions can run together.
    """
    n, count, definite = len(r), len(shifts), True
    x, inverse_pivots = np.zeros((n + 2, count)), np.zeros((n + 1, count))  # row i + 1 is for T's row i
    for i in range(n):
        link = beside[i - 1] if i else 0.0
        for k in range(count):
            pivot = diagonal[i] + shifts[k] - link**2 * inverse_pivots[i, k]
            inverse_pivots[i + 1, k], definite = 1 / pivot, definite & (pivot > 0)
            x[i + 1, k] = (r[i] - link * x[i, k]) * inverse_pivots[i + 1, k]
    for i in range(n - 1, 0, -1):
        for k in range(count):
            x[i, k] -= beside[i - 1] * x[i + 1, k] * inverse_pivots[i, k]
    return x[1 : n + 1], definite


@inner
def _reduce(
    work: Floats, beside: Floats, tau: Floats, shifts: Floats, band_from: int, residuals: Floats
) -> tuple[int, bool]:
    """Reduce `work` until each shift's residual is small enough, or another method looks cheaper.

    Returns the steps taken, or -1 if some T + shift I is indefinite. With them comes False if `banded` should
    go on with the reduction.
    """
    size, done = len(work), 0
    updates, pivots = np.empty((_PANEL, size)), np.empty(len(shifts))
    pivots.fill(np.inf)
    while True:
        # Panels start narrow, because many kernels need only a step or two, and stay so in small matrices.
        width = min(max(3, done), min(max(8, size // 64), _PANEL), size - done)
        corner = work[done, done:]
        fortran("dlatrd", (LOWER, size - done, width, corner, size, beside[done:], tau[done:], updates, size))
        if beside[0] == 0:
            residuals.fill(0.0)
            return 0, True
        for i in range(max(done, 1), done + width):
            for k in range(len(shifts)):
                pivots[k] = work[i, i] + shifts[k] - beside[i - 1] ** 2 / pivots[k]
                if not pivots[k] > 0:
                    return -1, False
                residuals[k] *= abs(beside[i]) / pivots[k]
            if not _unsolved(residuals, 1.0):
                return i, True
        done += width
        rest, trusted = size - done, done >= _TRIAL_STEPS
        if trusted and _factors_are_cheaper(residuals, size, done):
            return done - 1, True
        reflectors, trailing, W = work[done - width, done:], work[done, done:], updates[0, width:]
        fortran("dsyr2k", (LOWER, PLAIN, rest, width, -1.0, reflectors, size, W, size, 1.0, trailing, size))
        if trusted and rest > band_from and _unsolved(residuals, _BAND_COST * size / done) > _FEW_SHIFTS:
            return done, False


@in_place
def _factors_are_cheaper(residuals: Floats, size: int, done: int) -> bool:
    """Whether few shifts are left, and none would be solved for the price of its own Cholesky factor.

    A step costs the square of the rows left, so all the remaining steps cost a third of their cube.
    """
    left, rest, price = _unsolved(residuals, 1.0), size - done, _CHOLESKY_COST * size**3
    if left > _FEW_SHIFTS or left * price >= rest**3 / 3:
        return False
    return _unsolved(residuals, 1 + price / rest**2 / done) == left


@in_place
def _unsolved(residuals: Floats, longer: float) -> int:
    """How many shifts would be left after `longer` times as many steps, if the residuals kept their pace."""
    limit, count = _RESIDUAL ** (1 / longer), 0
    for k in range(len(residuals)):
        count += residuals[k] > limit
    return count
