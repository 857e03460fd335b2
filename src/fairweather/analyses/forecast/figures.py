"""The figures of the forecast section.

Each takes one site's rows in the page's units, and `labels`: the text of each variable's panel.
"""

import numpy as np
import pandas as pd
from matplotlib.dates import DateFormatter
from matplotlib.figure import Figure

from fairweather.report import kit

#: Each model's name on a page, and its colour.
MODELS = {
    "climatology": ("usual for the date", kit.GREY),
    "persistence": ("same as today", kit.GREEN),
    "svr": ("support vectors", kit.ORANGE),
    "network": ("neural network", kit.PURPLE),
    "ensemble": ("regression", kit.SKY),
    "selected": ("forecast in use", kit.BLUE),
}
NAMES = {model: name for model, (name, _) in MODELS.items()}
MONTHLY_NAMES = NAMES | {"climatology": "usual for the month", "persistence": "same as last month"}
#: The days of observations before the outlook, and the days or months of a backtest that are drawn.
_LEAD_IN, _SHOWN = 21, {"D": 90, "MS": 24}
Labels = dict[str, str]


def outlook(forecast: pd.DataFrame, backtest: pd.DataFrame, labels: Labels, title: str) -> Figure:
    """The last weeks observed, and the forecast from the last day with its interval."""
    figure, panels = kit.panels(title, labels)
    for name, axes in panels.items():
        ahead = forecast[forecast["variable"] == name]
        days = pd.date_range(end=ahead["origin"].iloc[0], periods=_LEAD_IN)
        seen = backtest[backtest["variable"] == name].groupby("time")["observed"].first()
        axes.plot(seen.reindex(days), ".-", color=kit.INK, linewidth=1, label="observed")
        axes.plot("time", "predicted", "o", data=ahead, color=kit.BLUE, ms=4, label="forecast")
        axes.vlines("time", "lower", "upper", kit.SKY, data=ahead, lw=4, zorder=1, label="range")
        axes.set_xticks(pd.date_range(days[0], ahead["time"].max(), periods=4).normalize())
        axes.xaxis.set_major_formatter(DateFormatter("%d %b"))
    kit.legend(figure)
    return figure


def errors(scores: pd.DataFrame, labels: Labels, title: str) -> Figure:
    """Each model's RMSE against the horizon."""
    figure, panels = kit.panels(title, labels, height=2.7)
    for name, axes in panels.items():
        for model, rows in scores[scores["variable"] == name].groupby("model", sort=False):
            text, colour = MODELS[model]
            axes.plot(rows["horizon"], rows["rmse"], ".-", color=colour, label=text)
        axes.set(xlabel="days ahead", ylabel="RMSE")
        axes.locator_params("x", integer=True, min_n_ticks=1)
    kit.legend(figure)
    return figure


def against_actual(backtest: pd.DataFrame, labels: Labels, step: str, title: str) -> Figure:
    """The models' last forecasts at one horizon, over what was observed. `step` is D or MS."""
    figure, panels = kit.panels(title, labels, 1, 1.7, sharex=True)
    names, dates = (NAMES, "%d %b\n%Y") if step == "D" else (MONTHLY_NAMES, "%b\n%Y")
    for name, axes in panels.items():
        rows = backtest[backtest["variable"] == name].pivot(index="time", columns="model")
        rows = rows[["observed", "predicted"]].asfreq(step).tail(_SHOWN[step])
        axes.plot(rows["observed"].iloc[:, 0], ".", color=kit.INK, label="observed", zorder=3)
        for model, predicted in rows["predicted"].items():
            axes.plot(predicted, color=MODELS[model][1], linewidth=1.2, label=names[model])
        axes.set_xticks(rows.index[:: -(-len(rows) // 7)])
        axes.xaxis.set_major_formatter(DateFormatter(dates))
    kit.legend(figure)
    return figure


def pearson(correlations: pd.DataFrame, labels: Labels, title: str) -> Figure:
    """The correlation matrix of each variable's attributes: each pair once."""
    figure, panels = kit.panels(title, labels, height=3.0, sharey=True)
    for name, axes in panels.items():
        rows = correlations[correlations["variable"] == name]
        order = rows["first"].unique()
        matrix = rows.pivot(index="first", columns="second", values="correlation").loc[order, order]
        cells, lower = matrix.to_numpy()[1:, :-1], np.tri(len(order) - 1, dtype=bool)
        axes.imshow(np.where(lower, cells, np.nan), "RdBu_r", vmin=-1, vmax=1)
        for (y, x), value in zip(np.argwhere(lower), cells[lower], strict=True):
            colour = "white" if abs(value) > 0.6 else kit.INK
            text = "–" if np.isnan(value) else f"{value:z.1f}"
            axes.text(x, y, text, ha="center", va="center", c=colour, size=8, in_layout=False)
        axes.set_xticks(
            range(len(cells)), order[:-1], rotation=45, ha="right", rotation_mode="anchor"
        )
        axes.set_yticks(range(len(cells)), order[1:])
        axes.grid(False)
    return figure
