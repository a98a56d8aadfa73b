"""A proximal Newton method for the box QP.

The outer loop, `newton`, is the proximal point method of Rockafellar, "Monotone operators and the proximal
point algorithm", SIAM Journal on Control and Optimization 14(5), 1976. It adds mu |a - centre|^2 / 2 to the
QP and solves that. Then it moves the centre to the answer and shrinks mu, until the QP itself is solved.
No result depends on mu, only the number of steps does.

The added term rounds off the corners of the primal loss, which becomes smooth and piecewise quadratic. The
inner loop, `_minimise`, finds the exact minimum of such a function in a few steps. It is the method of
Keerthi and DeCoste, "A modified finite Newton method for fast solution of large scale linear SVMs", JMLR 6,
2005. A variable "changes sides" when it comes to rest at a kink or leaves one.
"""

from typing import NamedTuple

import numpy as np

from trkm_bench.arrays import Floats, Indices
from trkm_bench.solvers.box_qp.free_block import SMALL_BLOCK, FreeBlock, least_mu, refactorise, solve_block
from trkm_bench.solvers.box_qp.problem import (
    ROUNDING,
    BoxQP,
    balancing_shift,
    bias_range,
    largest,
    move,
    shrink_and_clip,
    subtract_columns,
    tolerance,
    violation,
)
from trkm_bench.solvers.compiled import in_place, pasted

MAX_STEPS = 1000  # a solve that needs more Newton steps has not converged
_BISECTIONS = 60  # of the line search; more than a float has bits of precision


class _Smoothed(NamedTuple):
    """The QP on one box, plus mu |a - centre|^2 / 2."""

    lower: Floats
    upper: Floats
    centre: Floats
    mu: float
    threshold: float  # epsilon / mu


class _Point(NamedTuple):
    """An iterate. Its three parts change linearly along a step, so they can be interpolated."""

    a: Floats
    t: Floats  # v - Qa
    pull: Floats  # centre + (t - bias) / mu. At the minimum, `shrink_and_clip` of it is a


class _Sides(NamedTuple):
    """Which variables are free, and where the others rest."""

    depth: Floats  # each variable's distance from its nearest kink, so it is free if this is positive
    pinned: Floats  # a, with 0 for the free variables
    t: Floats  # v - Q pinned


@pasted
def newton(
    qp: BoxQP, block: FreeBlock, lower: Floats, upper: Floats, guess: Floats, a: Floats, t: Floats, b: float
) -> bool:
    """Solve in place from a, t = v - Qa and the bias b. Returns whether it converged.

    a need not be in the box. `guess` is the first centre.
    """
    n = len(a)
    floor = qp.noise * np.sqrt(n)  # a smaller mu would be lost in the rounding of Q
    mu = max(_first_mu(qp, lower, upper, a, t, b), floor)
    now, sides = _Point(a, t, np.empty(n)), _Sides(np.empty(n), np.zeros(n), qp.v.copy())
    for i in range(n):
        now.pull[i] = guess[i] + (t[i] - b) / mu
    centre, last_breach = guess, np.inf
    steps = free = 0

    while steps < MAX_STEPS:
        box, before = _Smoothed(lower, upper, centre, mu, qp.epsilon / mu), steps
        steps, free, b, allowed = _minimise(qp, box, block, sides, now, b, free, steps)
        if free < 0:  # mu was too small to factorise with, so never go as low again
            free, floor, mu = 0, 10 * mu, 10 * mu
            continue
        breach = violation(qp, a, t, lower, upper)[0]
        if breach <= allowed:
            return True
        # The breach is mu times the distance moved, so a smaller mu than `least` would gain nothing.
        least = max(floor, allowed / (4 * largest(a)), least_mu(qp, block, free))
        smaller = max(mu / _shrinkage(before > 0 and steps == before + 1, breach, last_breach, free), least)
        if smaller < mu / 2:  # a new mu needs a new factor, which a slight change would not repay
            mu, free = smaller, 0
        centre, last_breach = a.copy(), breach
    return False


@in_place
def _first_mu(qp: BoxQP, lower: Floats, upper: Floats, a: Floats, t: Floats, bias: float) -> float:
    """0.3 of the mean residual, divided by how far a variable may have to travel.

    That distance is ten times the largest variable, as penalties usually grow tenfold from box to box. From
    a = 0 it is the size of v over that of Q. It is never more than the box allows.
    """
    residual, given, widest, size = 0.0, 0.0, 0.0, 0.0
    for i in range(len(a)):
        residual += abs(t[i] - bias) / len(a)
        given += abs(qp.v[i]) / len(a)
        widest, size = max(widest, upper[i], -lower[i]), max(size, abs(a[i]))
    return 0.3 * residual / min(widest, max(10 * size, given / qp.diagonal))


@in_place
def _shrinkage(same_sides: bool, breach: float, last_breach: float, free: int) -> int:
    """What to divide mu by. Usually it is 20, so that few variables change sides from one centre to the next.

    If none did and the breach fell fivefold, the end is near. A small factor is then cheap to make again, so
    mu falls 100-fold. A large one is worth keeping, since another step with it is nearly free, so mu stays.
    """
    if same_sides and breach < 0.2 * last_breach:
        return 1 if free > SMALL_BLOCK else 100
    return 20


@pasted
def _minimise(
    qp: BoxQP, box: _Smoothed, block: FreeBlock, sides: _Sides, now: _Point, b: float, free: int, steps: int
) -> tuple[int, int, float, float]:
    """Take Newton steps on the smoothed problem until no variable changes sides.

    `free` variables are already factorised in `block`, and `steps` steps have been taken. Returns the new
    `steps`, `free` and bias b, and the breach that counts as solved. If it fails, `free` is -1.
    """
    # Right after the centre has moved, the old sides are a better guide than `now.pull` or a line search.
    keep_sides, changing = steps > 0, np.empty(len(now.a), np.intp)
    while steps < MAX_STEPS:
        steps += 1
        if not keep_sides:
            b += box.mu * _choose_sides(qp, box, now.pull, sides)
        free = refactorise(qp, block, free, sides.depth, box.mu)
        if free < 0:
            break
        goal = _Point(sides.pinned.copy(), sides.t.copy(), np.empty(len(now.a)))
        b_goal = _newton_point(qp, box, block, free, now.pull, b, goal)
        allowed = _reachable_tolerance(qp, box, block.members[:free], now.pull, goal, b_goal)
        changed = changing[: _find_changes(qp, box, sides.depth, now.pull, goal, b_goal, allowed, changing)]
        step = _line_search(box, sides.depth, now, goal, changed) if len(changed) and not keep_sides else 1.0
        _advance(now, goal, changed, step)
        b, keep_sides = b + step * (b_goal - b), False
        if not len(changed):
            return steps, free, b, allowed
    return steps, -1, b, 0.0


@in_place
def _value(box: _Smoothed, i: int, pull: float) -> float:
    return shrink_and_clip(pull, box.threshold, box.lower[i], box.upper[i])


@pasted
def _choose_sides(qp: BoxQP, box: _Smoothed, pull: Floats, sides: _Sides) -> float:
    """Set `sides` from `pull`. If no variable is free to meet sum(a) = 0, first shift `pull` until one is.

    Returns that shift, which stands for a change of mu times as much in the bias.
    """
    pinned, shift = np.empty(len(pull)), 0.0
    if not _classify(qp, box, pull, sides.depth, pinned):
        shift = balancing_shift(pull, box.threshold, box.lower, box.upper)
        for i in range(len(pull)):
            pull[i] -= shift
        _classify(qp, box, pull, sides.depth, pinned)
    move(qp, sides.pinned, pinned, sides.t)
    return shift


@in_place
def _classify(qp: BoxQP, box: _Smoothed, pull: Floats, depth: Floats, pinned: Floats) -> bool:
    """Fill in `depth` and `pinned`. Returns False if sum(a) must be 0, is not, and no variable is free."""
    any_free, total, size = False, 0.0, 0.0
    for i in range(len(pull)):
        value = _value(box, i, pull[i])
        depth[i] = min(value - box.lower[i], box.upper[i] - value, abs(value) if qp.epsilon > 0 else np.inf)
        pinned[i] = 0.0 if depth[i] > 0 else value
        any_free, total, size = any_free | (depth[i] > 0), total + value, size + abs(value)
    return any_free or not qp.has_bias or abs(total) <= 64 * ROUNDING * size


@pasted
def _newton_point(
    qp: BoxQP, box: _Smoothed, block: FreeBlock, free: int, pull: Floats, bias: float, goal: _Point
) -> float:
    """Fill in `goal`'s free variables: the minimum, supposing that none changes sides. Returns its bias."""
    members, x = block.members[:free], np.empty(free)
    for k, i in enumerate(members):
        x[k] = goal.t[i] + box.mu * box.centre[i] - np.sign(pull[i]) * qp.epsilon - bias
    solve_block(qp, block, box.mu, x)
    if qp.has_bias and free:
        response = np.ones(free)
        solve_block(qp, block, box.mu, response)
        shift = (x.sum() + goal.a.sum()) / response.sum()
        for k in range(free):
            x[k] -= shift * response[k]
        bias += shift
    subtract_columns(qp, members, x, goal.t)
    for k, i in enumerate(members):
        goal.a[i] = x[k]
    return bias


@in_place
def _reachable_tolerance(
    qp: BoxQP, box: _Smoothed, free: Indices, pull: Floats, goal: _Point, bias: float
) -> float:
    """`tolerance`, raised to four times the error that the linear solve has left, but at most 100-fold.

    Repeated rows can cause more rounding than `tolerance` expects, and it would then never be met.
    """
    expected, seen = tolerance(qp, goal.a, goal.t), 0.0
    for i in free:
        wanted = bias + np.sign(pull[i]) * qp.epsilon + box.mu * (goal.a[i] - box.centre[i])
        seen = max(seen, abs(goal.t[i] - wanted))
    return min(max(expected, 4 * seen), 100 * expected)


@in_place
def _find_changes(
    qp: BoxQP,
    box: _Smoothed,
    depth: Floats,
    pull: Floats,
    goal: _Point,
    bias: float,
    allowed: float,
    changing: Indices,
) -> int:
    """Fill in the goal's pull, list in `changing` the variables that change sides there, and count them.

    A variable that belongs exactly on a kink would change sides for ever through rounding alone. So a free
    one may overshoot by `slack`, which moves no residual by over a hundredth of `allowed`, and is put back on
    its kink. One that rests at a kink stays there unless it breaches its condition by half of `allowed`.
    """
    changes = 0
    for i in range(len(depth)):
        a = goal.a[i]
        if depth[i] > 0:
            low = 0.0 if qp.epsilon > 0 and pull[i] > 0 else box.lower[i]
            high = 0.0 if qp.epsilon > 0 and pull[i] < 0 else box.upper[i]
            slack = min(1e-2 * allowed / qp.diagonal, 1e-10 * (high - low))
            goal.pull[i] = a + np.sign(pull[i]) * box.threshold  # from t, it would have t's error / mu
            stays = low - slack <= a <= high + slack
            if stays and not low + slack < a < high - slack:
                goal.a[i] = low if a - low < high - a else high
        else:
            goal.pull[i] = box.centre[i] + (goal.t[i] - bias) / box.mu
            residual = goal.t[i] - box.mu * (a - box.centre[i])
            lowest, highest = bias_range(a, residual, qp.epsilon, box.lower[i], box.upper[i])
            stays = lowest - allowed / 2 <= bias <= highest + allowed / 2
            if stays and _value(box, i, goal.pull[i]) != a:
                margin = 4 * ROUNDING if a else -4 * ROUNDING  # a pull that `_value` surely turns into a
                goal.pull[i] = a + np.sign(a or goal.pull[i]) * box.threshold * (1 + margin)
        if not stays:
            changing[changes] = i
            changes += 1
    return changes


@in_place
def _line_search(box: _Smoothed, depth: Floats, now: _Point, goal: _Point, changing: Indices) -> float:
    """The share of the way to the goal at which the smoothed primal is least.

    The slope is that of the quadratic whose minimum is the goal, plus a term for each variable that
    changes sides. In this form, rounding cannot make the way look uphill. Bisection stops once the slope is
    down to a hundredth of what it was at the start, because the next Newton step corrects the rest.
    """
    through_Q, through_free = 0.0, 0.0
    for i in range(len(depth)):
        through_Q += (goal.a[i] - now.a[i]) * (now.t[i] - goal.t[i])
        through_free += (goal.pull[i] - now.pull[i]) ** 2 if depth[i] > 0 else 0.0
    curvature = max(through_Q, 0.0) / box.mu + through_free

    short, long, step = 0.0, 1.0, 1.0
    for _ in range(_BISECTIONS):
        slope = (step - 1) * curvature
        for i in changing:
            change = goal.pull[i] - now.pull[i]
            assumed = _value(box, i, now.pull[i]) + (step * change if depth[i] > 0 else 0.0)
            slope += (_value(box, i, now.pull[i] + step * change) - assumed) * change
        if abs(slope) <= 0.01 * curvature or (step == 1 and slope < 0):
            break
        short, long = (short, step) if slope > 0 else (step, long)
        step = (short + long) / 2
    return step


@in_place
def _advance(now: _Point, goal: _Point, changing: Indices, step: float) -> None:
    """Move `now` the share `step` of the way to the goal."""
    for i in changing:  # a nudge, so that rounding cannot leave the variable just short of its kink
        now.pull[i] += 4 * ROUNDING * abs(now.pull[i]) * np.sign(goal.pull[i] - now.pull[i])
        goal.pull[i] += 4 * ROUNDING * abs(goal.pull[i]) * np.sign(goal.pull[i] - now.pull[i])
    for here, there in ((now.a, goal.a), (now.t, goal.t), (now.pull, goal.pull)):
        for i in range(len(here)):
            here[i] = there[i] if step == 1 else here[i] + step * (there[i] - here[i])
