"""The one quadratic program behind every hinge, pinball and epsilon-insensitive model:

    minimise  a'Qa / 2 - v'a + epsilon |a|_1   subject to  lower <= a <= upper,
    and, for a model with a free bias, sum(a) = 0.

`solve_box_qp` (in `path`) solves it for a sequence of boxes. For each it tries two methods in turn:

1. `greedy`: greedy coordinate descent, which is enough when Q is well conditioned, and else comes near.
2. `newton`: a proximal Newton method, which moves many variables at once and works for a singular Q too.

Both stop by the same test, in `problem`. So the constants that choose between them are rules of thumb
that affect only the speed. Throughout, t is the residual v - Qa. A kink is a value at which a variable can
rest although its residual is not zero: a bound, or 0 if epsilon > 0. A variable at no kink is free.
"""

from trkm_bench.solvers.box_qp.path import BoxSolutions, Hessian, solve_box_qp

__all__ = ["BoxSolutions", "Hessian", "solve_box_qp"]
