"""Datasets and models that a table holds more than once, which the tests would count as new evidence."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

import numpy as np

from trkm_bench.stats.scores import ScoreTable

# Easy datasets share a score or two by chance, such as 100%. Three different ones are unlikely to be shared.
_TELLING_SCORES = 3


def repeated_datasets(table: ScoreTable) -> list[list[str]]:
    """Groups of datasets with the same content. If that is unknown, two thirds of the scores must match."""
    if table.fingerprints:
        return _groups(table.datasets, (table.fingerprints.get(name, name) for name in table.datasets))
    first_seen = list(range(len(table.datasets)))
    for i, row in enumerate(table.scores):
        same = table.scores[:i] == row
        for earlier in np.flatnonzero(3 * same.sum(axis=1) >= 2 * len(row)):
            if len(set(row[same[earlier]])) >= _TELLING_SCORES:
                first_seen[i] = first_seen[earlier]
                break
    return _groups(table.datasets, first_seen)


def identical_models(table: ScoreTable, ranks: np.ndarray) -> list[list[str]]:
    """Groups of models that tie on every dataset. Timings tie within their margins, which shows nothing."""
    if table.margins is not None:
        return []
    return _groups(table.models, (column.tobytes() for column in ranks.T))


def _groups(names: Iterable[str], keys: Iterable[Hashable]) -> list[list[str]]:
    groups = defaultdict(list)
    for name, key in zip(names, keys, strict=True):
        groups[key].append(name)
    return [group for group in groups.values() if len(group) > 1]
