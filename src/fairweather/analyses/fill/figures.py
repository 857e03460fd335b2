"""The figures of the fill section."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from fairweather.modelling.scores import SELECTED
from fairweather.report import kit
from fairweather.report.display import Display

#: How each method is named on the page.
NAMES = {
    "interpolation": "straight line",
    "calendar_day": "calendar-day mean",
    "physics": "physical relation",
    "own_record": "own record",
    "neighbours": "neighbours",
    "sensors": "other sensors",
    "partial": "the step's own readings",
    "shared": "the counter's total",
}
_CURVES = {
    ("interpolation", "logger"): (NAMES["interpolation"], kit.GREY, "s--"),
    ("calendar_day", "logger"): (NAMES["calendar_day"], kit.PURPLE, "v--"),
    ("own_record", "logger"): (NAMES["own_record"], kit.ORANGE, "^:"),
    (SELECTED, "logger"): ("chosen, whole logger down", kit.BLUE, "o-"),
    (SELECTED, "sensor"): ("chosen, one sensor down", kit.GREEN, "D-"),
}


def errors_by_length(title: str, errors: pd.DataFrame, display: Display) -> Figure:
    """A panel a variable, of the RMSE of the chosen method and of the baselines."""
    figure, panels = kit.panels(title, {name: display.label(name) for name in errors["variable"]})
    for name, axes in panels.items():
        own = errors[errors["variable"] == name]
        for (model, outage), (text, colour, style) in _CURVES.items():
            if len(curve := own[(own["model"] == model) & (own["outage"] == outage)]):
                shown = display.values(name, curve["value"], difference=True)
                axes.plot(curve["steps"], shown, style, c=colour, ms=4, label=text)
        ticks = own.drop_duplicates("steps").sort_values("steps")
        ticks = ticks.iloc[:: -(-len(ticks) // 6)]
        axes.set(xscale="log", xlabel="length of gap", ylabel="RMSE", ylim=(0, None))
        axes.set_xticks(ticks["steps"], ticks["gap"], fontsize=9)
        axes.minorticks_off()
    kit.legend(figure, 2)
    return figure


def longest_gaps(title: str, gaps: pd.DataFrame, filled: pd.DataFrame, display: Display) -> Figure:
    """Each of `gaps` with its band, between the observations on either side."""
    names = {
        gap: f"{gap.site[:40]}: {NAMES.get(gap.source, 'in part')}" for gap in gaps.itertuples()
    }
    figure, panels = kit.panels(title, names, columns=1, height=2)
    for gap, axes in panels.items():
        name, site = gap.variable, filled[filled["site"] == gap.site]
        start, margin = site["time"].searchsorted(pd.Timestamp(gap.start)), max(gap.steps // 2, 18)
        shown = site.iloc[max(start - margin, 0) : start + gap.steps + margin]
        time, observed = shown["time"].dt.tz_localize(None), shown[f"{name}_source"] == "observed"
        values, *ends = (display.values(name, shown[name + s]) for s in ("", "_lower", "_upper"))
        # The band and the line reach the observation at each edge.
        joined = np.convolve(~observed, [1, 1, 1], "same") > 0
        axes.plot(time, values.where(observed), color=kit.INK, linewidth=1.3, label="observed")
        lone = observed & (np.convolve(observed, [1, 1, 1], "same") == 1)
        axes.plot(time[lone], values[lone], ".", color=kit.INK, zorder=3)
        axes.plot(time, values.where(joined), color=kit.RED, linewidth=1.3, label="filled")
        kit.band(axes, time, ends[0], ends[1], kit.RED, where=joined, label="interval")
        axes.set_ylabel(display.label(name), fontsize=9.5)
    kit.legend(figure)
    return figure
