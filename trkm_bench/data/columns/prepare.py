"""From a table to a dataset: choose the rows, give each column its part, and check the result."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from itertools import count

import numpy as np
import pandas as pd
import pyarrow as pa

from trkm_bench.data.blocks import frame_of
from trkm_bench.data.columns.column import Column, Labels
from trkm_bench.data.columns.features import as_categories, as_found, as_numbers
from trkm_bench.data.columns.mistakes import (
    check_group_is_no_subject,
    check_no_closing_statistics,
    check_no_copy_of_target,
    check_no_other_target,
    check_no_row_order,
    check_no_subject_among,
    check_no_totals,
    check_pair,
    check_test_rows_differ,
    is_typed,
)
from trkm_bench.data.columns.target import class_target, has_target, in_classes, regression_target
from trkm_bench.data.dataset import Dataset, DatasetInfo
from trkm_bench.data.spec import Options
from trkm_bench.english import counted
from trkm_bench.errors import InputError
from trkm_bench.tabular.limits import MAX_ONE_HOT
from trkm_bench.tabular.options import missing_marks
from trkm_bench.tabular.raw_table import RawTable, stack

_ROWS_WORTH_THREADS = 50_000
_MOST_FAULTS = 20


@dataclass(frozen=True)
class _Parts:
    target: str
    group: str | None
    subject: str | None
    features: list[str]
    notes: list[str]


def prepare(
    name: str, tables: list[RawTable], options: Options, task: str, info: DatasetInfo, paired: bool = False
) -> Dataset:
    """The rows of all the tables as one dataset. If `paired`, those after the first are its test rows."""
    whole = reduce(stack, tables)
    if task == "regression" and (options.positive or options.classes):
        raise InputError(f"{whole.origin}: `positive` and `classes` are for classification only.")
    parts = _assign_parts(whole, options, task)
    column = Column(whole, parts.target, options)
    rows, notes = _usable_rows(column, parts.features, task)
    if len(rows) < whole.n_rows:
        column = Column(whole.take(rows), parts.target, options)
    table = column.table
    check_no_totals(table, options)
    test_rows = rows >= tables[0].n_rows if paired else None
    classes: tuple[str, ...] = ()
    problems: list[str] = []
    with _noting(problems):
        if test_rows is not None:
            check_pair(column, test_rows, task)
        if task == "regression":
            target = regression_target(column)
        else:
            target, classes = class_target(column, test_rows)
    with _noting(problems):
        check_no_subject_among(parts.features, table, options)
    with _noting(problems):
        features, respelt = _features(table, parts.features, options)
    if problems:
        raise InputError("\n".join(problems))
    if classes and test_rows is not None and np.ptp(target[test_rows]) == 0:
        notes.append(f"every test row is of class '{classes[target[-1]]}'")
    if classes and (merged := column.labels().merged):
        notes.append(f"label '{merged[0]}' read as '{merged[1]}' (see `exact_labels`)")
    check_no_closing_statistics(table, target, features)
    check_no_row_order(table, options, target, features)
    check_no_copy_of_target(column, target, features)
    dataset = Dataset(
        name=name,
        features=features,
        target=target,
        info=info,
        classes=classes,
        target_name=parts.target,
        test_rows=test_rows,
        groups=_groups(Column(table, parts.group, options)) if parts.group else None,
        subjects=_subjects(Column(table, parts.subject, options)) if parts.subject else None,
        duplicates=options.duplicates,
        kept_rows=rows,
        missing_marks=missing_marks(options),
        dropped_rows=whole.n_rows - table.n_rows,
        notes=(*parts.notes, *notes, *respelt, *table.notes),
    )
    check_test_rows_differ(dataset, table)
    return dataset


def _assign_parts(table: RawTable, options: Options, task: str) -> _Parts:
    dropped = {table.find(name, "drop") for name in options.drop}
    group = table.find(options.group, "group") if options.group else None
    subject = table.find(options.subject, "subject") if options.subject else None
    aside = {*dropped, group, subject}
    declared = [name for name in table.targets if name not in dropped]
    if options.target:
        target = table.find(options.target, "target")
    elif len(declared) > 1:
        raise InputError(f"{table.origin} has several targets: {', '.join(declared)}. Choose with `target`.")
    else:
        left = declared or [name for name in table.columns if name not in aside | table.ignored]
        if not left:
            raise InputError(f"{table.origin}: no column is left to be the target.")
        target = left[-1]
    if target in aside:
        raise InputError(
            f"{table.origin}: '{target}' is the target, so it can't be in `drop`, `group` or `subject`."
        )
    # Of several declared targets, the others are results too. A sole one was overruled, and is a feature.
    other_targets = table.targets if len(table.targets) > 1 else ()
    unused = {*aside, *table.ignored, *other_targets, target}
    features = [name for name in table.columns if name not in unused]
    notes = []
    if "0" in features and _has_saved_index(table, options):
        features.remove("0")
        notes.append("left out the unnamed first column, as row numbers")
    if not options.target and not declared:
        check_no_other_target(Column(table, target, options), features, task)
    if not features:
        raise InputError(
            f"{table.origin} has no features beside the target '{target[:60]}'. Check `separator` and `drop`."
        )
    return _Parts(target, group, subject, features, notes)


def _has_saved_index(table: RawTable, options: Options) -> bool:
    """pandas and R save the row numbers unless told not to, and leave their heading blank."""
    if not table.unnamed_first or is_typed("0", table, options):
        return False
    values = Column(table, "0", options).numbers()
    return values is not None and not (values % 1).any()


def _usable_rows(target: Column, features: list[str], task: str) -> tuple[np.ndarray, list[str]]:
    table, options = target.table, target.options
    tests = {"no target": has_target(target, task)}
    if options.classes:
        tests["another class"] = in_classes(target)
    if options.drop_incomplete:
        filled = [Column(table, name, options).present() for name in features]
        tests["missing cells"] = np.all(filled, axis=0)
    keep = np.ones(table.n_rows, bool)
    notes = []
    for reason, passes in tests.items():
        if lost := int((keep & ~passes).sum()):
            notes.append(f"dropped {counted(lost, 'row')} with {reason}")
        keep &= passes
    if not keep.any():
        raise InputError(f"{table.origin} has no usable rows: {', '.join(notes)} (target '{target.name}').")
    return np.flatnonzero(keep), notes


def _features(table: RawTable, names: list[str], options: Options) -> tuple[pd.DataFrame, list[str]]:
    """Also a note, if two spellings of a category were taken as one."""

    def listed(wanted: tuple[str, ...], option: str) -> set[str]:
        if wanted == ("all",) and "all" not in table.columns:
            return set(names)
        return {table.find(name, option) for name in wanted}

    numeric = listed(options.numeric, "numeric")
    categorical = listed(options.categorical, "categorical") | table.nominal

    columns = {name: Column(table, name, options) for name in names}
    faults = dict.fromkeys(names, "")
    failures = count()

    def with_type(name: str) -> np.ndarray | pd.Categorical | None:
        column = columns[name]
        try:
            if name in numeric:
                return as_numbers(column, "`numeric` names the column")
            return as_categories(column) if name in categorical else as_found(column)
        except InputError as error:
            faults[name] = str(error)
        # Finding a fault's line means reading the file again, so only so many are looked for.
        if next(failures) >= _MOST_FAULTS:
            raise _all_of(faults, options)
        return None

    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        each = pool.map if table.n_rows > _ROWS_WORTH_THREADS else map
        typed = dict(zip(names, each(with_type, names), strict=True))
    if any(faults.values()):
        raise _all_of(faults, options)
    levels = {name: len(v.categories) for name, v in typed.items() if isinstance(v, pd.Categorical)}
    if (width := sum(n for n in levels.values() if n > 2)) > MAX_ONE_HOT:
        widest = max(levels, key=levels.__getitem__)
        raise InputError(
            f"{table.origin}: one-hot encoding needs {width:,} columns, and the limit is {MAX_ONE_HOT:,}. "
            f"Column '{widest}' has {levels[widest]:,} categories: list it under `drop`."
        )
    respelt = [
        f"'{merged[0]}' read as '{merged[1]}' in column '{name}' (see `exact_labels`)"
        for name in levels
        if (merged := columns[name].labels().merged)
    ]
    return frame_of(typed), respelt[:3]


def _all_of(faults: dict[str, str], options: Options) -> InputError:
    lines = list(filter(None, faults.values()))
    if len(lines) > 1:
        names = [*options.drop, *(name for name, found in faults.items() if found)]
        lines.append(
            f"To leave out all these columns, write `drop: {json.dumps(names, ensure_ascii=False)}`."
        )
    return InputError("\n".join(lines))


@contextmanager
def _noting(problems: list[str]) -> Iterator[None]:
    """Carries on after a refusal, so that the user hears of all the problems at once."""
    try:
        yield
    except InputError as error:
        problems.append(str(error))


def _groups(column: Column) -> np.ndarray:
    labels = _in_every_row(column, "group")
    check_group_is_no_subject(column)
    return np.array(labels.names)[labels.codes]


def _subjects(column: Column) -> np.ndarray:
    return _in_every_row(column, "subject").codes.astype(np.intp)


def _in_every_row(column: Column, part: str) -> Labels:
    labels = column.sure_labels()
    if (empty := labels.codes < 0).any():
        raise InputError(
            f"{column.table.locate(int(empty.argmax()))}: the {part}, column '{column.name}', is empty. "
            f"Every row needs one. If the cell holds a {part}'s name, such as NA, set `missing: []`."
        )
    return labels
