"""A line per model: its score as noise or labels change, and its training time as the data grow."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from trkm_bench.english import counted
from trkm_bench.report.figures.canvas import WIDTH, Drawing, label, left_out, legend, pages, panels, series
from trkm_bench.report.study import Section, Study, value_of
from trkm_bench.report.styles import percent, saved_style
from trkm_bench.store import CellRecord

_MOST_PANELS = 12
_SETTINGS = {  # for each setting that can vary: its name in words, and the setting that is held fixed
    "noise": ("noise level", "labelled"),
    "labelled": ("labelled share", "noise"),
}


def against_settings(study: Study) -> Iterator[Drawing]:
    for varied, (_, fixed) in _SETTINGS.items():
        lines = defaultdict(list)
        for section in study.sections:
            lines[getattr(section, fixed)].append(section)
        for level, sections in lines.items():
            if len(sections) > 1:
                yield from _against(sections, varied, f"{fixed} {percent(level)}" if len(lines) > 1 else "")


def _against(sections: list[Section], varied: str, held: str) -> Iterator[Drawing]:
    study, what = sections[0].study, _SETTINGS[varied][0]
    style = saved_style(study.ranked_by)
    levels = [100 * getattr(section, varied) for section in sections]
    scores = style.scale * np.array([s.comparison.table.scores for s in sections])  # (level, dataset, model)
    topic, key = f"{style.heading.partition(' (')[0]} against the {what}", f"{varied} {held}".strip()
    against = f"{style.name} against the {what}{f', at {held}' if held else ''}"
    conditions = [sections[0].design_words, study.kernel_caption, study.stored_caption]
    against = "; ".join(filter(None, [against, *conditions]))
    noise = "".join(f" {note}" for note in sections[0].noise_notes)

    def draw(key: str, caption: str, curves: dict[str, np.ndarray]) -> Drawing:
        figure, axes = panels(len(curves), height=1.8)
        for panel, (title, curve) in zip(axes, curves.items(), strict=True):
            handles = [panel.plot(levels, curve[:, j], **series(j))[0] for j in range(len(study.models))]
            panel.set(title=label(title, 30), xticks=levels)
        figure.supxlabel(f"{what.capitalize()} (%)")
        figure.supylabel(style.heading)
        legend(figure, handles, study.models)
        return Drawing(key, topic, caption + noise, figure)

    # Every level averages the same datasets. Otherwise one that is missing would look like a trend.
    everywhere = [
        i for i, name in enumerate(study.datasets) if all(name in s.comparison.complete for s in sections)
    ]
    if len(everywhere) > 1:
        drawn = [study.datasets[i] for i in everywhere]
        caption = (
            f"Over {counted(len(drawn), 'dataset')}, the mean {against}.{left_out(study.datasets, drawn)}"
        )
        yield draw(key, caption, {"": scores[:, everywhere].mean(axis=1)})
    scored = {name: scores[:, i] for i, name in enumerate(study.datasets) if np.isfinite(scores[:, i]).any()}
    for number, names in pages(list(scored), _MOST_PANELS):
        which = "each dataset" if len(names) == len(scored) else f"{len(names)} of the {len(scored)} datasets"
        caption = f"On {which}, the {against}.{left_out(study.datasets, list(scored))}"
        yield draw(f"{key} by dataset {number}".strip(), caption, {name: scored[name] for name in names})


def time_against_rows(study: Study) -> Iterator[Drawing]:
    section = study.sections[0]
    points = {model: _timings(section, model) for model in study.models}
    points = {model: timings for model, timings in points.items() if timings}
    if len({rows for timings in points.values() for rows, _, _ in timings}) < 2:
        return
    figure = Figure(figsize=(0.8 * WIDTH, 3.4), layout="constrained")
    axes = figure.add_subplot(xscale="log", yscale="log", xlabel="Training rows", ylabel="Fit time (s)")
    # Points are joined only if the datasets have equally many features, so that size alone sets them apart.
    described = study.run.description.datasets
    joined = len({described[name].features for name in study.datasets if name in described}) == 1
    handles = [_timing_line(axes, timings, study.models.index(m), joined) for m, timings in points.items()]
    for ruler, (low, high) in ((axes.xaxis, axes.get_xlim()), (axes.yaxis, axes.get_ylim())):
        steps = (1,) if high > 1000 * low else (1, 2, 5) if high > 5 * low else range(1, 10)
        ruler.set_major_locator(LogLocator(subs=steps))
        ruler.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
        ruler.set_minor_formatter(NullFormatter())
    legend(figure, handles, list(points))
    approximate = any(flag for timings in points.values() for _, _, flag in timings)
    caption = (
        section.titled("The time of the final fit against its training rows, one point per dataset") + "."
    )
    if approximate:
        caption += " Hollow markers are approximate fits, on landmarks."
    untimed = (f"{m} on {name}" for m in points for name in study.datasets if not _timed(section, name, m))
    caption += left_out([*(model for model in study.models if model not in points), *untimed], [])
    yield Drawing("time", "Training time", caption, figure)


def _timed(section: Section, dataset: str, model: str) -> list[CellRecord]:
    return [r for r in section.finished(dataset, model) if r.n_train and value_of(r, "fit_seconds") > 0]


def _timings(section: Section, model: str) -> list[tuple[int, float, bool]]:
    """(rows, seconds, approximate) for each dataset, by rising size."""
    timings = []
    for dataset in section.study.datasets:
        if timed := _timed(section, dataset, model):
            seconds = fmean(value_of(record, "fit_seconds") for record in timed)
            timings.append((timed[0].n_train or 0, seconds, bool(timed[0].approximate)))
    return sorted(timings)


def _timing_line(axes: Axes, timings: list[tuple[int, float, bool]], index: int, joined: bool) -> Line2D:
    look = series(index) if joined else series(index, linestyle="")
    rows, seconds, approximate = map(np.array, zip(*timings, strict=True))
    (line,) = axes.plot(rows, seconds, **look)
    axes.plot(rows[approximate], seconds[approximate], **series(index, linestyle="", markerfacecolor="white"))
    return line
