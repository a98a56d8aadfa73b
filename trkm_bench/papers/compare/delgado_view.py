"""A run among the 179 published classifiers, for the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType

from trkm_bench.english import counted, listed
from trkm_bench.papers.compare.delgado import TITLE, AmongPublished, Counterpart, Standing
from trkm_bench.report.formats.console import TerminalTable, plain
from trkm_bench.report.tables.table import Table, cells

_LARGE_GAP = 3  # points of accuracy
_FEWEST_ROWS = 200  # Below this a split tests under 50 rows, and two of them make a large gap.


def show_among_published(among: AmongPublished) -> Iterator[RenderableType]:
    if not among.models:
        yield plain(f"{among.run} has no dataset that can be set beside {TITLE}.", "bold")
        yield from map(plain, among.notes)
        return
    yield TerminalTable(_places(among))
    if pairs := {ours.model: ours.counterpart for ours in among.models if ours.counterpart}:
        yield TerminalTable(_counterparts(pairs))
        yield TerminalTable(_large_gaps(pairs))


def _places(among: AmongPublished) -> Table:
    body = [cells(ours.model, f"{ours.mean:.2f}", _place(ours)) for ours in among.models]
    leaders = listed(f"{name} {mean:.2f}" for name, mean in among.leaders.items())
    notes = [
        "Each model is placed alone among the published classifiers, by mean accuracy. A range is a tie. "
        "A few places are no evidence of a difference.",
        f"The best published means, of classifiers that have all these datasets: {leaders}.",
        *among.notes,
    ]
    title = f"{among.run} among {TITLE}, on {len(among.datasets)} of the 90 datasets"
    return Table("places", title, cells("Model", "Mean accuracy (%)", "Place"), body, notes=notes)


def _place(ours: Standing) -> str:
    first, last = ours.better + 1, ours.better + ours.equal + 1
    return f"{first} to {last} of {last + ours.worse}" if ours.equal else f"{first} of {last + ours.worse}"


def _counterparts(pairs: dict[str, Counterpart]) -> Table:
    body = []
    for model, theirs in pairs.items():
        difference = sum(gap.difference for gap in theirs.gaps) / len(theirs.gaps)
        interval = f"{theirs.interval.low:+z.2f} to {theirs.interval.high:+z.2f}" if theirs.interval else "-"
        body.append(cells(model, theirs.name, f"{theirs.mean:.2f}", f"{difference:+z.2f}", interval))
    header = cells("Model", "Counterpart", "Its mean", "Difference", "95% interval")
    notes = ["A difference is ours less the published, and its interval is Student's, over the datasets."]
    return Table("counterparts", "Beside classifiers of the same kind", header, body, notes=notes, labels=2)


def _large_gaps(pairs: dict[str, Counterpart]) -> Table:
    body, on_tiny_sets = [], 0
    for model, theirs in pairs.items():
        large = [gap for gap in theirs.gaps if round(abs(gap.difference), 1) >= _LARGE_GAP]
        for gap in sorted(large, key=lambda gap: -abs(gap.difference)):
            if gap.rows < _FEWEST_ROWS:
                on_tiny_sets += 1
                continue
            figures = f"{gap.rows:,}", f"{gap.published:.1f}", f"{gap.ours:.1f}", f"{gap.difference:+.1f}"
            body.append(cells(gap.dataset, model, *figures))
    header = cells("Dataset", "Model", "Rows", "Published", "Ours", "Difference")
    title = f"Gaps of {_LARGE_GAP} points or more, on datasets of at least {_FEWEST_ROWS} rows: {len(body)}"
    notes = [f"Smaller datasets have {counted(on_tiny_sets, 'such gap')}. --json lists every difference."]
    return Table("gaps", title, header, body, notes=notes, labels=2)
