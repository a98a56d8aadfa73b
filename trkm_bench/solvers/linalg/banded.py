"""Finishing a long reduction from `shifted` as a band matrix, and not as a tridiagonal one.

A step toward three diagonals reads the whole matrix for one product with a vector, so memory limits its
speed. A step toward a band does the work of `WIDTH` such steps by products of matrices, which are faster.
Each shift is then a banded Cholesky solve. The method is the first stage of Bischof, Lang and Sun, "A
framework for symmetric band reduction", ACM Transactions on Mathematical Software 26(4), 2000.
docs/performance.md shows what it gains.

Fortran reads `work` transposed, so the part of a column below the diagonal is the end of a row here.
"""

import numpy as np

from trkm_bench.arrays import Floats
from trkm_bench.solvers.compiled import LEFT, LOWER, PLAIN, TRANSPOSED, compiled, fortran, in_place, inner

WIDTH = 48  # a wider band makes the products more efficient, but each shift's solve costs WIDTH^2 per row


@compiled
def solve_by_band(
    work: Floats, beside: Floats, done: int, shifts: Floats, tolerance: float, solutions: Floats
) -> bool:
    """Go on from a reduction whose first `done` columns are tridiagonal, and fill in `solutions`.

    The caller must still undo its own reflections. Returns False if a shifted matrix is indefinite.
    """
    size, info = len(work), np.zeros(1, np.int32)
    band = np.zeros((size, WIDTH + 1))
    for i in range(done):
        band[i, 0], band[i, 1] = work[i, i], beside[i]
    # A panel's reflections together are I - V T V'. V stays in `work`, outside the band.
    factors = np.zeros((size // WIDTH + 1, WIDTH, WIDTH))
    scratch, x = np.empty(WIDTH * max(WIDTH, len(shifts))), np.empty(size)

    panels, end = 0, done
    while True:
        start, end = end, min(end + WIDTH, size)
        below, panel, T = size - end, work[start, end:], factors[panels]
        if below:
            fortran("dgeqrt", (below, WIDTH, min(below, WIDTH), panel, size, T, WIDTH, scratch, info))
        for i in range(start, end):
            for j in range(min(WIDTH + 1, size - i)):
                band[i, j] = work[i, i + j]
        if not _solve_leading(band, end, shifts.min(), x):
            return False
        if not below or _residual(band, end, x) <= tolerance * abs(beside[0]):
            break
        _reflect_trailing(work, start, T)
        panels += 1

    for k in range(len(shifts)):
        _solve_leading(band, end, shifts[k], solutions[k])
    for k in range(panels - 1, -1, -1):
        start = done + k * WIDTH
        below, V, X = size - start - WIDTH, work[start, start + WIDTH :], solutions[0, start + WIDTH - 1 :]
        count, T = min(below, WIDTH), factors[k]
        sizes = (below, len(shifts), count, count)
        fortran("dgemqrt", (LEFT, PLAIN, *sizes, V, size, T, WIDTH, X, size - 1, scratch, info))
    return True


@inner
def _solve_leading(band: Floats, end: int, shift: float, x: Floats) -> bool:
    """Solve with the band's rows 1 to `end`. Row 0 is the border, which holds the right-hand side."""
    factor, info = band[1:end].copy(), np.zeros(1, np.int32)
    for i in range(end - 1):
        factor[i, 0] += shift
        x[i] = 0.0
    x[0] = band[0, 1]
    fortran("dpbsv", (LOWER, end - 1, WIDTH, 1, factor, WIDTH + 1, x, end - 1, info))
    return not info[0]


@in_place
def _residual(band: Floats, end: int, x: Floats) -> float:
    """The norm of the residual in the rows from `end` on, when x solves the rows before them."""
    squares = 0.0
    for row in range(end, end + WIDTH):
        total = 0.0
        for i in range(row - WIDTH, end):
            total += band[i, row - i] * x[i - 1]
        squares += total**2
    return np.sqrt(squares)


@inner
def _reflect_trailing(work: Floats, start: int, T: Floats) -> None:
    """Reflect the matrix A after a panel from both sides: A -= V W' + W V', for W = (I - V Y'/2) A Y."""
    size, end = len(work), start + WIDTH
    n, A = size - end, work[end, end:]
    k = min(n, WIDTH)
    V, Y, W, M = np.zeros((k, n)), np.empty((k, n)), np.empty((k, n)), np.empty((k, k))
    for i in range(k):
        V[i, i] = 1.0
        for j in range(i + 1, n):
            V[i, j] = work[start + i, end + j]
    fortran("dgemm", (PLAIN, PLAIN, n, k, k, 1.0, V, n, T, WIDTH, 0.0, Y, n))  # Y = V T
    fortran("dsymm", (LEFT, LOWER, n, k, 1.0, A, size, Y, n, 0.0, W, n))
    fortran("dgemm", (TRANSPOSED, PLAIN, k, k, n, 1.0, Y, n, W, n, 0.0, M, k))
    fortran("dgemm", (PLAIN, PLAIN, n, k, k, -0.5, V, n, M, k, 1.0, W, n))
    fortran("dsyr2k", (LOWER, PLAIN, n, k, -1.0, V, n, W, n, 1.0, A, size))
