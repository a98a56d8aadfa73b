"""Greedy descent: move the most promising variable, or with a bias the most promising pair.

Single variables are chosen by the Gauss-Southwell-Lipschitz rule of Nutini, Schmidt, Laradji, Friedlander
and Koepke, ICML 2015. Pairs are chosen as in LIBSVM's SMO: Fan, Chen and Lin, "Working set selection using
second order information for training SVM", JMLR 6, 2005.

From a poor start, Newton's method frees nearly every variable and must factorise matrices of that size.
These steps cost O(n) each, and usually find which variables are free at the answer. They also finish the
job when Q is well conditioned apart from a few nearly identical rows, because they concentrate on those.

The steps are chosen in single precision, which is several times faster. That costs the answer nothing: each
round of steps gains about three digits, and then the residual is brought up to date in double precision.
"""

from typing import Any, NamedTuple

import numpy as np

from trkm_bench.arrays import Floats
from trkm_bench.solvers.box_qp.problem import (
    TOLERANCE,
    BoxQP,
    bias_range,
    largest,
    move,
    shrink_and_clip,
    tolerance,
    violation,
)
from trkm_bench.solvers.compiled import in_place, pasted

Singles = np.ndarray[Any, np.dtype[np.float32]]

_NEAR = 3e-3  # an answer with this relative error is a good enough start for Newton's method
_ROUND = 1e-3  # a round of steps aims to multiply the breach by this
_LANES = 64  # compiled loops take this many entries at once, and any that are left over one by one
_FLATTEST = np.float32(1e-6)  # single precision cannot tell a smaller curvature from 0
_ZERO = np.float32(0)


class Scratch(NamedTuple):
    """In single precision, and padded with variables that never want to move.

    With a bias b, variable i wants to rise if t + rise > b, and to fall if t + fall < b.
    """

    Q: Singles  # divided by its largest entry
    curvature: Singles  # Q's diagonal
    weight: Singles  # 1 / sqrt(curvature)
    t: Singles
    rise: Singles
    fall: Singles


class _Round(NamedTuple):
    """`Scratch.t` holds (t - bias - offset) / unit, which is near 0 for every variable that may move."""

    lower: Floats
    upper: Floats
    a: Floats
    offset: Floats  # epsilon or -epsilon
    unit: float


@pasted
def new_scratch(qp: BoxQP) -> Scratch:
    """It is empty for a factored Q, whose rows would cost too much."""
    n = 0 if qp.factored else len(qp.v)
    padded = n + -n % _LANES
    memory = np.empty((n + 5) * padded + _LANES, np.float32)
    start = -np.intp(memory.ctypes.data) // 4 % _LANES  # so that no load straddles two lines of the cache
    rows = memory[start : start + (n + 5) * padded].reshape(n + 5, padded)
    x = Scratch(rows[5:], rows[0], rows[1], rows[2], rows[3], rows[4])
    for i in range(padded):
        x.curvature[i] = max(qp.matrix[i, i], qp.noise) / qp.diagonal if i < n else 1.0
        x.weight[i], x.t[i], x.rise[i], x.fall[i] = 1 / np.sqrt(x.curvature[i]), 0.0, -np.inf, np.inf
    for i in range(n):
        row, source, scale = x.Q[i], qp.matrix[i], 1 / qp.diagonal
        for k in range(n):  # tiny entries would make subnormal products, which are slow
            row[k] = source[k] * scale if abs(source[k]) * scale > 1e-15 else 0.0
        for k in range(n, padded):
            row[k] = 0.0
    return x


@pasted
def approach(qp: BoxQP, x: Scratch, lower: Floats, upper: Floats, a: Floats, t: Floats) -> bool:
    """Improve a, which is in the box, and t = v - Qa in place. Returns whether they are near the answer.

    It stops once Newton's method looks cheaper. Far from the answer, that method is worth n^2 / 200 + 8n
    steps. Near it, it is worth free^3 / 14n + 8 free, and a round has its share of those to meet its aim.
    """
    n, given, last, spent = len(a), largest(qp.v), np.inf, False
    while True:
        (breach, bias), goal = violation(qp, a, t, lower, upper), tolerance(qp, a, t)
        near = max(_NEAR * min(given, goal / TOLERANCE), goal)
        if breach <= goal or spent or not breach < last / 2:
            return breach <= near
        now, free = _Round(lower, upper, a.copy(), np.empty(n), breach), 0
        for i in range(n):
            now.offset[i] = np.copysign(qp.epsilon, a[i] if a[i] else t[i] - bias)
            x.t[i] = (t[i] - bias - now.offset[i]) / breach
            _place(qp, x, now, i, a[i])
            free += x.rise[i] == x.fall[i]
        if breach > near:
            aim, steps = max(near / 2 / breach, _ROUND / 10), n * n // 200 + 8 * n
        else:
            needed = goal / 2 / breach
            aim = max(needed, _ROUND)
            steps = int((free**3 / (14 * n) + 8 * free) * np.log(aim) / np.log(needed))
        spent = not (
            _move_pairs(qp, x, now, steps, aim) if qp.has_bias else _move_singles(qp, x, now, steps, aim)
        )
        move(qp, a, now.a, t)
        last = breach


@in_place
def _move_singles(qp: BoxQP, x: Scratch, now: _Round, steps: int, aim: float) -> bool:
    """Returns whether the breach came down to `aim`, as a share of what it was, within these steps.

    One pass over the variables both updates t for the last move and finds the best one to move next.
    """
    t, rise, fall, mask = x.t, x.rise, x.fall, _index_mask(len(x.t))
    weight, column, step = x.weight, x.curvature, _ZERO
    for _ in range(steps):
        best = widest = np.int32(0)
        for k in range(len(t)):
            t[k] -= step * column[k]
            gap = max(t[k] + rise[k], -t[k] - fall[k])
            best, widest = max(best, _ranked(gap * weight[k], k, mask)), max(widest, _bits(gap))
        if widest <= _bits(aim):
            return True
        i = _winner(best, mask, now)
        reach = 1 / (x.curvature[i] * qp.diagonal)
        pull = now.a[i] + (t[i] * now.unit + now.offset[i]) * reach
        new = shrink_and_clip(pull, qp.epsilon * reach, now.lower[i], now.upper[i])
        column, step = x.Q[i], np.float32((new - now.a[i]) * qp.diagonal / now.unit)
        _place(qp, x, now, i, new)
    return False


@in_place
def _move_pairs(qp: BoxQP, x: Scratch, now: _Round, steps: int, aim: float) -> bool:
    """Raise the variable i that most wants to rise, and lower by as much the j that then gains the most."""
    a, t, rise, fall, curvature, mask = now.a, x.t, x.rise, x.fall, x.curvature, _index_mask(len(x.t))
    from_i = from_j = curvature
    step, level = _ZERO, np.float32(-1)
    for _ in range(steps):
        best = np.int32(0)
        for k in range(len(t)):
            t[k] -= step * (from_i[k] - from_j[k]) + level
            best = max(best, _ranked(t[k] + rise[k], k, mask))
        i = _winner(best, mask, now)
        top, own, from_i = t[i] + rise[i], curvature[i], x.Q[i]
        best = widest = np.int32(0)
        for k in range(len(t)):
            gap = top - (t[k] + fall[k])
            gain = gap * abs(gap) / max(own + curvature[k] - from_i[k] - from_i[k], _FLATTEST)
            best, widest = max(best, _ranked(gain, k, mask)), max(widest, _bits(gap))
        if widest <= _bits(2 * aim):
            return True
        j = _winner(best, mask, now)
        ceiling = 0.0 if qp.epsilon > 0 and a[i] < 0 else now.upper[i]
        floor = 0.0 if qp.epsilon > 0 and a[j] > 0 else now.lower[j]
        wanted = (top - (t[j] + fall[j])) / max(own + curvature[j] - 2 * from_i[j], _FLATTEST)
        change = min(wanted * now.unit / qp.diagonal, ceiling - a[i], a[j] - floor)
        # Only the differences in t matter. Keeping its best entry above 0, but not far, keeps it precise.
        level = top - np.float32(2) * np.int32(widest).view(np.float32)
        from_j, step = x.Q[j], np.float32(change * qp.diagonal / now.unit)
        _place(qp, x, now, i, ceiling if change == ceiling - a[i] else a[i] + change)
        _place(qp, x, now, j, floor if change == a[j] - floor else a[j] - change)
    return False


@in_place
def _place(qp: BoxQP, x: Scratch, now: _Round, i: int, value: float) -> None:
    rise, fall = bias_range(value, now.offset[i], qp.epsilon, now.lower[i], now.upper[i])
    now.a[i], x.rise[i], x.fall[i] = value, rise / now.unit, fall / now.unit


@in_place
def _index_mask(count: int) -> Any:
    mask = _LANES - 1
    while mask < count - 1:
        mask = 2 * mask + 1
    return np.int32(mask)


@in_place
def _bits(value: float) -> Any:
    """An integer that sorts like `value` if that is positive, and is negative otherwise."""
    return np.float32(value).view(np.int32)


@in_place
def _ranked(value: float, index: int, mask: Any) -> Any:
    """`_bits`, with `index` in the low bits.

    The largest of these names the best variable. The compiler can vectorise that search, but not an argmax.
    """
    return np.int32((_bits(value) & ~mask) | index)


@in_place
def _winner(best: Any, mask: Any, now: _Round) -> int:
    """The index that `_ranked` stored. A NaN can make the padding win, which has no entry in `now`."""
    return min(best & mask, len(now.a) - 1)
