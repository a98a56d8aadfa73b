"""What `run` and `stats` print."""

from rich.console import Group, RenderableType
from rich.text import Text

from trkm_bench.english import counted
from trkm_bench.report.formats.console import TerminalTable, plain
from trkm_bench.report.study import Study
from trkm_bench.report.styles import Style, saved_style
from trkm_bench.report.tables.groups import group_tables
from trkm_bench.report.tables.scores import overview_table, score_table
from trkm_bench.report.tables.significance import significance_tables
from trkm_bench.stats import Comparison, conclude
from trkm_bench.store import Run


def summary(run: Run) -> RenderableType:
    """Each section's scores, then its conclusion. `stats` and the saved tables have the rest."""
    study = Study(run)
    parts: list[RenderableType] = []
    for section in study.sections:
        parts += map(TerminalTable, [score_table(section, study.ranked_by), *group_tables(section)])
        if study.stored:  # The newcomer's place is the point of such a run, and wide tables scatter it.
            tests = significance_tables(section.comparison, saved_style(study.ranked_by))
            parts += (TerminalTable(table) for table in tests if table.key == "ranks")
        parts += [
            *map(plain, section.comparison.cautions),
            plain(conclude(section.comparison), "bold"),
            Text(),
        ]
    if len(study.sections) > 1:
        parts.append(TerminalTable(overview_table(study)))
    return Group(*parts)


def statistics(comparison: Comparison, style: Style, every_test: bool = False) -> RenderableType:
    """The tests of one comparison. The conclusion comes last, where the eye is when the output stops."""
    table = comparison.table
    size = f"{counted(len(table.models), 'model')} on {counted(len(table.datasets), 'dataset')}"
    unit = f" in {style.unit}" if style.unit else ""
    # These two tables are long, so they are shown unasked only where they bear on the conclusion.
    needed = {
        "pairs": comparison.post_hoc == "wilcoxon" or bool(comparison.control_model),
        "repeats": comparison.n_datasets == 1,
    }
    tests = (t for t in significance_tables(comparison, style) if every_test or needed.get(t.key, True))
    return Group(
        plain(f"{table.name}: {size}, by {style.name}{unit} ({table.direction})", "bold"),
        Text(),
        *map(TerminalTable, tests),
        *(plain(f"Note: {note}") for note in comparison.notes),
        plain(conclude(comparison), "bold"),
        Text(),
    )
