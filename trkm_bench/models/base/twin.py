"""Twin classifiers: a plane near each class, and a row goes to the class whose plane is nearer.

A subclass writes plane 1 only. Plane 2 is minus plane 1 with the classes swapped and its own parameters.
The planes are independent, so n values of c1 and n of c2 take 2n solves, not n^2.
"""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from trkm_bench.arrays import Flags, Floats, Indices
from trkm_bench.errors import InputError
from trkm_bench.models.base.classifier import PathClassifier
from trkm_bench.models.base.model import Evaluate
from trkm_bench.models.base.points import Points, runs
from trkm_bench.solvers.box_qp import solve_box_qp
from trkm_bench.solvers.compiled import compiled
from trkm_bench.solvers.linalg.shifted import solve_shifted
from trkm_bench.solvers.spaces.functions import Functions
from trkm_bench.solvers.spaces.space import Space

Plane = Callable[[Space, Indices, Indices, Points], Functions]

_FLAT = 1e-6  # a plane whose values differ by less than this share of its bias is constant
_FAR = 1e30  # the distance to a plane that has no normal


@dataclass(frozen=True)
class Planes:
    """Every distinct plane, and which two of them each grid point uses."""

    functions: Functions
    norms: Floats
    first: Indices
    second: Indices

    @property
    def converged(self) -> Flags:
        return self.functions.converged[self.first] & self.functions.converged[self.second]

    def compact(self) -> Self:
        return replace(self, functions=self.functions.compact())

    def outputs(self, evaluate: Evaluate) -> Floats:
        return _nearer_first(evaluate(self.functions), self.norms, self.first, self.second)


@compiled
def _nearer_first(values: Floats, norms: Floats, first: Indices, second: Indices) -> Floats:
    """At each grid point, each row's distance to the second plane minus its distance to the first."""
    distances, scores = np.empty(values.shape), np.empty((len(first), values.shape[1]))
    for k in range(len(values)):
        for i in range(values.shape[1]):
            distances[k, i] = abs(values[k, i]) / norms[k] if norms[k] > 0 else _FAR
    for k in range(len(first)):
        for i in range(values.shape[1]):
            scores[k, i] = distances[second[k], i] - distances[first[k], i]
    return scores


class TwinClassifier(PathClassifier):
    """The "normalised" rule compares distances |f| / norm(w), and the "raw" rule compares |f|."""

    rule: str = "normalised"
    penalises_weights = True

    @abstractmethod
    def plane(self, space: Space, own: Indices, other: Indices, points: Points) -> Functions:
        """For each point, the plane that is near the rows `own` and at most -1 on the rows `other`.

        The points have the first plane's parameters, and are sorted by them in the order of `walked`.
        """

    def solve(self, space: Space, y: Floats, points: Points) -> Planes:
        return self.both_planes(space, y, points, self.plane)

    def both_planes(self, space: Space, y: Floats, points: Points, plane: Plane) -> Planes:
        (positive,), (negative,) = (y > 0).nonzero(), (y < 0).nonzero()
        names = {name: name for name in self.walked if name not in self.follows}
        points1, first = points.distinct(**names)
        points2, second = points.distinct(**names | {first: second for second, first in self.follows.items()})
        plane1, plane2 = plane(space, positive, negative, points1), plane(space, negative, positive, points2)
        if not isinstance(plane1, Functions) or (len(plane1), len(plane2)) != (len(points1), len(points2)):
            raise InputError(
                f"{type(self).__name__}.plane must return one plane for each of its points, "
                "from space.planes(...) or dual.functions(...)."
            )
        planes = Functions.stack([plane1, plane2.scaled(-1.0)])
        return Planes(planes, self._norms(space, planes), first, second + len(plane1))

    def plane_values(self, X: ArrayLike) -> Floats:
        """f1 and f2 as two columns. Plane 1 belongs to `classes_[1]`."""
        evaluate = self._evaluator(X)
        planes = self.solution_.pairs[0].solution
        if len(self.classes_) != 2 or not isinstance(planes, Planes):
            raise InputError("plane_values needs a model that was fitted on two classes.")
        return evaluate(planes.functions).T

    def _norms(self, space: Space, planes: Functions) -> Floats:
        if self.rule == "raw":
            return np.ones(len(planes))
        # A large penalty often makes a plane constant. What is left of w is then the solver's tolerance.
        norms, spreads = space.norms(planes)
        return np.where((norms < 1e-12) | (spreads <= _FLAT * np.abs(planes.bias)), 0.0, norms)


def margin_planes(
    space: Space,
    own: Indices,
    other: Indices,
    ridge: Floats,
    c: Floats,
    tau: float | Floats = 0.0,
    margin: float | Floats = 1.0,
    scores: float | Floats = 1.0,
) -> Functions:
    """Minimise |Hz|^2 / 2 + ridge |z|^2 / 2 + c sum s max(t, -tau t), where t = margin + Gz.

    H and G are the features of `own` and `other`, and each entry of `ridge` and `c` gives one plane.
    An other row's s is its weight times its entry in `scores`.
    The dual is min a'Qa / 2 - margin'a on the box [-tau c s, c s], with Q = G S^-1 G' and z = -S^-1 G'a.
    Q depends on neither c nor tau, so neighbouring entries with one ridge share it.
    """
    planes, v, s = [], np.full(len(other), margin), scores * space.sample_weight[other]
    lower = -tau * c
    for run in runs(ridge):
        dual = space.plane_dual(own, other, ridge[run.start])
        solved = solve_box_qp(dual.Q, v, lower[run, None] * s, c[run, None] * s)
        support = space.rows[other[solved.a.any(axis=0)]]
        planes.append(dual.functions(-solved.a, solved.converged).supported_by(support))
    return Functions.stack(planes)


def squares_planes(
    space: Space, own: Indices, other: Indices, ridge: Floats, c: Floats, scores: Floats | None = None
) -> Functions:
    """As `margin_planes`, with the loss c sum s (1 + Gz)^2 / 2. `scores` has a row for each plane.

    The dual has no bounds: (Q + diag(1 / cs)) a = e. With R = diag(sqrt(s)) and a = Rg, that is
    (RQR + I / c) g = Re. So neighbouring entries with the same ridge and scores share one reduction.
    """
    planes, scores = [], np.ones((len(c), 1)) if scores is None else scores
    for run in runs(ridge):
        dual, answers = space.plane_dual(own, other, ridge[run.start]), []
        for part in runs(scores[run]):
            roots, shifts = np.sqrt(scores[run][part.start] * space.sample_weight[other]), 1 / c[run][part]
            scaled = dual.Q.matrix * roots[:, None]
            if dual.Q.factored:  # Q = WW', and Woodbury's identity leaves a system as small as W is wide
                g = (roots - solve_shifted(scaled.T @ scaled, roots @ scaled, shifts) @ scaled.T) / shifts[
                    :, None
                ]
            else:
                g = solve_shifted(np.multiply(scaled, roots, out=scaled), roots, shifts)
            answers.append(g * roots)
        a = np.concatenate(answers)
        planes.append(dual.functions(-a, np.isfinite(a.sum(axis=1))))
    return Functions.stack(planes)
