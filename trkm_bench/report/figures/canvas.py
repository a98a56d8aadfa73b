"""What the figures share: their look, their panels and how they are saved."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec

from trkm_bench.english import listed
from trkm_bench.report.formats import one_line

T = TypeVar("T")

WIDTH = 7.0  # inches: a journal page's text
_DPI = 160

# Colour is a help only: markers and dashes tell the series apart in greyscale.
_COLOURS = ("#0b3c6d", "#d55e00", "#00866b", "#8a4fa8", "#b8860b", "#3a9ad9", "#444444")
_MARKERS = "os^DvPX*<>h"
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)), (0, (7, 2)))
_LOOK = {
    # STIX looks like a journal's type and is quick to embed. DejaVu supplies letters that it lacks.
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "mathtext.fontset": "stix",
    "font.size": 9,
    "axes.titlesize": 9.5,
    "figure.labelsize": 9,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 4.5,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
}


@dataclass(frozen=True)
class SavedFigure:
    stem: str  # of its files' names
    topic: str
    caption: str
    inches: tuple[float, float]
    png: bytes
    pdf: bytes


@dataclass(frozen=True)
class Drawing:
    key: str  # names its files
    topic: str  # the heading that it goes under
    caption: str
    figure: Figure

    def render(self) -> SavedFigure:
        """Neither format holds a date, so one run always gives the same bytes."""
        png, pdf = io.BytesIO(), io.BytesIO()
        self.figure.savefig(png, format="png", dpi=_DPI)
        # The layout is the slow part, and is now done. Unlike "none", None also spares a trial drawing.
        self.figure.set_layout_engine(None)
        self.figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
        width, height = self.figure.get_size_inches().tolist()
        return SavedFigure(
            self.key, self.topic, self.caption, (width, height), png.getvalue(), pdf.getvalue()
        )


@contextmanager
def house_style() -> Iterator[None]:
    """The user's own matplotlibrc is set aside: it could send their text through TeX."""
    with matplotlib.style.context(["default", _LOOK]), warnings.catch_warnings():
        # A name in a script that the font lacks is drawn as boxes. The caption still has it.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def label(text: str, width: int = 60) -> str:
    """Users' text, wrapped, and with nothing that matplotlib would read as mathematics."""
    return textwrap.fill(one_line(text), width, max_lines=2, placeholder="…").replace("$", r"\$")


def left_out(datasets: Sequence[str], drawn: Sequence[str]) -> str:
    """A sentence for the end of a caption, which names the datasets that are not drawn."""
    missing = [name for name in datasets if name not in drawn]
    return f" Left out, for missing results: {listed(missing, limit=12)}." if missing else ""


def pages(items: Sequence[T], size: int) -> Iterator[tuple[str, list[T]]]:
    """As many figures as the items need, each with the ending of its name: none, then 2, 3 and so on."""
    for start in range(0, len(items), size):
        yield str(start // size + 1) if start else "", list(items[start : start + size])


def series(index: int, **changes: Any) -> dict[str, Any]:
    return {
        "color": _COLOURS[index % len(_COLOURS)],
        "marker": _MARKERS[index % len(_MARKERS)],
        "linestyle": _DASHES[index % len(_DASHES)],
        **changes,
    }


def shape(count: int) -> tuple[int, int]:
    """The rows and columns for so many panels, with up to three to a row."""
    columns = 2 if count == 4 else min(count, 3)
    return -(-count // columns), columns


def panels(count: int, shared: bool = False, height: float = 2.1) -> tuple[Figure, list[Axes]]:
    rows, columns = shape(count)
    width = {1: 3.9, 2: 5.6, 3: WIDTH}[columns]
    figure = Figure(figsize=(width, rows * (2.4 if count == 1 else height) + 0.4), layout="constrained")
    axes = [figure.add_subplot(rows, columns, 1)]
    twin = axes[0] if shared else None
    axes += [figure.add_subplot(rows, columns, i + 1, sharex=twin, sharey=twin) for i in range(1, count)]
    return figure, axes


def fixed_grid(rows: int, columns: int, height: float, spare: float = 0) -> tuple[Figure, GridSpec]:
    """Room for panels with no title or legend, at half the cost of `panels`, which measures every label.

    Each row is `height` inches high, and `spare` inches are kept free on the right.
    """
    across, down = min(WIDTH, 1 + 2.2 * columns + spare), 0.1 + height * rows
    left, below, beside = 0.9, 0.5, 0.62  # inches, for ticks and up to two lines of a label
    width = (across - left - 0.1 - spare - beside * (columns - 1)) / columns
    figure = Figure(figsize=(across, down))
    return figure, figure.add_gridspec(
        rows,
        columns,
        left=left / across,
        right=1 - (0.1 + spare) / across,
        bottom=below / down,
        top=1 - 0.1 / down,
        wspace=beside / width,
        hspace=below / (height - below),
    )


def legend(figure: Figure, handles: Sequence[Artist], names: Sequence[str]) -> None:
    """Above the panels, in as many columns as the longest name allows."""
    texts = [label(name, 30) for name in names]
    longest = max(len(line) for text in texts for line in text.splitlines() or [""])
    fitting = max(1, int(figure.get_figwidth() / (0.065 * longest + 0.55)))
    rows = -(-len(texts) // fitting)
    figure.set_figheight(figure.get_figheight() + 0.17 * rows)
    columns = -(-len(texts) // rows)
    figure.legend(
        handles, texts, loc="outside upper center", ncols=columns, handlelength=3, columnspacing=1.2
    )
