"""The explorer at the top of a dataset's page: every site and variable of the record."""

from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from fairweather.record import Record
from fairweather.record.neighbours import candidates
from fairweather.record.record import day_starts
from fairweather.report.chart import Layer, Style, View, thin
from fairweather.report.display import Display
from fairweather.report.kit import BLUE, ORANGE, PURPLE, RED, legend, subplots

_STATIC_POINTS = 1500
_STATIC_LOOKS = {
    "observed": (BLUE, "-"),
    "filled": (PURPLE, "."),
    "suspect": (ORANGE, "D"),
    "rejected": (RED, "x"),
}


def record_views(
    best: Record, clean: Record, rejected: pd.DataFrame, display: Display, neighbours: int
) -> list[View]:
    """A view for each site and numeric variable that has any value, references last.

    Parameters
    ----------
    best, clean : Record
        The published record, and the clean one for its references.
    rejected : DataFrame
        Each rejected reading's `site`, `time`, `variable`, `value` and `flag`.
    neighbours : int
        How many of the nearest sites each view offers to lay over it.
    """
    nearby = candidates(clean.all_sites, neighbours)
    faults = dict(list(rejected.groupby(["site", "variable"], observed=True)))
    views = []
    # The page opens on the first view: at an air-quality station, that of its particles.
    weather = best.find("wind_speed", "precipitation")
    first = None if weather else best.find("pm25", "pm25_sensor", "pm25_sensor_atm")
    for site, record in (dict.fromkeys(best.rows, best) | clean.references).items():
        rows = record.table.iloc[record.rows[site]]
        words = site if record is best else f"{site} (reference)"
        beside = [*nearby[site][:neighbours], *list(clean.references)[:neighbours]]
        assert record.step
        numeric = [name for name, each in record.variables.items() if not each.text]
        for name in sorted(numeric, key=lambda name: name != first):
            parts = _by_state(rows, name)
            parts["rejected"] = _rejections(faults.get((site, name), rejected[:0]))
            layers = [
                Layer(state, state, _shown(part, name, best, display), record.step.total_seconds())
                for state, part in parts.items()
            ]
            extra = {
                "beside": list(dict.fromkeys(beside)),
                "scale": display.values(name, 1, difference=True),
                "step": record.step.total_seconds(),
                "measured": name in clean.variables,
                "circular": record.variables[name].circular,
            }
            keys = {"site": (site, words), "variable": (name, display.words(name))}
            view = View(keys, display.label(name), display.symbol(name), layers, extra=extra)
            views += [view] if view.size else []
    return views


def _by_state(rows: pd.DataFrame, name: str) -> dict[Style, pd.DataFrame]:
    """The steps that have a value, by how they look, each with its flag and source as a note."""
    rows = rows[rows[name].notna()]
    flag = rows[f"{name}_flag"].astype("category")
    source = rows.get(f"{name}_source", pd.Series("observed", rows.index)).astype("category")
    pairs = [f"{a}, flag {b}" for a in source.cat.categories for b in flag.cat.categories]
    codes = source.cat.codes.astype(int) * len(flag.cat.categories) + flag.cat.codes
    points = pd.DataFrame(
        {"x": rows["time"], "y": rows[name], "note": pd.Categorical.from_codes(codes, pairs)}
    )
    bounded = points.assign(**{end: rows.get(f"{name}_{end}") for end in ("lower", "upper")})
    filled = source == "filled"
    doubted = ~filled & (flag != "ok")
    return {
        "observed": (bounded if (source == "calibrated").any() else points)[~filled & ~doubted],
        "filled": bounded[filled],
        "suspect": points[doubted],
    }


def _rejections(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows[np.isfinite(rows["value"].astype(float))].sort_values("time")
    return pd.DataFrame(
        {
            "x": rows["time"],
            "y": rows["value"],
            "note": "rejected, flag " + rows["flag"].astype(str),
        }
    )


def _shown(points: pd.DataFrame, name: str, record: Record, display: Display) -> pd.DataFrame:
    """In the page's units and, on a daily page, on local dates."""
    if not len(points):
        return points
    if record.daily:
        points = points.assign(x=record.local(points["x"]).normalize())
    elif points["x"].dt.tz is None:
        points = points.assign(x=day_starts(points["x"], record.timezone))
    return points.assign(**display.values(name, points.filter(["y", "lower", "upper"])))


def static_figure(view: View, timezone: str | None) -> Figure:
    """A whole view, for print and for readers without scripts."""
    site, variable = (words for _, words in view.keys.values())
    figure, axes = subplots(f"{variable[:1].upper()}{variable[1:]} at {site}", height=3.2)
    for whole in (layer for layer in view.layers if len(layer.rows)):
        layer, (colour, mark) = thin(whole, _STATIC_POINTS), _STATIC_LOOKS[whole.style]
        x, y = pd.DatetimeIndex(layer.rows["x"]), layer.rows["y"].to_numpy()
        x = x.tz_convert(timezone).tz_localize(None) if x.tz else x
        if layer.style == "rejected" and axes.lines:  # a wild reading must not flatten the rest
            y = y.clip(*axes.get_ylim())
        breaks = np.flatnonzero(x.diff().total_seconds() > 1.5 * layer.step)
        x, y = np.insert(x, breaks, x[breaks]), np.insert(y, breaks, np.nan)
        axes.plot(x, y, mark, color=colour, linewidth=0.6, markersize=4, label=layer.name)
    axes.set_ylabel(view.label)
    legend(figure, 4)
    return figure


def on_page_of(site: str, views: list[View], most: int) -> list[View]:
    """One site's views, then those that they offer to lay over, which cannot be chosen.

    Those take at most a third of the `most` values that the page holds.
    """
    own = [view for view in views if view.keys["site"][0] == site]
    others = {name for view in own for name in view.extra["beside"]} - {site}
    laid = [view for view in views if view.keys["site"][0] in others]
    each = max(most // 3 // max(len(laid), 1), 4)
    return own + [
        replace(view, layers=[thin(view.layers[0], each)], extra={"hidden": True}) for view in laid
    ]
