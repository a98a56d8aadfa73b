"""The QP as compiled code sees it, and the test that says when it is solved.

The test is the largest breach of the optimality (KKT) conditions, as in LIBSVM. Small multiples of ROUNDING
allow for the rounding error of a sum, here and in the solvers.
"""

from typing import NamedTuple

import numpy as np

from trkm_bench.arrays import Floats, Indices
from trkm_bench.solvers.compiled import TRANSPOSED, fortran, in_place, inner

TOLERANCE = 1e-9  # relative to the fitted values; see `tolerance`
ROUNDING = float(np.finfo(np.float64).eps)


class BoxQP(NamedTuple):
    matrix: Floats  # Q, or W with Q = W W'
    factored: bool
    diagonal: float  # the largest entry of Q
    noise: float  # about how far rounding has moved each entry of Q
    v: Floats
    epsilon: float
    has_bias: bool


@in_place
def largest(values: Floats) -> float:
    """The largest size among them."""
    size = 0.0
    for i in range(len(values)):
        size = max(size, abs(values[i]))
    return size


@inner
def subtract_columns(qp: BoxQP, columns: Indices, amounts: Floats, t: Floats) -> None:
    """t -= Q[:, columns] @ amounts"""
    n, width = qp.matrix.shape
    total = np.zeros(width) if qp.factored else t
    add_rows(qp.matrix, columns, amounts, 1.0 if qp.factored else -1.0, total)
    if qp.factored and len(columns):
        fortran("dgemv", (TRANSPOSED, width, n, -1.0, qp.matrix, width, total, 1, 1.0, t, 1))


@in_place
def add_rows(A: Floats, rows: Indices, amounts: Floats, sign: float, total: Floats) -> None:
    """total += sign * amounts @ A[rows], four rows at a time to save passes over `total`."""
    whole = len(rows) - len(rows) % 4
    for k in range(0, whole, 4):
        p, q, r, s = A[rows[k]], A[rows[k + 1]], A[rows[k + 2]], A[rows[k + 3]]
        a, b, c, d = sign * amounts[k], sign * amounts[k + 1], sign * amounts[k + 2], sign * amounts[k + 3]
        for j in range(len(total)):
            total[j] += a * p[j] + b * q[j] + c * r[j] + d * s[j]
    for k in range(whole, len(rows)):
        p, a = A[rows[k]], sign * amounts[k]
        for j in range(len(total)):
            total[j] += a * p[j]


@inner
def move(qp: BoxQP, a: Floats, target: Floats, t: Floats) -> None:
    """Set a to `target`, keeping t = v - Qa."""
    columns, amounts, count = np.empty(len(a), np.intp), np.empty(len(a)), 0
    for i in range(len(a)):
        if a[i] != target[i]:
            columns[count], amounts[count] = i, target[i] - a[i]
            a[i] = target[i]
            count += 1
    subtract_columns(qp, columns[:count], amounts, t)


@in_place
def shrink_and_clip(value: float, threshold: float, lower: float, upper: float) -> float:
    """Move the value toward 0 by up to `threshold`, which is the effect of epsilon, and then into the box."""
    return min(max(value - min(max(value, -threshold), threshold), lower), upper)


@in_place
def balancing_shift(pull: Floats, threshold: float, lower: Floats, upper: Floats) -> float:
    """The number to subtract from every entry of `pull` so that, after `shrink_and_clip`, they sum to 0.

    The sum is piecewise linear in that number, so Newton's method finds it. A step that would leave the
    known bracket is replaced by bisection, of which 100 steps are more than a float has bits.
    """
    low, high, shift = np.inf, -np.inf, 0.0
    for i in range(len(pull)):
        reach = threshold + upper[i] - lower[i]
        low, high = min(low, pull[i] - reach), max(high, pull[i] + reach)
    for _ in range(100):
        total, size, free = 0.0, 0.0, 0
        for i in range(len(pull)):
            value = shrink_and_clip(pull[i] - shift, threshold, lower[i], upper[i])
            total, size = total + value, size + abs(value)
            free += (lower[i] < value) & (value < upper[i]) & (value != 0)
        low, high = (max(low, shift), high) if total > 0 else (low, min(high, shift))
        step = total / max(free, 1)
        if abs(total) <= 16 * ROUNDING * size or (free and shift + step == shift):
            break
        shift = shift + step if free and low < shift + step < high else (low + high) / 2
    return shift


@in_place
def bias_range(a: float, t: float, epsilon: float, lower: float, upper: float) -> tuple[float, float]:
    """The biases b for which one variable, with t = (v - Qa)_i, has no reason to move."""
    lowest = t - (epsilon if a >= 0 else -epsilon) if a < upper else -np.inf
    highest = t - (epsilon if a > 0 else -epsilon) if a > lower else np.inf
    return lowest, highest


@in_place
def violation(qp: BoxQP, a: Floats, t: Floats, lower: Floats, upper: Floats) -> tuple[float, float]:
    """The largest breach of the optimality conditions, and the bias at which it is least.

    Where a range of biases is optimal, this is its midpoint, as in LIBSVM.
    """
    lowest, highest, total, size = -np.inf, np.inf, 0.0, 0.0
    for i in range(len(a)):
        if not lower[i] <= a[i] <= upper[i]:
            return np.inf, 0.0
        low, high = bias_range(a[i], t[i], qp.epsilon, lower[i], upper[i])
        lowest, highest = max(lowest, low), min(highest, high)
        total += a[i]
        size += abs(a[i])
    if not qp.has_bias:
        return max(lowest, -highest, 0.0), 0.0
    imbalance = max(abs(total) - 64 * ROUNDING * size, 0.0) * qp.diagonal
    return max((lowest - highest) / 2, imbalance), (lowest + highest) / 2


@in_place
def tolerance(qp: BoxQP, a: Floats, t: Floats) -> float:
    """The largest breach that counts as solved.

    It is relative to the fitted values Qa, because in a small box they are far smaller than v. The other two
    terms are what rounding alone can cause: in v - Qa after many updates, and through the entries of Q.
    """
    fitted, given, squares = 0.0, 0.0, 0.0
    for i in range(len(a)):
        fitted, given = max(fitted, abs(qp.v[i] - t[i])), max(given, abs(qp.v[i]))
        squares += a[i] ** 2
    return TOLERANCE * min(fitted, given) + 1e-12 * given + 4 * qp.noise * np.sqrt(squares)


@in_place
def is_solved(qp: BoxQP, a: Floats, t: Floats, lower: Floats, upper: Floats) -> bool:
    return violation(qp, a, t, lower, upper)[0] <= tolerance(qp, a, t)
