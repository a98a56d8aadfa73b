"""A layer of random nodes as a basis, for the networks whose only fitted part is the output layer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import expit

from trkm_bench.arrays import Floats
from trkm_bench.solvers.spaces.functions import Basis

ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {
    "relu": lambda x: np.maximum(x, 0),
    "sigmoid": expit,
    "tanh": np.tanh,
    "sine": np.sin,
}


@dataclass(frozen=True, eq=False, kw_only=True)
class HiddenLayer(Basis):
    """h(x) = g(xV + b), or [1, x, h(x)] with direct links. V is uniform on [-1, 1], and b on [0, 1]."""

    draws: Floats  # uniform on [0, 1], with a row for each node
    activation: str
    direct: bool

    @classmethod
    @lru_cache(maxsize=1)  # every pair of classes, in every fold, has the same layer
    def draw(cls, features: int, nodes: int, activation: str, direct: bool, seed: int) -> "HiddenLayer":
        """The nodes are drawn one by one, so a smaller layer is the first columns of a larger one."""
        draws = np.random.RandomState(seed).random_sample((nodes, features + 1))
        return cls(draws=draws, activation=activation, direct=direct)

    def __call__(self, X: Floats) -> Floats:
        hidden = ACTIVATIONS[self.activation](X @ (2 * self.draws[:, :-1].T - 1) + self.draws[:, -1])
        return np.column_stack([np.ones(len(X)), X, hidden]) if self.direct else hidden

    @property
    def is_linear(self) -> bool:
        return False

    def __getstate__(self) -> dict[str, object]:
        return vars(self)
