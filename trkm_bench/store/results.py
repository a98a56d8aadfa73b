"""results.csv and groups.csv: the records of a run as rows. A column that a user adds to either is kept."""

import csv
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, TypeVar, get_args

from trkm_bench.atomic import hold_back, newest, write_or_hold_back
from trkm_bench.metrics import METRICS
from trkm_bench.store.encoding import DamagedFileError, Verbatim, to_csv, to_json, unguard
from trkm_bench.store.records import CellId, CellRecord, GroupRow, Status

RESULTS_FILE = "results.csv"
GROUPS_FILE = "groups.csv"

T = TypeVar("T")
_Columns = dict[str, Callable[[str], Any]]


def _status(text: str) -> str:
    if text not in get_args(Status):
        raise ValueError(text)
    return text


def _flag(text: str) -> bool:
    return bool(["false", "true"].index(text.lower()))


# Each column, with how to read it.
_NEEDED: _Columns = {"dataset": unguard, "model": unguard, "noise": float, "labelled": float, "repeat": int}
_ID = _NEEDED | {"fold": int}  # format version 1 has no such column, because every cell was of fold 0
_BEFORE_METRICS: _Columns = {
    "status": _status,
    "reason": unguard,
    "n_train": int,
    "n_test": int,
    "params": lambda text: dict(json.loads(text)),
    "cv_score": float,
    "ties": int,
}
_AFTER_METRICS: _Columns = {
    "search_seconds": float,
    "fit_seconds": float,
    "fit_spread": float,
    "peak_bytes": int,
    "approximate": int,
    "unconverged": int,
    "undecided": int,
    "on_edge": lambda text: tuple(unguard(text).split()),
    "one_class": _flag,
    "key": unguard,
    "split": unguard,
    "stored": unguard,
}
_METRICS: _Columns = dict.fromkeys([*METRICS, "majority_rate", "baseline_rmse", "baseline_mae"], float)
_RESULT = _ID | _BEFORE_METRICS | _METRICS | _AFTER_METRICS
_GROUP: _Columns = {f.name: float for f in fields(GroupRow)}
_GROUP |= {"group": unguard, "corrected": _flag, "n": int}
_GROUP_ID = _ID | {name: _GROUP[name] for name in ("group", "corrected")}


def write_results(folder: Path, records: Sequence[CellRecord], metrics: Sequence[str]) -> None:
    groups = [_fields(r.id, _ID) + _fields(row, _GROUP) for r in records for row in r.groups]
    if groups:
        _write(folder / GROUPS_FILE, [*_ID, *_GROUP], groups, _ID | _GROUP, _GROUP_ID)
    elif any(map(is_ours, [folder / GROUPS_FILE, newest(folder / GROUPS_FILE)])):
        write_or_hold_back(folder / GROUPS_FILE, None)
    header, *rows = result_rows(records, metrics)
    _write(folder / RESULTS_FILE, header, rows, _RESULT, _ID)


def result_rows(records: Sequence[CellRecord], metrics: Sequence[str]) -> list[list[Any]]:
    """The header, then a row per record. `metrics` have columns even when no cell has finished."""
    names = list(dict.fromkeys([*metrics, *(name for record in records for name in record.metrics)]))
    rows = [
        _fields(record.id, _ID)
        + _fields(record, _BEFORE_METRICS)
        + [record.metrics.get(name) for name in names]
        + _fields(record, _AFTER_METRICS)
        for record in records
    ]
    return [[*_ID, *_BEFORE_METRICS, *names, *_AFTER_METRICS], *rows]


def held_back(folder: Path) -> Iterator[str]:
    """A sentence for each of the two files that another program kept us from bringing up to date."""
    for path in (folder / RESULTS_FILE, folder / GROUPS_FILE):
        if newest(path) != path:
            yield (
                f"{path} is open in another program or was saved in another format, so it still shows "
                "earlier results. The new ones are saved, and are in the tables. Close it and run again, "
                "without --fresh, to update it."
            )


def is_ours(path: Path) -> bool:
    """Whether a file starts like one of these two, even if a spreadsheet has since changed its separator."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(2000).replace(b"\0", b"")
    return all(name.encode() in start for name in _NEEDED)


def annotated_cells(path: Path) -> set[CellId]:
    """Those with a row of results.csv or groups.csv in which the user has written something."""
    columns = (_RESULT, _ID) if path.name == RESULTS_FILE else (_ID | _GROUP, _GROUP_ID)
    return {
        CellId(*row[: len(_ID)]) for row, notes in _added_columns(path, *columns)[1].items() if any(notes)
    }


def _write(path: Path, header: list[str], rows: list[list[Any]], ours: _Columns, ids: _Columns) -> None:
    """Each row starts with the columns `ids`, which say whose it is."""
    try:
        added, notes = _added_columns(path, ours, ids)
    except DamagedFileError:  # A spreadsheet saved it during this run. The next run sets it aside.
        hold_back(path, to_csv([header, *rows]))
        return
    blank = [""] * len(added)
    lines = [header + added, *(row + notes.get(tuple(row[: len(ids)]), blank) for row in rows)]
    write_or_hold_back(path, to_csv(lines))


def _added_columns(
    path: Path, ours: _Columns, ids: _Columns
) -> tuple[list[str], dict[tuple[Any, ...], list[Any]]]:
    """The names of the columns that we did not write, and each row's entries in them."""
    if not is_ours(path):
        return [], {}
    required = [name for name in ids if name != "fold"]
    with _rows(path, required) as (header, rows):
        added = [position for position, name in enumerate(header) if name not in ours]
        notes = {
            tuple(_values(header, row, ids, required)[name] for name in ids): [
                Verbatim(row[i]) for i in added
            ]
            for row in (rows if added else ())
        }
    return [Verbatim(header[position]) for position in added], notes


def _fields(source: object, columns: _Columns) -> list[object]:
    return [_field(name, getattr(source, name)) for name in columns]


def _field(name: str, value: Any) -> object:
    if name == "params":
        return to_json(value)
    return " ".join(value) if name == "on_edge" else value


def read_results(folder: Path) -> list[CellRecord]:
    groups = defaultdict(list)
    if is_ours(path := newest(folder / GROUPS_FILE)):
        for cell, row in _read(path, _ID | _GROUP, ["group", "corrected", "n"], _group):
            groups[cell].append(row)
    records: dict[CellId, CellRecord] = {}
    for cell, record in _read(newest(folder / RESULTS_FILE), _RESULT, ["status"], _record):
        if cell in records:
            raise DamagedFileError(f"{folder / RESULTS_FILE} has two rows for {cell}.")
        records[cell] = replace(record, groups=tuple(groups[cell])) if cell in groups else record
    return list(records.values())


def _group(_: CellId, values: dict[str, Any]) -> GroupRow:
    return GroupRow(**values)


def _record(cell: CellId, values: dict[str, Any]) -> CellRecord:
    metrics = {name: values.pop(name) for name in list(values) if name in _METRICS}
    return CellRecord(cell, metrics=metrics, **values)


def _read(
    path: Path, columns: _Columns, required: list[str], build: Callable[[CellId, dict[str, Any]], T]
) -> Iterator[tuple[CellId, T]]:
    required = [*_NEEDED, *required]
    with _rows(path, required) as (header, rows):
        for row in rows:
            values = _values(header, row, columns, required)
            cell = CellId(**{name: values.pop(name) for name in _ID})
            yield cell, build(cell, values)


@contextmanager
def _rows(path: Path, required: list[str]) -> Iterator[tuple[list[str], Iterator[list[str]]]]:
    """The header and the rows below it. A ValueError meanwhile is blamed on the line that was just read."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        reader = csv.reader(file, strict=True)
        try:
            header = next(reader, [])
            if not set(required) <= set(header):
                raise ValueError(f"the header must name {', '.join(required)}, with commas between them")
            yield header, filter(any, reader)
        except (ValueError, csv.Error) as error:
            cause = "it is not UTF-8 text" if isinstance(error, UnicodeError) else error
            raise DamagedFileError(
                f"{path}, line {max(reader.line_num, 1)}, is not as trkm-bench wrote it: {cause}. "
                "Correct it, or run its whole config again."
            ) from None


def _values(header: list[str], row: list[str], columns: _Columns, required: list[str]) -> dict[str, Any]:
    """A row's values by column, without the empty ones."""
    if len(row) != len(header):
        raise ValueError(f"it has {len(row)} fields, and the header {len(header)}")
    values: dict[str, Any] = {"fold": 0}
    for name, text in zip(header, row, strict=True):
        try:
            if name in columns and (text or name in required):
                values[name] = columns[name](text)
        except (ValueError, TypeError):
            raise ValueError(f"{name} cannot be {text!r}") from None
    return values
