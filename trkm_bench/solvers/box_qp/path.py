"""Solving a sequence of boxes, each started from the answer for a similar box, which is called its parent.

This is the alpha seeding of DeCoste and Wagstaff, "Alpha seeding for support vector machines", KDD 2000.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from trkm_bench.arrays import Flags, Floats
from trkm_bench.errors import InputError
from trkm_bench.solvers.box_qp.free_block import new_block, new_factor
from trkm_bench.solvers.box_qp.greedy import approach, new_scratch
from trkm_bench.solvers.box_qp.newton import newton
from trkm_bench.solvers.box_qp.problem import ROUNDING, BoxQP, is_solved, largest, move, tolerance, violation
from trkm_bench.solvers.compiled import compiled, in_place, inner
from trkm_bench.solvers.linalg.matrices import dot, gram

# An answer with fewer than four good digits, as from a huge penalty on unscaled data, has not converged.
_LEAST_PRECISION = 1e-4
# Values this close, as a share of the largest variable, count as equal: above rounding, below the tolerance.
_SAME_VALUE = 1e-11


@dataclass(frozen=True)
class Hessian:
    """A positive semi-definite Q, or with `factored` a matrix W such that Q = W W'."""

    matrix: Floats
    factored: bool = False
    noise: float = 0.0  # the error in each entry of Q, if that is more than its own rounding

    @classmethod
    def from_factor(cls, W: Floats) -> "Hessian":
        """Form Q, which is quicker to work with, unless it would take over three times the memory of W."""
        return cls(W, factored=True) if len(W) > 3 * W.shape[1] else cls(gram(W))

    def __array__(self, dtype: object = None, copy: bool | None = None) -> Floats:
        """Q itself, always as a copy, so that a user's model can change it."""
        return gram(self.matrix) if self.factored else self.matrix.copy()

    def __matmul__(self, x: Floats) -> Floats:
        return self.matrix @ (x @ self.matrix if self.factored else x)


class BoxSolutions(NamedTuple):
    """One row or entry per box."""

    a: Floats
    bias: Floats
    converged: Flags


def solve_box_qp(
    Q: Hessian | Floats,
    v: Floats,
    lower: Floats,
    upper: Floats,
    epsilon: float = 0.0,
    has_bias: bool = False,
) -> BoxSolutions:
    """Solve for each box. The bounds have a row per box, and one column or one per variable.

    Every box contains 0. Boxes in growing order are the fastest to walk.
    """
    if not isinstance(Q, Hessian):
        Q = Hessian(np.array(Q, dtype=float, order="C"))
    if len(Q.matrix) != len(v) or not (Q.factored or Q.matrix.shape == (len(v), len(v))):
        raise InputError(f"solve_box_qp needs a Q of {len(v)} x {len(v)}, as v has {len(v)} entries.")
    (n, width), boxes = Q.matrix.shape, len(upper)
    # Row 0 is an extra box of no width. Its answer, a = 0, is the start for a box that has no other parent.
    bounds = np.zeros((2, 1 + boxes, n))
    bounds[0, 1:], bounds[1, 1:] = lower, upper
    problem = Q.matrix, Q.factored, Q.noise, np.array(v, dtype=float), float(epsilon), has_bias
    return BoxSolutions(*_walk(*problem, bounds, new_factor(n, width)))


@compiled
def _walk(
    matrix: Floats,
    factored: bool,
    noise: float,
    v: Floats,
    epsilon: float,
    has_bias: bool,
    bounds: Floats,
    factor: Floats,
) -> tuple[Floats, Floats, Flags]:
    """Solve each box after row 0 by the cheapest method that works.

    A wider box is harder, so once greedy descent has failed, it is tried only on narrower boxes. Its work
    is done on copies, so that a failure leaves Newton's method the parent's answer to start from.
    """
    lowers, uppers, (_, boxes, n), diagonal = bounds[0], bounds[1], bounds.shape, 0.0
    for i in range(n):
        diagonal = max(diagonal, dot(matrix[i], matrix[i]) if factored else matrix[i, i])
    diagonal = diagonal or 1.0
    qp = BoxQP(matrix, factored, diagonal, noise + 2 * ROUNDING * diagonal, v, epsilon, has_bias)
    scratch, block = new_scratch(qp), new_block(qp, factor)
    answers, residuals = np.zeros((boxes, n)), np.empty((boxes, n))
    biases, converged = np.zeros(boxes), np.zeros(boxes, np.bool_)
    for i in range(n):
        residuals[0, i] = qp.v[i]
    converged[0] = True
    greedy_limit = 0.0 if qp.factored else np.inf

    for box in range(1, boxes):
        lower, upper, width = lowers[box], uppers[box], uppers[box, 0] - lowers[box, 0]
        for parent in (box - 1, _nearest_box(lowers, uppers, converged, box)):
            # An earlier answer is still optimal if none of the bounds that have moved was holding it back.
            solved = converged[parent] and is_solved(qp, answers[parent], residuals[parent], lower, upper)
            if solved:
                break
        a, t, bias = answers[parent].copy(), residuals[parent].copy(), biases[parent]
        guess = a if solved else _follow_bounds(a, lowers[parent], uppers[parent], lower, upper)

        if not solved and width < greedy_limit:
            growth = width / (uppers[parent, 0] - lowers[parent, 0])
            start = _keep_sum(a, guess, growth, lower, upper) if qp.has_bias else guess
            trial, t_trial = a.copy(), t.copy()
            move(qp, trial, start, t_trial)
            if approach(qp, scratch, lower, upper, trial, t_trial):
                a, t, guess = trial, t_trial, trial.copy()
                breach, bias = violation(qp, a, t, lower, upper)
                solved = breach <= tolerance(qp, a, t)
            else:
                greedy_limit = width
        if not solved:
            solved = newton(qp, block, lower, upper, guess, a, t, bias)

        for i in range(n):
            answers[box, i], residuals[box, i] = a[i], t[i]
        biases[box], precise = _bias_and_precision(qp, a, t, lower, upper)
        converged[box] = solved and precise
    return answers[1:], biases[1:], converged[1:]


@in_place
def _nearest_box(lowers: Floats, uppers: Floats, converged: Flags, box: int) -> int:
    """The solved box whose bounds are nearest in relative terms, judged by the first variable."""
    nearest, least = 0, np.inf
    for other in range(1, box):
        distance = 0.0
        for bounds in (lowers, uppers):
            if bounds[box, 0] != bounds[other, 0]:
                distance += abs(bounds[box, 0] - bounds[other, 0]) / abs(bounds[box, 0] + bounds[other, 0])
        if converged[other] and distance <= least:
            nearest, least = other, distance
    return nearest


@inner
def _follow_bounds(a: Floats, old_lower: Floats, old_upper: Floats, lower: Floats, upper: Floats) -> Floats:
    """Guess the new box's answer: a variable that was at a bound moves with it, and the others stay."""
    guess = np.empty(len(a))
    for i in range(len(a)):
        guess[i] = min(max(a[i], lower[i]), upper[i])
        if a[i] != 0 and a[i] in (old_lower[i], old_upper[i]):
            guess[i] = upper[i] if a[i] > 0 else lower[i]
    return guess


@inner
def _keep_sum(a: Floats, guess: Floats, growth: float, lower: Floats, upper: Floats) -> Floats:
    """A start that keeps sum(a) = 0 in a growing box, which `guess` does not.

    It is a itself, scaled with the box if over a fifth of its nonzero variables were at a bound.
    """
    held, used, start = 0, 0, np.empty(len(a))
    for i in range(len(a)):
        held, used = held + (a[i] != guess[i]), used + (a[i] != 0)
    for i in range(len(a)):
        start[i] = min(max(a[i] * growth if 5 * held > used else a[i], lower[i]), upper[i])
    return start


@inner
def _bias_and_precision(qp: BoxQP, a: Floats, t: Floats, lower: Floats, upper: Floats) -> tuple[float, bool]:
    """The bias that goes with the answer a, and whether rounding has left the answer enough digits.

    With every variable at a kink, a whole range of biases is optimal and its midpoint is taken. A variable
    that missed its kink by rounding would count as free, and would pin the bias to one end of that range.
    So such variables are first snapped to their kinks.
    """
    snapped, near = a.copy(), _SAME_VALUE * largest(a)
    for i in range(len(a)):
        for kink in (0.0, lower[i], upper[i]):
            if abs(a[i] - kink) <= near:
                snapped[i] = kink
    breach, bias = violation(qp, snapped, t, lower, upper)
    precise = max(breach, tolerance(qp, a, t)) <= _LEAST_PRECISION * largest(qp.v)
    return 0.0 if np.isnan(bias) else bias, precise  # in a box of no width, every bias is optimal
