"""Reading all the rows of delimited text: quickly with Arrow, and line by line to say where it goes wrong."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from trkm_bench.english import counted
from trkm_bench.errors import InputError
from trkm_bench.tabular.limits import MAX_LINE, check_shape
from trkm_bench.tabular.options import ReadOptions, missing_marks
from trkm_bench.tabular.raw_table import RawTable
from trkm_bench.tabular.splitting import WHITESPACE, TextRow, as_plain_csv, rows_of, unique_names
from trkm_bench.tabular.text import Text


@dataclass(frozen=True)
class TextLayout:
    separator: str
    first_line: int  # of the data
    names: list[str]  # one for each field of a row; empty where the file gives none
    numeric: list[bool]  # the fields that are expected to be numbers, which only affects speed
    decimal: str = "."
    notes: tuple[str, ...] = ()  # what was worked out, where it is not a plain CSV file's


def read_rows(text: Text, layout: TextLayout, options: ReadOptions) -> RawTable:
    """The data rows. Each must have a field for every name."""

    def locate(row: int) -> str:
        found = next(islice(_data_rows(text, layout), row, None), None)
        return f"{text.origin}, line {found.line}" if found else text.origin

    cells = _read_clean(text, layout, options) or _read_untidy(text, layout)
    check_shape(cells.num_rows, cells.num_columns, text.origin)
    columns = dict(zip(cells.column_names, cells.columns, strict=True))
    return RawTable(text.origin, columns, locate, layout.decimal, notes=layout.notes)


def is_blank(cells: pa.ChunkedArray) -> np.ndarray:
    blank = pc.equal(pc.utf8_trim_whitespace(cells), "") if cells.type == pa.string() else cells.is_null()
    return blank.to_numpy()


def _read_clean(text: Text, layout: TextLayout, options: ReadOptions) -> pa.Table | None:
    """Straight from the file's bytes to numbers; or None at the first irregularity."""
    if layout.separator == WHITESPACE or not text.is_utf8 or options.thousands or options.exact_labels:
        return None
    if list(as_plain_csv(sample := text.sample(), layout.separator)) != sample:
        return None
    names, data = unique_names(layout.names), text.source.data
    quoted = data.find(b'"') >= 0  # Arrow is faster when it need not look for quotes
    types = [pa.float64() if numeric else pa.string() for numeric in layout.numeric]
    # As numbers, the labels 1.1 and 1.10 could no longer be told apart.
    target = (options.target or "-1").casefold()
    for j, name in enumerate(names):
        if target in (name.casefold(), str(j), str(j - len(names))):
            types[j] = pa.string()
    # Arrow pays for each column of each block, so a very wide table gets larger blocks.
    block_size = max(MAX_LINE, 1000 * len(names))
    try:
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(
                column_names=names,
                skip_rows=layout.first_line - 1,
                block_size=block_size,
                use_threads=len(data) > block_size,
            ),
            pyarrow.csv.ParseOptions(delimiter=layout.separator, quote_char=quoted and '"'),
            pyarrow.csv.ConvertOptions(
                column_types=dict(zip(names, types, strict=True)),
                null_values=missing_marks(options),
                decimal_point=layout.decimal,
            ),
        )
    except pa.ArrowInvalid:
        return None
    irregular = _empty_rows(cells).any() or (quoted and _has_line_breaks(cells))
    return None if irregular else cells


def _read_untidy(text: Text, layout: TextLayout) -> pa.Table:
    """Every cell as text, without the empty rows."""
    names, separator = unique_names(layout.names), layout.separator
    lines = as_plain_csv(islice(text, layout.first_line - 1, None), separator)
    body = "".join(line for line in lines if line.strip(f"{separator} \t\n\u00a0"))
    try:
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(body.encode(errors="replace") or b"\n"),
            pyarrow.csv.ReadOptions(column_names=names, block_size=MAX_LINE, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid as error:
        _check_each_row(text, layout)
        raise InputError(f"{text.origin} can't be split into rows: {str(error)[:200]}") from None
    if '"' in body and _has_line_breaks(cells):
        _check_each_row(text, layout)
    return cells.filter(~_empty_rows(cells))


def _data_rows(text: Text, layout: TextLayout, strict: bool = False) -> Iterator[TextRow]:
    lines = islice(text, layout.first_line - 1, None)
    return rows_of(lines, layout.separator, text.origin, layout.first_line, strict)


def _check_each_row(text: Text, layout: TextLayout) -> None:
    for line, cells, _ in _data_rows(text, layout, strict=True):
        if len(cells) != len(layout.names):
            raise InputError(
                f"{text.origin}, line {line}: this row has {counted(len(cells), 'field')}, not "
                f"{len(layout.names)}. Correct or delete it, or check `separator` and `skip_rows`."
            )


def _has_line_breaks(cells: pa.Table) -> bool:
    """A sign that an unclosed quotation mark has swallowed the rows below it, which Arrow allows."""
    columns = (column for column in cells.columns if column.type == pa.string())
    return any(pc.any(pc.match_substring(column, end)).as_py() for column in columns for end in "\n\r")


def _empty_rows(cells: pa.Table) -> np.ndarray:
    empty = np.ones(cells.num_rows, bool)
    for column in sorted(cells.columns, key=lambda column: column.type == pa.string()):  # cheapest first
        if not (empty := empty & is_blank(column)).any():
            break
    return empty
