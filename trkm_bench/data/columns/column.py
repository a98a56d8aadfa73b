"""What a column's cells mean: missing, a number, or one of several labels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from trkm_bench.data.spec import Options
from trkm_bench.errors import InputError
from trkm_bench.tabular.limits import MAX_MAGNITUDE
from trkm_bench.tabular.options import missing_marks
from trkm_bench.tabular.raw_table import RawTable
from trkm_bench.tabular.splitting import PADDING, trim

NUMBER = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_MINUS_SIGN = "\u2212"


@dataclass(frozen=True)
class Labels:
    """A column of categories, numbered in the order of first appearance so that spelling never matters."""

    codes: np.ndarray  # -1 where missing
    names: list[str]
    merged: tuple[str, str] | None  # an example of two spellings that were taken as one
    doubtful: tuple[str, str] | None  # an example of two that may as well be two labels


class Distinct(NamedTuple):
    """A column's different cells. Checks work on these few, and not on every row."""

    cells: pa.Array  # as text without its padding, and null where missing
    of_row: np.ndarray  # which of them each row has
    counts: np.ndarray  # how many rows have each

    @property
    def filled(self) -> np.ndarray:
        return self.cells.is_valid().to_numpy(zero_copy_only=False)


class Column:
    def __init__(self, table: RawTable, name: str, options: Options) -> None:
        self.table, self.name, self.options = table, name, options
        self.raw = table.columns[name]
        self._distinct: Distinct | None = None
        self._labels: Labels | None = None
        self._declared_apart: Container[str] = ()
        if declared := table.levels.get(name):
            uses = Counter(map(self._loosely, set(declared)))
            self._declared_apart = {label for label in declared if uses[self._loosely(label)] > 1}

    @property  # not cached_property, whose lock is shared by all columns before Python 3.12
    def distinct(self) -> Distinct:
        if self._distinct is None:
            encoded = self.raw.dictionary_encode("encode").combine_chunks()
            cells = pc.utf8_trim(encoded.dictionary.cast(pa.string()), PADDING)
            missing = pc.is_in(cells, pa.array(missing_marks(self.options)))
            index = encoded.indices.to_numpy()
            self._distinct = Distinct(pc.if_else(missing, None, cells), index, np.bincount(index))
        return self._distinct

    def present(self) -> np.ndarray:
        return self.distinct.filled.take(self.distinct.of_row)

    def numbers(self) -> np.ndarray | None:
        """The values, NaN where missing; or None if some cell is not a number."""
        values = None
        if pa.types.is_float64(self.raw.type):
            values = self.raw.to_numpy()
        elif self.table.decimal == "." and not self.options.thousands:
            values = _cast(self.raw)
        if values is None:
            cells, index, _ = self.distinct
            if (values := _cast(self._plainly_written(cells))) is None:
                return None
            values = values[index]
        if marks := [float(mark) for mark in self.options.missing or () if re.fullmatch(NUMBER, mark)]:
            values = np.where(np.isin(values, marks), np.nan, values)
        if np.count_nonzero(huge := np.abs(values) > MAX_MAGNITUDE):
            row = int(huge.argmax())
            size = "infinite" if np.isinf(values[row]) else f"beyond the limit of {MAX_MAGNITUDE:g}"
            raise self.error(row, f"which is {size}. Correct it, or list it under `missing`")
        return values

    def labels(self) -> Labels:
        if self._labels is None:
            self._labels = self._find_labels()
        return self._labels

    def _find_labels(self) -> Labels:
        cells, index, counts = self.distinct
        spellings = cells.to_pylist()
        keys = [spelling and self.key(spelling) for spelling in spellings]
        code_of_spelling, unique_keys = pd.factorize(np.array(keys, object))
        names, merged, doubtful = unique_keys.tolist(), None, None
        shown: dict[int, str] = {}
        for position in np.argsort(-counts, kind="stable"):  # the commonest names its label
            code, spelling = code_of_spelling[position], spellings[position]
            if code < 0:
                continue
            if shown.setdefault(code, spelling) != spelling:
                merged = merged or (spelling, shown[code])
                if self._surely(spelling) != self._surely(shown[code]):
                    doubtful = doubtful or (spelling, shown[code])
            elif not re.fullmatch(NUMBER, names[code]):
                names[code] = spelling
        narrow = np.min_scalar_type(-len(names) - 2)  # as pandas stores codes, so that it copies nothing
        return Labels(code_of_spelling.astype(narrow).take(index), names, merged, doubtful)

    def sure_labels(self) -> Labels:
        """`Yes` and `yes` may be one label, but `hid` and `hId` are two vowels. Only the user knows."""
        labels = self.labels()
        if labels.doubtful and self.options.exact_labels is None:
            first, second = labels.doubtful
            raise InputError(
                f"{self.table.origin}: column '{self.name}' has labels that differ only in case or in "
                f"digits that may not count, such as '{first}' and '{second}'. Set `exact_labels: true` to "
                "keep them apart, or `exact_labels: false` to take them as one."
            )
        return labels

    def key(self, label: str) -> str:
        """What the spellings of one label have in common."""
        return label if self.options.exact_labels or label in self._declared_apart else self._loosely(label)

    def _loosely(self, label: str) -> str:
        return self._plainly(label).casefold()

    def _surely(self, label: str) -> str:
        """`+1` and `1.0` are how programs write 1. A code such as `01` or `1.10` may mean its zeros."""
        code = re.fullmatch(r"\+?(\d+|\d+\.\d*[1-9]0?)(\.0*)?", label.replace(self.table.decimal, "."))
        return code[1] if code else self._plainly(label)

    def _plainly(self, label: str) -> str:
        """`+1` is `1.0`, and `low.` is `low`: files in the style of C4.5 may end a row with a full stop."""
        if re.fullmatch(NUMBER, number := label.replace(self.table.decimal, ".").replace(_MINUS_SIGN, "-")):
            return repr(float(number) + 0).removesuffix(".0")
        return " ".join(unicodedata.normalize("NFC", label).split()).removesuffix(".") or label

    def first_non_number(self) -> int:
        cells, index, _ = self.distinct
        matches = pc.match_substring_regex(self._plainly_written(cells), f"^{NUMBER}$").fill_null(True)
        return int(matches.to_numpy(zero_copy_only=False)[index].argmin())

    def error(self, row: int, problem: str) -> InputError:
        value = trim(str(self.raw[row].as_py()))[:60]
        return InputError(f"{self.table.locate(row)}: column '{self.name}' holds '{value}', {problem}.")

    def _plainly_written(self, cells: pa.Array) -> pa.Array:
        cells = pc.replace_substring(cells, _MINUS_SIGN, "-")
        if thousands := self.options.thousands:
            mark = "[ \u00a0\u202f]" if thousands == " " else f"[{thousands}]"
            pattern = rf"^[-+]?\d{{1,3}}({mark}\d{{3}})+([{self.table.decimal}]\d*)?$"
            grouped = pc.match_substring_regex(cells, pattern)
            cells = pc.if_else(grouped, pc.replace_substring_regex(cells, mark, ""), cells)
        if self.table.decimal == ",":
            # Beside decimal commas, 1.234 may be a thousand and more, so a point must not parse.
            cells = pc.replace_substring(pc.replace_substring(cells, ".", "!"), ",", ".")
        return cells


def _cast(cells: pa.Array | pa.ChunkedArray) -> np.ndarray | None:
    try:
        cells[:4].cast(pa.float64())  # failing is slow, so fail on a few
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
