"""The study's part of the page, with its own figures."""

from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from fairweather.analyses.clouds.figures import COLOURS, WORDS, class_keys, class_legend
from fairweather.analyses.clouds.results import HELD_OUT, SHUFFLED, Results
from fairweather.analyses.clouds.sky import CLASSES
from fairweather.modelling.scores import by_metric
from fairweather.report.display import Display
from fairweather.report.kit import BLUE, GREY, PALE, band, bars, legend, panels, subplots
from fairweather.report.section import Section
from fairweather.report.tree import draw_importances, draw_tree


def add_study(page: Section, results: Results, display: Display) -> None:
    """Its four classifiers under both validations, then its exploration and its sweeps."""
    page.study(
        "Classification with Clouds!, on this record",
        '"Classification with Clouds!", on the blog Astrophysics in Austin, fills the outages of '
        "McDonald Observatory's cloud sensor from temperature, pressure, dew point and dust.",
    )
    names = {SHUFFLED: "Shuffled rows, as published", HELD_OUT: "Whole days held out"}
    accuracy = by_metric(results.scores, ["validation", "model"])["accuracy"]
    title = "Its k-nearest neighbours scores {:.0%} on shuffled rows and {:.0%} on unseen nights"
    figure, axes = panels(title.format(*(accuracy[v, "knn"] for v in names)), names, 1, 1.5)
    for validation, own in axes.items():
        bars(own, accuracy[validation][accuracy[SHUFFLED].index].rename(WORDS), form="{:.0%}")
        own.set(xlim=(0, 1.1), xticks=[])
    caption = "A shuffled test row has near-copies from its own night among the training rows."
    page.figure("study", figure, f"Steps classed rightly. {caption} A real outage has none.")

    classes = results.sample["cloudiness"]
    sample = results.sample.drop(columns="cloudiness").apply(lambda v: display.values(v.name, v))
    caption = f"A sample of {len(sample):,} observed steps."
    if {"air_temperature", "relative_humidity"} <= set(sample):
        page.figure("scatter", _scatter(sample, classes, display), caption)
    page.figure("pairs", _pairs(sample, classes, display), caption)
    if len(nodes := results.tree) > 1:
        nodes = nodes.assign(class_index=nodes["prediction"].map(CLASSES.index))
        title = f"The decision tree asks first about {display.words(nodes['feature'].iloc[0])}"
        page.figure("tree", draw_tree(nodes, title, COLOURS, display), "The first three levels.")
        gains = results.importances.set_index("feature")["importance"].rename(display.words)
        figure = draw_importances(gains, f"The full tree leans most on {gains.idxmax()}")
        caption = "Fitted to all observed steps, so part of this is memory of single nights."
        page.figure("importances", figure, caption)
    for model, counted in (("forest", "trees"), ("knn", "neighbours")):
        figure = _sweep(results.sweeps[results.sweeps["model"] == model], counted)
        page.figure(f"{model}_sweep", figure, "Bands show one standard deviation over the folds.")


def _scatter(sample: pd.DataFrame, classes: pd.Series, display: Display) -> Figure:
    x, y = sample["air_temperature"], sample["relative_humidity"]
    typical = y.groupby(classes).median().dropna()
    by_class = ", ".join(f"{value:.0f}% when {CLASSES[each]}" for each, value in typical.items())
    figure, axes = subplots(f"Humidity is typically {by_class}", height=4.4)
    axes.scatter(x, y, 12, to_rgba_array(COLOURS)[classes], alpha=0.7, lw=0)
    axes.set(xlabel=display.label(x.name), ylabel=display.label(y.name))
    class_legend(figure)
    return figure


def _pairs(sample: pd.DataFrame, classes: pd.Series, display: Display) -> Figure:
    """Each pair of predictors, in the lower triangle, and each one's histogram by class."""
    medians, count = sample.groupby(classes).median(), len(sample.columns)
    apart = ((medians.max() - medians.min()) / sample.std()).fillna(0).idxmax()
    figure, axes = subplots(f"The classes lie furthest apart in {display.words(apart)}", height=7.4)
    # Each pair has a unit square of one axes, which is far quicker to draw than an axes for each.
    low, high = sample.quantile([0.005, 0.995]).to_numpy()
    span = np.where(high > low, high - low, 1)
    places = 0.05 + 0.9 * (sample.to_numpy(float) - low) / span
    places[(places < 0.02) | (places > 0.98)] = np.nan
    rows, columns = np.tril_indices(count, -1)
    x, y = places[:, columns] + columns, places[:, rows] + count - 1 - rows
    colours = to_rgba_array(COLOURS)[classes.repeat(len(rows))]
    axes.scatter(x.ravel(), y.ravel(), 2, colours, lw=0)
    edges, ticks = np.linspace(0.02, 0.98, 21), MaxNLocator(3, min_n_ticks=2)
    marks = []
    for column, own in enumerate(places.T):
        floor = count - 1 - column
        heights = np.array([np.histogram(own[classes == k], edges)[0] for k in range(len(CLASSES))])
        for height, colour in zip(0.9 * heights / max(heights.max(), 1), COLOURS, strict=True):
            axes.plot(column + edges, floor + np.r_[height, 0], color=colour, lw=1, ds="steps-post")
        axes.plot([0, column + 1, column + 1], [floor + 1, floor + 1, 0], color=PALE, lw=0.8)
        values = ticks.tick_values(low[column], low[column] + span[column])
        shares = 0.05 + 0.9 * (values - low[column]) / span[column]
        inside = (shares > 0.1) & (shares < 0.9)
        marks += [(column, *each) for each in zip(shares[inside], values[inside], strict=True)]
    names = [fill(display.label(name), 11) for name in sample]
    for axis, cells in ((axes.xaxis, np.arange(count)), (axes.yaxis, np.arange(count)[::-1])):
        # The top row holds only a histogram, so it has no scale.
        first = int(axis is axes.yaxis)
        shown = [(cells[n] + share, f"{value:g}") for n, share, value in marks if n >= first]
        axis.set_ticks([at for at, _ in shown], [text for _, text in shown], size=7.5)
        axis.set_ticks(cells[first:] + 0.5, names[first:], minor=True, size=8.5)
        axis.set_tick_params(which="minor", length=0, pad=30 if first else 18)
        axis.remove_overlapping_locs = False
    axes.set(xlim=(0, count), ylim=(0, count))
    axes.grid(False)
    axes.legend(handles=class_keys(), loc="upper right")
    return figure


def _sweep(sweep: pd.DataFrame, counted: str) -> Figure:
    best = sweep.groupby("validation")["accuracy"].max()
    title = f"By number of {counted}, accuracy peaks at {best[SHUFFLED]:.0%} on shuffled rows"
    figure, axes = subplots(f"{title} and {best[HELD_OUT]:.0%} on unseen nights", height=3.6)
    for (validation, line), colour in zip(sweep.groupby("validation"), (BLUE, GREY), strict=True):
        size, accuracy, spread = line["size"], line["accuracy"], line["spread"]
        axes.plot(size, accuracy, ".-", color=colour, label=validation)
        band(axes, size, accuracy - spread, accuracy + spread, colour)
    axes.set(xscale="log", xlabel=f"Number of {counted}", ylabel="Steps classed rightly")
    ticks = [n for n in (1, 3, 10, 30, 100, 300, 1000) if size.min() <= n <= size.max()]
    axes.set_xticks(ticks, [f"{n:,}" for n in ticks])
    axes.minorticks_off()
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    legend(figure)
    return figure
