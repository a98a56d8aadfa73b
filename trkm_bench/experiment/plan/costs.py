"""What a cell will take, worked out before anything is fitted."""

from dataclasses import dataclass

import numpy as np

from trkm_bench.config.protocol import Protocol
from trkm_bench.data import Dataset
from trkm_bench.experiment.compute.cell import new_search
from trkm_bench.experiment.compute.fitting import takes_unlabelled
from trkm_bench.experiment.compute.playoff import FINALISTS
from trkm_bench.experiment.compute.resolved_model import ResolvedModel
from trkm_bench.experiment.compute.splits import Split
from trkm_bench.memory import too_large
from trkm_bench.models.base.costs import fit_bytes, require_memory
from trkm_bench.models.base.model import PathModel

_DATA_COPIES = 3  # as read, encoded, and one more while it is split or given noise
_NO_ROWS = np.empty(0, dtype=int)


@dataclass(frozen=True)
class Cost:
    n_parts: int
    seconds: float
    bytes: int
    refusal: str | None


def estimate_cost(
    model: ResolvedModel, dataset: Dataset, split: Split, protocol: Protocol, memory: int
) -> Cost:
    if model.predictions:
        return Cost(n_parts=1, seconds=0, bytes=0, refusal=None)
    estimator, width = model.build(), dataset.encoded_width
    rows = len(split.train) + (len(split.unlabelled) if takes_unlabelled(estimator) else 0)
    search_rows = rows * len(split.search) // len(split.train)
    fit = 0
    if isinstance(estimator, PathModel):
        require_memory(estimator, rows, width, needed=0)  # only refuses landmarks above their limit
        fit = fit_bytes(estimator, rows, width, len(dataset.classes))
    search = new_search(estimator, model, protocol, [(_NO_ROWS, _NO_ROWS)] * protocol.folds)
    estimate = search.estimate(search_rows, width, len(dataset.classes))
    needed = int(max(estimate.bytes, fit)) + _DATA_COPIES * 8 * width * len(dataset.target)
    refusal = too_large(rows, needed, memory, estimator) if needed > memory else None
    n_parts = search.n_parts()
    # After a search on a sample, each fit on all rows costs about a third of one part's fold at that size.
    full_fits = (FINALISTS + 1) * (rows / search_rows - 1) / (3 * n_parts * protocol.folds)
    return Cost(n_parts, float(estimate.seconds) * (1 + full_fits), needed, refusal)
