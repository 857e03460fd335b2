"""One look for every figure, and the pieces that figures are made of."""

import re
from collections.abc import Mapping
from textwrap import fill
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.ticker import LogFormatter

# Okabe and Ito's colours, which the colour-blind can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY, YELLOW = COLOURS = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
    "#F0E442",
)
INK, GREY, PALE = "#1c2530", "#77828e", "#e3e8ed"

#: Inches. Narrow, so that the labels can still be read on a phone.
WIDTH = 7.0

#: Installed fonts for the letters that matplotlib's own lacks, as in a Japanese site's name.
_OTHER_SCRIPTS = sorted(
    {"Noto Sans CJK JP", "IPAexGothic", "Hiragino Sans", "Yu Gothic", "Arial Unicode MS"}
    & set(get_font_names())
)

mpl.rcParams.update(
    {
        "axes.axisbelow": True,
        "axes.edgecolor": GREY,
        "axes.grid": True,
        "axes.labelcolor": INK,
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 11,
        "date.converter": "concise",
        "figure.dpi": 150,
        "font.family": ["DejaVu Sans", *_OTHER_SCRIPTS, "sans-serif"],
        "font.size": 10.5,
        "grid.color": PALE,
        "legend.fontsize": 10,
        "legend.frameon": False,
        "text.color": INK,
        "text.parse_math": False,  # a site's name may hold dollar signs
        "xtick.color": GREY,
        "xtick.labelcolor": INK,
        "ytick.color": GREY,
        "ytick.labelcolor": INK,
    }
)


class _PlainLog(LogFormatter):
    """Labels a logarithmic axis 0.1, 1, 10, where the default would write math text."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:g}" if super().__call__(x, pos) else ""


def subplots(
    title: str, rows: int = 1, columns: int = 1, height: float = 3.8, **options: Any
) -> tuple[Figure, Any]:
    """A figure whose `title` states its finding, and its axes as `Figure.subplots` gives them."""
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    title = re.sub(r"(?<=\d) (?=[°µ%])", "\N{NO-BREAK SPACE}", title)  # keep a unit with its number
    figure.suptitle(fill(title, 66), x=0.01, ha="left", fontsize=12, fontweight="bold")
    return figure, figure.subplots(rows, columns, **options)


def panels(
    title: str, names: Mapping[Any, str], columns: int = 2, height: float = 2.4, **options: Any
) -> tuple[Figure, dict[Any, Axes]]:
    """A grid with a panel for each key of `names`, headed by its text. `height` is a row's."""
    columns = min(columns, len(names))
    rows = -(-len(names) // columns)
    figure, grid = subplots(title, rows, columns, 1.2 + height * rows, squeeze=False, **options)
    for axes in grid.flat[len(names) :]:
        axes.remove()
    for axes, text in zip(grid.flat, names.values(), strict=False):
        axes.set_title(text)
    return figure, dict(zip(names, grid.flat, strict=False))


def legend(figure: Figure, columns: int = 3) -> None:
    """One legend under the figure, with each label of any panel once."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    figure.legend([*entries.values()], [*entries], loc="outside lower center", ncols=columns)


def band(axes: Axes, x: Any, lower: Any, upper: Any, colour: str = BLUE, **options: Any) -> None:
    """An interval, as a pale area."""
    axes.fill_between(x, lower, upper, color=colour, alpha=0.2, linewidth=0, **options)


def bars(axes: Axes, values: Mapping[str, float], ours: Any = (), form: str = "{:.2f}") -> None:
    """Labelled bars, from the top down. If `ours` names any, the others are grey."""
    names, lengths = zip(*values.items(), strict=True)
    colours = [BLUE if name in ours or not ours else GREY for name in names]
    drawn = axes.barh(range(len(names)), lengths, color=colours, height=0.65)
    axes.bar_label(drawn, fmt=form, padding=3)
    axes.set_yticks(range(len(names)), names)
    axes.yaxis.set_inverted(True)
    axes.margins(x=0.12)
    axes.grid(False, axis="y")


def finish(figure: Figure, simulated: bool) -> None:
    """The last touches before a figure is saved."""
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if isinstance(axis.get_major_formatter(), LogFormatter):
            axis.set_major_formatter(_PlainLog())
        if isinstance(axis.get_minor_formatter(), LogFormatter):
            axis.set_minor_formatter(_PlainLog(labelOnlyBase=False))
    if simulated:
        figure.text(1, 1, "simulated data", ha="right", va="bottom", color=RED, style="italic")
