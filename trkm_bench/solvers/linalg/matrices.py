"""Small helpers for large dense matrices."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg.blas import dsyrk

from trkm_bench.arrays import Floats, Indices
from trkm_bench.solvers.compiled import LOWER, PLAIN, TRANSPOSED, compiled, fortran, in_place

BLOCK_ENTRIES = 2**21  # 16 MB: enough for BLAS to run at full speed, and little beside a kernel matrix


def row_blocks(rows: int, width: int, entries: int = BLOCK_ENTRIES) -> Iterator[slice]:
    step = max(1, entries // max(1, width))
    return (slice(start, start + step) for start in range(0, rows, step))


def gram(A: Floats, scale: float = 1.0, add_to: Floats | None = None, keep: float = 1.0) -> Floats:
    """scale * AA' + keep * add_to, overwriting the symmetric `add_to`."""
    total = np.zeros((len(A), len(A))) if add_to is None else add_to
    if A.size:
        dsyrk(scale, A.T, beta=keep, c=total.T, trans=1, overwrite_c=True)
    else:
        total *= keep
    mirror_lower(total)
    return total


def submatrix(A: Floats, rows: Indices, columns: Indices) -> Floats:
    part = np.empty((len(rows), len(columns)))  # numpy gets fast huge memory pages, and numba would not
    _gather(A, rows, columns, part)
    return part


@in_place
def solve_cholesky(U: Floats, x: Floats) -> None:
    """Replace x by (U'U)^-1 x. The factor is the upper triangle of the first len(x) rows and columns of U."""
    fortran("dtrsv", (LOWER, PLAIN, PLAIN, len(x), U, len(U), x, 1))
    fortran("dtrsv", (LOWER, TRANSPOSED, PLAIN, len(x), U, len(U), x, 1))


@compiled
def _gather(A: Floats, rows: Indices, columns: Indices, part: Floats) -> None:
    for i in range(len(rows)):
        take(A[rows[i]], columns, part[i])


@in_place
def take(source: Floats, columns: Indices, target: Floats) -> None:
    for j in range(len(columns)):
        target[j] = source[np.uintp(columns[j])]  # an unsigned index needs no test for being negative


@in_place
def dot(x: Floats, y: Floats) -> float:
    total = 0.0
    for j in range(len(x)):
        total += x[j] * y[j]
    return total


@compiled
def mirror_lower(A: Floats) -> None:
    """Copy the lower triangle to the upper one, in tiles that fit in the processor's cache."""
    n, tile = len(A), 128
    for top in range(0, n, tile):
        for left in range(top, n, tile):
            for i in range(top, min(top + tile, n)):
                span = slice(max(left, i + 1), min(left + tile, n))
                row, column = A[i, span], A[span, i]
                for j in range(len(row)):
                    row[j] = column[j]
