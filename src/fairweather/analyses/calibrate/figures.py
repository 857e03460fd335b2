"""The figures of a calibration."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fairweather.report import kit
from fairweather.report.chart import Layer, View
from fairweather.report.display import Display
from fairweather.report.kit import BLUE, GREEN, GREY, INK, ORANGE, RED

_MOST_POINTS, _MOST_NAMED = 6000, 4
_OFF_SCALE = 10  # readings of this many times the calibrated values would flatten them on one axis
_ALIKE = 4  # the same for the highest reading and the monitor's, where both axes are equal


def sensor_views(calibrated: pd.DataFrame, names: list[str], display: Display) -> list[View]:
    """Each sensor's readings of each pollutant, calibrated and as read, beside its monitor's."""
    views = []
    for site, own in calibrated.groupby("site"):
        own = own.set_axis(own.get("time", range(1, len(own) + 1))).rename_axis("x")
        for name in (name for name in names if own[name].notna().any()):
            columns = {
                "y": name,
                **{c: f"{name}_{c}" for c in ("lower", "upper", "raw", "reference")},
            }
            shown = pd.DataFrame({k: display.values(name, own[c]) for k, c in columns.items()})
            raw, value, words = shown.pop("raw"), shown["y"], "as read"
            if raw.abs().mean() > _OFF_SCALE * value.mean() > 0 and raw.std() > 0:
                raw = value.mean() + (raw - raw.mean()) * value.std() / raw.std()
                words = "as read, rescaled to fit"
            monitor, shown["note"] = (
                shown.pop("reference"),
                "flag " + own[f"{name}_flag"].astype(str),
            )
            layers = [
                _line(words, raw.to_frame("y"), -1),
                _line("calibrated", shown, 0),
                _line("monitor", monitor.to_frame("y"), 3),
            ]
            keys = {"sensor": (site, site), "pollutant": (name, display.words(name))}
            views.append(View(keys, display.label(name), display.symbol(name), layers))
    return views


def _line(name: str, rows: pd.DataFrame, colour: int) -> Layer:
    """A line with a step of its own, since a monitor may report less often than its sensor."""
    rows = rows.dropna(subset="y").reset_index()
    step = rows["x"].diff().median() if len(rows) > 1 else 0
    seconds = step.total_seconds() if isinstance(step, pd.Timedelta) else step
    return Layer(name, "line", rows, seconds, colour)


def before_and_after(heldout: pd.DataFrame, title: str, unit: str) -> Figure:
    """The raw and the calibrated values against the monitor's, on equal axes if both fit."""
    names = {"raw": "As read", "selected": "Calibrated, held out"}
    reference, (low, high) = heldout["reference"], heldout["raw"].quantile([0.002, 0.998])
    alike = max(-low, high) <= _ALIKE * reference.max()
    ends = [0, reference.min(), reference.max(), *([low, high] if alike else [])]
    limits = (min(ends), 1.05 * max(ends))
    figure, panels = kit.panels(title, names, height=2.7, sharex=True, sharey=bool(alike))
    for (column, axes), colour in zip(panels.items(), (ORANGE, BLUE), strict=True):
        _scatter(axes, reference, heldout[column], colour)
        axes.set(xlabel=f"Monitor ({unit})", xlim=limits)
        if alike or column != "raw":
            axes.axline((0, 0), slope=1, color=INK, lw=1)
            axes.set_ylim(limits)
    panels["raw"].set_ylabel(f"Sensor ({unit})")
    return figure


def errors_by_model(errors: pd.DataFrame, title: str, unit: str) -> Figure:
    """Bars for a table with a row a model, the one in use first, and a column a validation."""
    names, height = {name: name for name in errors}, 0.5 + 0.3 * len(errors)
    figure, panels = kit.panels(title, names, height=height, sharex=True, sharey=True)
    for name, axes in panels.items():
        kit.bars(axes, dict(errors[name]), ours=[errors.index[0]])
        axes.set(xlabel=f"RMSE ({unit})", xlim=(0, 1.25 * errors.max(axis=None)))
    return figure


def days(daily: pd.DataFrame, standard: float, title: str, label: str) -> Figure:
    """Each sensor's daily values, the worst sensors' in colour, with the `standard`."""
    figure, axes = kit.subplots(title, height=3.4)
    table = daily.pivot(index="date", columns="site", values="statistic")
    table = table.set_axis(pd.to_datetime(table.index)).asfreq("D")
    worst = table.max().nlargest(_MOST_NAMED).index
    if len(others := table.drop(columns=worst).columns):
        ends = table[others].min(axis=1), table[others].max(axis=1)
        kit.band(axes, table.index, *ends, GREY, label="the other sensors")
    for site in worst.sort_values():
        axes.plot(table.index, table[site], ".-", ms=3, lw=1, label=f" {site[:24]}")
    if table.max(axis=None) > standard / 2:
        axes.axhline(standard, color=INK, lw=1, ls="--", label="US daily standard")
    axes.set(ylabel=label, ylim=(0, 1.05 * axes.get_ylim()[1]))
    kit.legend(figure, 4)
    return figure


def biases(drift: pd.DataFrame, trends: pd.DataFrame, title: str) -> Figure:
    """The bias through time of the sensors in `trends`, with those that drift in bold."""
    figure, axes = kit.subplots(title, height=3.4)
    axes.axhline(0, color=GREY, lw=1)
    for sensor in trends.sort_values("site").itertuples():
        own, width = drift[drift["site"] == sensor.site], 2.5 if sensor.drifting else 1
        axes.plot(own["time"], own["bias_percent"], ".-", lw=width, label=f" {sensor.site[:24]}")
    axes.set_ylabel("Bias (%)")
    kit.legend(figure)
    return figure


def guessed_lines(pairs: pd.DataFrame, guesses: pd.DataFrame, line: pd.Series, unit: str) -> Figure:
    """The lesson's scatter, with its guessed slopes and its regression `line`."""
    figure, axes = kit.subplots(f"The best straight line is {line['equation']}", height=4.4)
    _scatter(axes, pairs["raw"], pairs["reference"], BLUE)
    for slope in guesses["slope"]:
        axes.axline((0, 0), slope=slope, color=GREY, lw=0.7, label="guesses, through the origin")
    axes.axline((0, line["intercept"]), slope=line["sensor"], color=RED, label="linear regression")
    axes.set(xlabel=f"Sensor ({unit})", ylabel=f"Monitor ({unit})")
    kit.legend(figure)
    return figure


def loss_surface(
    surface: pd.DataFrame, guesses: pd.DataFrame, descent: pd.DataFrame, unit: str
) -> Figure:
    """The mean squared error of each slope, and the path of gradient descent."""
    end = descent.iloc[-1]
    title = f"Through the origin, gradient descent settles at a slope of {end['slope']:.3f}"
    figure, axes = kit.subplots(title)
    axes.plot(surface["slope"], surface["mse"], color=GREY, lw=1)
    axes.plot(guesses["slope"], guesses["mse"], "s", color=ORANGE, ms=5, label="guesses")
    axes.plot(descent["slope"], descent["mse"], "o-", color=BLUE, ms=4, lw=1, label="descent")
    axes.plot(end["slope"], end["mse"], "*", color=GREEN, ms=14, label="least squares")
    axes.set(xlabel="Slope", ylabel=f"Mean squared error ({unit})²", ylim=(0, None))
    kit.legend(figure)
    return figure


def _scatter(axes: Axes, x: pd.Series, y: pd.Series, colour: str) -> None:
    """Evenly spaced points, and all the highest."""
    shown = x.index[:: 1 + len(x) // _MOST_POINTS].union((x + y).nlargest(300).index)
    alpha = float(np.clip(1500 / len(shown), 0.35, 0.8))
    axes.plot(x[shown], y[shown], "o", ms=2.5, mew=0, color=colour, alpha=alpha)
