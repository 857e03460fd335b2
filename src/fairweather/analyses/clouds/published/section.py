"""The study's part of the page, with its own figures."""

from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from fairweather.analyses.clouds.figures import COLOURS, WORDS, class_keys, class_legend
from fairweather.analyses.clouds.results import HELD_OUT, SHUFFLED, Results
from fairweather.analyses.clouds.sky import CLASSES
from fairweather.modelling.scores import by_metric
from fairweather.report.display import Display
from fairweather.report.kit import BLUE, GREY, band, bars, legend, panels, subplots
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
    axes.remove()
    # A fixed grid: to lay out so many panels by constraints takes longer than all the rest.
    figure.set_layout_engine("none")
    grid = figure.add_gridspec(count, count, left=0.12, right=0.99, bottom=0.12, top=0.93)
    for row, column in np.argwhere(np.tri(count)).tolist():
        x, y, axes = (
            sample.iloc[:, column],
            sample.iloc[:, row],
            figure.add_subplot(grid[row, column]),
        )
        if row == column:
            for each, own in x.dropna().groupby(classes):
                axes.stairs(*np.histogram(own, 20, x.quantile([0.005, 0.995])), color=COLOURS[each])
        else:
            axes.scatter(x, y, 2, to_rgba_array(COLOURS)[classes], lw=0)
        axes.grid(False)
        axes.locator_params(nbins=2, prune="both", min_n_ticks=2)
        axes.tick_params(labelsize=7.5)
        for axis, own, shown in (
            (axes.xaxis, x, row == count - 1),
            (axes.yaxis, y, row > 0 == column),
        ):
            if shown:
                axis.set_label_text(fill(display.label(own.name), 12), size=8.5)
            else:
                axis.set_ticks([])
    figure.legend(handles=class_keys(), loc="upper right", bbox_to_anchor=(0.99, 0.93))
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
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    legend(figure)
    return figure
