"""The figures of "The weather". Each takes one site's rows, but for the map."""

import calendar
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fairweather.record.sites import EARTH_RADIUS_KM, Site
from fairweather.report.display import Display, number
from fairweather.report.kit import BLUE, GREY, INK, ORANGE, PALE, RED, SKY, legend, subplots

POINTS = "N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW".split()  # noqa: SIM905
#: Metres a second: the ends of calm and of Beaufort's forces 2, 3, 4 and 5.
_CALM, _FORCES = 0.5, (3.4, 5.5, 8.0, 10.8)


def temperature_year(
    title: str, days: pd.DataFrame, usual: pd.DataFrame | None, unit: str, label: str
) -> Figure:
    """Each day's `low` to `high`, or its `mean` as the line `label`, over the `usual` range."""
    figure, axes = subplots(title, height=3.6)
    if usual is not None:
        axes.plot(usual, color=ORANGE, linewidth=1.6, zorder=3, label=["usual range"] * 2)
    if "low" in days:
        width = float(np.clip(300 / len(days), 1, 6))
        axes.vlines(
            days.index, days["low"], days["high"], BLUE, lw=width, label="minimum to maximum"
        )
    else:
        axes.plot(days["mean"], color=BLUE, linewidth=1.2, label=label)
    axes.set_ylabel(f"temperature ({unit})")
    legend(figure, 2)
    return figure


def monthly_rain(title: str, months: pd.DataFrame, label: str) -> Figure:
    """Bars of each `month`'s `total`, paler where any of it was `filled`, under its `normal`.

    A month with no total is an outline, as high as the `least` that it had.
    """
    figure, axes = subplots(title, height=3.3)
    place = np.arange(len(months))
    for filled, colour, text in ((False, BLUE, "observed"), (True, SKY, "partly filled")):
        if (shown := ((months["filled"] > 0) == filled) & months["total"].notna()).any():
            axes.bar(place[shown], months["total"][shown], color=colour, label=text)
    if (absent := months["total"].isna()).any():
        least = months["least"][absent]
        axes.bar(place[absent], least, color="none", edgecolor=GREY, label="incomplete: at least")
    if months["normal"].notna().any():
        axes.plot(place, months["normal"], "_", c=INK, ms=11, mew=2, label="normal")
    dates = pd.to_datetime(months["month"])
    names = dates.dt.strftime("%b").str[: 3 if len(months) <= 14 else 1]
    names = names.mask((dates.dt.month == 1) | (place == 0), names + dates.dt.strftime("\n%Y"))
    axes.set_xticks(place, names)
    axes.set(ylabel=label, ylim=(0, None), xlim=(-1, max(len(months), 6)))
    axes.grid(False, axis="x")
    legend(figure, 4)
    return figure


def wind_shares(direction: pd.Series, speed: pd.Series) -> np.ndarray:
    """The percentage of the time with wind from each of `POINTS`, at each speed above calm."""
    known = speed.notna() & (direction.notna() | (speed < _CALM))
    blowing = known & (speed >= _CALM)
    degrees = direction[blowing].to_numpy()[:, None]
    # Tens of degrees fall three to a cardinal point and two to another, unless they are spread.
    spread = np.arange(-4.375, 5, 1.25) * (degrees % 10 == 0).all()
    point = ((degrees + spread + 11.25) % 360 // 22.5).astype(int)
    cells = point * (len(_FORCES) + 1) + np.digitize(speed[blowing], _FORCES)[:, None]
    counts = np.bincount(cells.ravel(), minlength=len(POINTS) * (len(_FORCES) + 1)) / len(spread)
    return 100 * counts.reshape(len(POINTS), -1) / max(known.sum(), 1)


def wind_rose(title: str, shares: np.ndarray, display: Display, speed: str) -> Figure:
    """What `wind_shares` gives, as petals."""
    figure, axes = subplots(title, height=4.6, subplot_kw={"projection": "polar"})
    axes.set(theta_zero_location="N", theta_direction=-1)
    angles, inner = np.radians(22.5 * np.arange(len(POINTS))), shares.cumsum(axis=1) - shares
    ends = [number(display.values(speed, end), 2) for end in _FORCES]
    names = [
        f"under {ends[0]}",
        *map(" to ".join, pairwise(ends)),
        f"over {ends[-1]}",
    ]
    for force, colour in enumerate(("#c6e3f5", SKY, BLUE, ORANGE, RED)):
        text = f"{names[force]} {display.symbol(speed)}"
        axes.bar(angles, shares[:, force], 0.36, inner[:, force], color=colour, label=text)
    axes.set_xticks(angles[::2], POINTS[::2])
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], prune="lower"))
    axes.yaxis.set_major_formatter("{x:g}%")
    axes.set_rlabel_position(22.5 + 45 * shares.sum(axis=1)[1::2].argmin())
    axes.spines["polar"].set_color(PALE)
    figure.legend(loc="outside right center")
    return figure


def daily_cycle(title: str, means: pd.DataFrame, label: str) -> Figure:
    """A table of means, with a row a calendar month and a column an hour, in colour."""
    figure, axes = subplots(title, height=1.7 + 0.22 * len(means))
    hours = np.r_[means.columns, 24]
    mesh = axes.pcolormesh(hours, np.arange(len(means) + 1) - 0.5, means, cmap="RdYlBu_r")
    axes.set_yticks(range(len(means)), [calendar.month_abbr[month] for month in means.index])
    axes.set(xticks=range(0, 25, 3), xlabel="hour of the local day")
    axes.invert_yaxis()
    axes.grid(False)
    figure.colorbar(mesh, label=label)
    return figure


def site_map(sites: dict[str, Site]) -> Figure:
    """The sites in kilometres from their centre, by the azimuthal equidistant projection."""
    north, east = np.radians(np.array([(s.latitude, s.longitude) for s in sites.values()])).T
    middle, east = north.mean(), east - np.angle(np.exp(1j * east).mean())
    x = np.cos(north) * np.sin(east)
    y = np.cos(middle) * np.sin(north) - np.sin(middle) * np.cos(north) * np.cos(east)
    arc = np.arccos(
        (np.sin(middle) * np.sin(north) + np.cos(middle) * np.cos(north) * np.cos(east)).clip(-1, 1)
    )
    x, y = EARTH_RADIUS_KM / np.sinc(arc / np.pi) * np.array([x, y])
    title = (
        f"The {len(sites)} sites lie within {number(np.hypot(x, y).max(), 2)} km of their centre"
    )
    figure, axes = subplots(title, height=6.2 if len(sites) > 10 else 3.8)
    axes.plot(x, y, "o", color=BLUE, ms=5)
    # A name takes about this share of the map. One that would overprint another is left out.
    width, height = np.array([0.16, 0.028]) * max(np.ptp(x), np.ptp(y))
    named: list[tuple[float, float]] = []
    for name, a, b in zip(sites, x, y, strict=True):
        if all(abs(a - c) > width or abs(b - d) > height for c, d in named):
            axes.annotate(name[:24], (a, b), (4, 3), textcoords="offset points", size=8.5)
            named.append((a, b))
    axes.set(xlabel="km east", ylabel="km north")
    axes.set_aspect("equal", adjustable="datalim")
    axes.margins(0.12)
    return figure
