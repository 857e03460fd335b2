"""The figures of the storms' section."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fairweather.analyses.storms.results import KEYS
from fairweather.modelling.scores import SELECTED
from fairweather.report.chart import Layer, View
from fairweather.report.display import Display, plural
from fairweather.report.kit import COLOURS, GREY, INK, legend, panels, subplots

NAMES = {
    SELECTED: "Fairweather",
    "method_1": "Method 1",
    "gaussian_mixture": "Gaussian mixture",
    "curve_mixture": "Curve mixture",
    "hdbscan": "HDBSCAN",
    "method_1_searched": "Method 1, tuned here",
    "baseline": "Each pass as one storm",
}
_STYLES = {
    name: {"color": colour, "marker": marker, "markersize": 5, "label": NAMES[name]}
    for name, colour, marker in zip(NAMES, COLOURS, "os^vD", strict=False)
}
_STAGES = {
    "events": "1. All events",
    "dense": "2. Noise rejected",
    "clustered": "3. Large clusters, A",
    "extended_a": "4. Extrapolated, A",
    "extended_b": "5. Extrapolated, B",
    "storm": "6. Confirmed and checked",
}
_FACTORS = {"noise": "Noise events", "separation": "Separation (s)", "size": "Events a storm"}


def gallery(events: pd.DataFrame, curves: pd.DataFrame, most: int = 8) -> Figure:
    """The first passes, with their storms, their curves and the storms that were missed."""
    passes = events.dropna(subset="probability").groupby(KEYS, observed=True)
    storms = passes["storm"].max().head(most)
    title = f"{plural(storms.sum(), 'storm')} found in the first {plural(len(storms), 'pass')}"
    figure, grid = panels(title, {key: f"Pass {key[1]}"[:30] for key in storms.index}, height=1.8)
    for key, axes in grid.items():
        one = passes.get_group(key)
        _scatter(axes, one, one["storm"])
        if len(missed := one[one["missed"].fillna(False)]):
            axes.plot("elapsed", "tec", "o", data=missed, mec=INK, mfc="none", mew=0.5, ms=4.5)
        for _, curve in curves[(curves[KEYS] == [*key]).all(axis=1)].groupby("storm"):
            axes.plot("elapsed", "tec", data=curve, color=INK, linewidth=0.8)
    return figure


def pass_views(events: pd.DataFrame, curves: pd.DataFrame, display: Display) -> list[View]:
    """Every pass for the reader to choose from, as the gallery shows the first."""
    axes = {"elapsed": "x", "tec": "y"}
    events = events.dropna(subset="probability").rename(columns=axes).sort_values("x")
    fitted = dict(list(curves.rename(columns=axes).groupby([*KEYS, "storm"], observed=True)))
    views = []
    for (site, number), one in events.groupby(KEYS, observed=True):
        missed = one["missed"].fillna(False)
        layers = [Layer("noise", "points", one[(one["storm"] == 0) & ~missed], colour=-1)]
        for storm, own in one[one["storm"] > 0].groupby("storm"):
            layers.append(Layer(f"storm {storm}", "points", own, colour=storm - 1))
            layers.append(Layer("its curve", "line", fitted[site, number, storm], colour=storm - 1))
        layers.append(Layer("a labelled storm that was missed", "crosses", one[missed], colour=3))
        keys = {"site": (site, site), "pass": (str(number), str(number))}
        views.append(View(keys, display.label("tec"), "", layers))
    return views


def stages(table: pd.DataFrame) -> Figure:
    """Method 1 on one pass, a panel a stage."""
    formed, accepted = plural(table["clustered"].max(), "cluster"), table["storm"].max()
    title = f"Method 1 forms {formed} in pass {table['record'].iloc[0]}, and accepts {accepted}"
    figure, grid = panels(title, _STAGES, height=1.8, sharey=True)
    for column, axes in grid.items():
        _scatter(axes, table, table.assign(events=1)[column], plain=column in ("events", "dense"))
    return figure


def noise_trade(table: pd.DataFrame) -> Figure:
    """The trade between noise kept and storms' events lost."""
    half = table.loc[(table["false_positive"] - 0.5).abs().idxmin()]
    figure, axes = subplots(
        f"Rejecting {1 - half['false_positive']:.0%} of the noise by density also loses "
        f"{half['false_negative']:.0%} of the storms' events"
    )
    for varied, label in {"f1": "By density", "f2": "By the count of neighbours"}.items():
        line = table[table["varied"] == varied]
        axes.plot("false_positive", "false_negative", "o-", data=line, markersize=4, label=label)
    axes.set(xlabel="Share of noise kept", ylabel="Share of storms' events rejected")
    axes.legend()
    return figure


def evidence(table: pd.DataFrame) -> Figure:
    """The mixtures' evidence for each number of clusters in one pass."""
    best = table.set_index("clusters").groupby("model")["bic"].idxmax()
    counts = plural(best["gaussian_mixture"], "Gaussian"), plural(best["curve_mixture"], "curve")
    title = f"In pass {table['record'].iloc[0]}, the evidence favours {' or '.join(counts)}"
    figure, axes = subplots(title, height=3.2)
    for name, line in table.groupby("model"):
        axes.plot(line["clusters"], line["gain"], **_STYLES[name])
    axes.set(xlabel="Clusters", ylabel="BIC above noise alone", xticks=table["clusters"].unique())
    axes.legend()
    return figure


def study(table: pd.DataFrame) -> Figure:
    """Recall and false storms against each factor of the simulation study."""
    recall = table.groupby("model")["recall"].mean()
    title = (
        f"Over the simulated levels, Fairweather finds {recall[SELECTED]:.0%} of the storms, and "
        f"the best other method {recall.drop(SELECTED).max():.0%}"
    )
    figure, grid = subplots(title, 2, 3, height=5.2, sharex="col", sharey="row")
    for (top, bottom), (factor, label) in zip(grid.T, _FACTORS.items(), strict=True):
        for name, line in table[table["factor"] == factor].groupby("model", sort=False):
            top.plot(line["level"], line["recall"], **_STYLES[name])
            bottom.plot(line["level"], line["false_per_record"], **_STYLES[name])
        bottom.set_xlabel(label)
    grid[0, 0].set(ylabel="Share of storms found", ylim=(-0.04, 1.04))
    grid[1, 0].set(ylabel="False storms a pass")
    legend(figure)
    return figure


def _scatter(axes: Axes, events: pd.DataFrame, clusters: pd.Series, plain: bool = False) -> None:
    """Noise in grey, and each cluster in a colour or, if `plain`, in ink."""
    for number, members in events.groupby(clusters):
        colour = GREY if number == 0 else INK if plain else COLOURS[(number - 1) % 6]
        size, alpha = 5.5 if number and not plain else 4.5, 1 if number else 0.55
        axes.plot("elapsed", "tec", ".", data=members, color=colour, ms=size, mew=0, alpha=alpha)
    axes.grid(False)
    axes.locator_params(nbins=4)
    axes.figure.supxlabel("Time in the pass (s)", fontsize="medium")
    axes.figure.supylabel("Total electron content (unit as given)", fontsize="medium")
