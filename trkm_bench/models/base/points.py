"""Grid points as columns, so that a model can treat many at once."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from trkm_bench.arrays import Floats, Indices
from trkm_bench.errors import InputError


class Points:
    """`points["c1"]` is that parameter's value at every point.

    A search hands the same object to every fold and sigma, so `distinct` is worked out once.
    """

    def __init__(self, columns: Mapping[str, Floats], count: int | None = None) -> None:
        self.columns = dict(columns)
        self._count = len(next(iter(columns.values()))) if count is None else count
        self._distinct: dict[tuple[tuple[str, str], ...], tuple[Points, Indices]] = {}

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, name: str) -> Floats:
        if name not in self.columns:
            raise InputError(
                f'The model reads points["{name}"], but its points hold {list(self.columns)}. Add {name} to '
                f"`walked`, or read self.{name}. A twin's second plane uses the first plane's names."
            )
        return self.columns[name].copy()  # a model may change it, and the next fold gets these points too

    def __iter__(self) -> Iterator[dict[str, float]]:
        return ({name: float(column[i]) for name, column in self.columns.items()} for i in range(len(self)))

    def distinct(self, **sources: str) -> tuple["Points", Indices]:
        """The distinct combinations of some columns, sorted, and which of them each point has.

        `distinct(c1="c2")` looks at the column c2 and calls it c1.
        """
        key = tuple(sources.items())
        if key not in self._distinct:
            code = np.zeros(len(self), dtype=np.intp)
            for source in sources.values():
                values, ranks = np.unique(self[source], return_inverse=True)
                code = np.unique(code * len(values) + ranks, return_inverse=True)[1]
            first = np.unique(code, return_index=True)[1]
            columns = {name: self[source][first] for name, source in sources.items()}
            self._distinct[key] = Points(columns, len(first)), code
        return self._distinct[key]

    def unique(self) -> tuple["Points", Indices]:
        """`distinct` over all the columns."""
        return self.distinct(**{name: name for name in self.columns})


def runs(values: Floats) -> list[slice]:
    """The stretches over which a column does not change, or over which the rows of a table do not."""
    changes = values[1:] != values[:-1]
    if not np.count_nonzero(changes):
        return [slice(0, len(values))]
    starts = [
        0,
        *((changes if values.ndim == 1 else changes.any(axis=1)).nonzero()[0] + 1).tolist(),
        len(values),
    ]
    return [slice(start, stop) for start, stop in pairwise(starts)]


def rounded(values: Floats) -> Floats:
    """Without the last bit's noise, so that 1e-5 * 1e3 and 0.1 * 0.1 are one number."""
    distinct, which = np.unique(values, return_inverse=True)
    return np.array([float(f"{value:.14e}") for value in distinct])[which]
