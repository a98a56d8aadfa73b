"""Linear systems with Q[F, F] + mu I, while the set F of free variables changes.

The Cholesky factor is kept from one Newton step to the next, and only its changed columns are made again.
If Q = W W' and F has more members than W has columns, the smaller matrix W[F]' W[F] + mu I is factorised
instead, by Woodbury's identity (Hager, "Updating the inverse of a matrix", SIAM Review 31(2), 1989).
"""

from typing import NamedTuple

import numpy as np

from trkm_bench.arrays import Flags, Floats, Indices
from trkm_bench.solvers.box_qp.problem import BoxQP, add_rows
from trkm_bench.solvers.compiled import LOWER, PLAIN, RIGHT, TRANSPOSED, fortran, in_place, inner, pasted
from trkm_bench.solvers.linalg.matrices import dot, solve_cholesky, take

SMALL_BLOCK = 48  # a factor of up to this size costs too little to be worth saving
_ROWS_AT_ONCE = 512  # of W, so that the copy that BLAS needs stays small
_MOST_SURPLUS = 1500  # the factor has at most this many more rows than W has columns, to limit its memory


class FreeBlock(NamedTuple):
    members: Indices  # F, in the order of the factor's rows
    factor: Floats  # Cholesky, in the upper triangle
    gram: Floats  # W[F]' W[F], for Woodbury's identity
    in_gram: Flags  # the rows of W that `gram` holds at present


@in_place
def _is_direct(qp: BoxQP, block: FreeBlock, size: int, mu: float) -> bool:
    """Whether Q[F, F] itself is factorised, and Woodbury's identity is not used.

    That identity is faster once F outgrows W's width. But it loses about log10(|Q[F, F]| / mu) digits, so it
    is avoided beyond nine of them if the factor has room.
    """
    return size <= qp.matrix.shape[1] or (size <= len(block.factor) and mu < 1e-9 * size * qp.diagonal)


def new_factor(n: int, width: int) -> Floats:
    """This is not compiled, because numpy's large arrays get fast huge memory pages and numba's do not."""
    most = min(n, width + _MOST_SURPLUS)
    return np.empty((most, most))


@pasted
def new_block(qp: BoxQP, factor: Floats) -> FreeBlock:
    n, side = len(qp.v), qp.matrix.shape[1] if qp.factored else 0
    return FreeBlock(np.empty(n, np.intp), factor, np.zeros((side, side)), np.zeros(n, np.bool_))


@pasted
def refactorise(qp: BoxQP, block: FreeBlock, count: int, depth: Floats, mu: float) -> int:
    """Make F the variables of positive depth. Returns its size, or -1 if mu is too small to factorise.

    The first `count` members are already factorised with this mu. The factor stays valid up to the first
    member that leaves F. So the others are put in order of depth, with the least likely to leave first.
    """
    members, kept, reusable = block.members, 0, _is_direct(qp, block, count, mu)
    while reusable and kept < count and depth[members[kept]] > 0:
        kept += 1
    stays = np.zeros(len(depth), np.bool_)
    for i in members[:kept]:
        stays[i] = True
    size = kept
    for i in range(len(depth)):
        if depth[i] > 0 and not stays[i]:
            members[size] = i
            size += 1
    if not _is_direct(qp, block, size, mu):
        accurate = mu >= least_mu(qp, block, size) / 2
        return size if accurate and _factorise_gram(qp.matrix, block, size, depth, mu) else -1
    if size == kept:
        return size
    if size > SMALL_BLOCK:
        _deepest_first(members[kept:size], depth)
    _load_columns(qp, block, kept, size)
    return size if _finish_factor(block.factor, kept, size, mu) else -1


@in_place
def least_mu(qp: BoxQP, block: FreeBlock, size: int) -> float:
    """Below this mu, Woodbury's identity loses over twelve digits, which refinement cannot win back."""
    return 1e-12 * size * qp.diagonal if size > len(block.factor) else 0.0


@inner
def solve_block(qp: BoxQP, block: FreeBlock, mu: float, x: Floats) -> None:
    """Replace x, which has one entry per member, by (Q[F, F] + mu I)^-1 x."""
    W, width, members = qp.matrix, qp.matrix.shape[1], block.members[: len(x)]
    if _is_direct(qp, block, len(x), mu):
        solve_cholesky(block.factor, x)
        return
    # Woodbury's identity loses digits when mu is small, and three rounds of refinement win them back.
    given, step = x.copy(), x.copy()
    x[:] = 0.0
    for _ in range(3):
        z = np.zeros(width)
        add_rows(W, members, step, 1.0, z)
        solve_cholesky(block.factor, z)
        for k, i in enumerate(members):
            x[k] += (step[k] - dot(W[i], z)) / mu
        z[:] = 0.0
        add_rows(W, members, x, 1.0, z)
        for k, i in enumerate(members):
            step[k] = given[k] - mu * x[k] - dot(W[i], z)


@inner
def _deepest_first(members: Indices, depth: Floats) -> None:
    """Sort roughly, in linear time: a counting sort into 32 levels, with two for each halving of depth."""
    levels = 32
    level, starts = np.empty(len(members), np.intp), np.zeros(levels + 1, np.intp)
    deepest = 0.0
    for i in members:
        deepest = max(deepest, depth[i])
    for k, i in enumerate(members):
        level[k] = int(min(2 * np.log2(deepest / depth[i]), levels - 1))
        starts[level[k] + 1] += 1
    for k in range(levels):
        starts[k + 1] += starts[k]
    for k, i in enumerate(members.copy()):
        members[starts[level[k]]] = i
        starts[level[k]] += 1


@inner
def _load_columns(qp: BoxQP, block: FreeBlock, kept: int, size: int) -> None:
    """Put the columns of Q[F, F] from `kept` on into the factor's upper triangle."""
    Q, members, U, d = qp.matrix, block.members, block.factor, qp.matrix.shape[1]
    if qp.factored:
        W, fresh, out = _take_rows(Q, members[:size]), size - kept, U[0, kept:]
        fortran("dgemm", (TRANSPOSED, PLAIN, fresh, size, d, 1.0, W[kept], d, W, d, 0.0, out, len(U)))
        return
    for j in range(kept, size):  # Q is symmetric, and its rows are what is contiguous
        source = Q[members[j]]
        for i in range(kept):
            U[i, j] = source[np.uintp(members[i])]
        take(source, members[j:size], U[j, j:size])


@inner
def _take_rows(W: Floats, rows: Indices) -> Floats:
    taken = np.empty((len(rows), W.shape[1]))
    for k, i in enumerate(rows):
        for j in range(W.shape[1]):
            taken[k, j] = W[i, j]
    return taken


@inner
def _finish_factor(U: Floats, kept: int, size: int, mu: float) -> bool:
    """Add mu to the diagonal from `kept` on, and extend the factor over those columns. False if it fails."""
    stride, fresh, info = len(U), size - kept, np.zeros(1, np.int32)
    for j in range(kept, size):
        U[j, j] += mu
    side, corner = U[0, kept:], U[kept, kept:]
    if kept:
        fortran("dtrsm", (RIGHT, LOWER, TRANSPOSED, PLAIN, fresh, kept, 1.0, U, stride, side, stride))
        fortran("dsyrk", (LOWER, PLAIN, fresh, kept, -1.0, side, stride, 1.0, corner, stride))
    fortran("dpotrf", (LOWER, fresh, corner, stride, info))
    return info[0] == 0


@inner
def _factorise_gram(W: Floats, block: FreeBlock, size: int, depth: Floats, mu: float) -> bool:
    """Add the rows that join F to `gram` and subtract those that leave, unless starting again is cheaper."""
    gram, in_gram, width, changes = block.gram, block.in_gram, W.shape[1], 0
    for i in range(len(W)):
        changes += in_gram[i] != (depth[i] > 0)
    if changes >= size:
        gram.fill(0.0)
        in_gram.fill(False)
    rows = np.empty(_ROWS_AT_ONCE, np.intp)
    for joins in (True, False):
        count, sign = 0, 1.0 if joins else -1.0
        for i in range(len(W)):
            if (depth[i] > 0) == joins != in_gram[i]:
                rows[count], in_gram[i] = i, joins
                count += 1
            if count == _ROWS_AT_ONCE or (count and i == len(W) - 1):
                part = _take_rows(W, rows[:count])
                fortran("dsyrk", (LOWER, PLAIN, width, count, sign, part, width, 1.0, gram, width))
                count = 0
    for i in range(width):
        for j in range(i, width):
            block.factor[i, j] = gram[i, j]
    return _finish_factor(block.factor, 0, width, mu)
