"""The numbers that a model sees: one split of a dataset, encoded, scaled and given its noise."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from trkm_bench.data.encoder import Encoder
from trkm_bench.data.noise import add_noise
from trkm_bench.experiment.compute.splits import (
    Folds,
    Split,
    Stream,
    generator,
    make_folds,
    split_rows,
    units_of,
)

if TYPE_CHECKING:
    from trkm_bench.config.protocol import Protocol
    from trkm_bench.data import Dataset
    from trkm_bench.store import CellId

_HASHED_ROWS = 1_000
_HASH_DIGITS = 12


@dataclass(frozen=True)
class Sample:
    """Rows to fit on."""

    X: np.ndarray
    y: np.ndarray
    X_unlabelled: np.ndarray
    units: np.ndarray  # rows with the same code stay in one fold

    def only(self, rows: np.ndarray) -> Sample:
        return Sample(self.X[rows], self.y[rows], self.X_unlabelled, self.units[rows])


@dataclass(frozen=True)
class PreparedSplit:
    dataset: Dataset
    task: str
    protocol: Protocol
    cell: CellId
    split: Split
    encoder: Encoder
    train: Sample
    X_test: np.ndarray
    X_other_groups: np.ndarray
    offset: float  # a regression target is offset + unit * y
    unit: float

    def search_sample(self) -> Sample:
        """The rows to tune on, with the unlabelled ones thinned out in the same proportion."""
        train, share = self.train, len(self.split.search) / len(self.split.train)
        if share == 1:
            return train
        rows = np.searchsorted(self.split.train, self.split.search)
        rng = generator(self.protocol, self.cell, Stream.SEARCH)
        unlabelled = rng.choice(train.X_unlabelled, round(share * len(train.X_unlabelled)), replace=False)
        return replace(train.only(rows), X_unlabelled=unlabelled)

    def folds(self, sample: Sample) -> Folds:
        return make_folds(sample.y, sample.units, self.task, self.protocol, self.cell)

    def digest(self) -> str:
        """A hash of what a model is given, which is the same on every machine that draws the same split.

        A seed alone proves nothing, because a library may change what it draws from one. So this covers
        every row's part and inner fold, and the scaled, noisy numbers of rows spread over each part.
        """
        sample = self.search_sample()
        parts = [*vars(self.split).values(), *(held_out for _, held_out in self.folds(sample))]
        for values in (self.train.X, self.train.y, sample.X_unlabelled, self.X_test, self.X_other_groups):
            # Machines differ in the last bits, so the numbers are cut to steps of about 0.001. The odd
            # offset keeps round numbers, such as 0 and 0.5, away from the edge of a step.
            parts.append(np.floor(1024 * values[:: 1 + len(values) // _HASHED_ROWS] + 1 / np.pi))
        hashed = hashlib.sha256()
        for part in parts:
            hashed.update(repr(part.shape).encode() + part.astype("<f8").tobytes())
        return hashed.hexdigest()[:_HASH_DIGITS]


def prepare(dataset: Dataset, task: str, protocol: Protocol, cell: CellId) -> PreparedSplit:
    """Whatever is fitted here sees only the labelled training rows."""
    dataset = dataset.for_repeat(cell.repeat)
    split = split_rows(dataset, task, protocol, cell)
    encoder = Encoder(protocol.scaling).fit(dataset.features.iloc[split.train])
    X = encoder.transform(dataset.features.iloc[split.train])
    X_unlabelled, X_test, X_other = (
        encoder.transform(dataset.features.iloc[rows]) if len(rows) else X[:0].copy()
        for rows in (split.unlabelled, split.test, split.other_groups)
    )
    y, offset, unit = dataset.target[split.train], 0.0, 1.0
    if task == "regression" and protocol.scaling != "none":
        offset, unit = float(y.mean()), float(y.std()) or 1.0
        y = (y - offset) / unit
    if cell.noise:
        kind, rng = protocol.noise_kind, generator(protocol, cell, Stream.NOISE)
        evaluated = np.vstack([X_test, X_other])
        X, y, evaluated = add_noise(kind, cell.noise, X, y, evaluated, rng, protocol.noisy_test)
        X_test, X_other = np.split(evaluated, [len(X_test)])
        if len(X_unlabelled) and kind != "labels":
            rng = generator(protocol, cell, Stream.UNLABELLED_NOISE)
            no_labels = np.zeros(len(X_unlabelled))
            X_unlabelled, _, _ = add_noise(kind, cell.noise, X_unlabelled, no_labels, X[:0], rng, False)
    train = Sample(X, y, X_unlabelled, units_of(dataset, split.train))
    return PreparedSplit(dataset, task, protocol, cell, split, encoder, train, X_test, X_other, offset, unit)
