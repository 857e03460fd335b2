"""The seasons section of a dataset's page."""

import numpy as np
import pandas as pd

from fairweather.analyses.seasons import figures
from fairweather.analyses.seasons.apply import Results
from fairweather.analyses.seasons.evaluate import CONTIGUOUS, EQUAL_SPANS
from fairweather.analyses.seasons.model import season_of_day
from fairweather.analyses.seasons.published import K_MEANS
from fairweather.analyses.seasons.settings import Settings
from fairweather.modelling.scores import SELECTED, TRAINING_ROWS, by_metric
from fairweather.report.display import Display, plural
from fairweather.report.section import Section

#: A figure of more could not be read. The tables have them all.
_MOST_SITES, _MOST_K, _MOST_PANELS, _MOST_PAIRED = 40, 12, 10, 5


def section(results: Results, display: Display, settings: Settings) -> Section:
    """The site with the most data in full, and the others' calendars side by side."""
    site = (settings.sites or [results.climatology.groupby("site")["years"].sum().idxmax()])[0]
    own = Results._make(table[table["site"] == site] for table in results)
    seasons = own.calendar.query("recommended")
    k, years = len(seasons), int(own.climatology["years"].median())
    climate, means = pd.DataFrame(), {}
    for name, rows in own.climatology.set_index("day").groupby("variable", sort=False):
        text = display.label(name, "a day" * (display.variables[name].average == "sum"))
        climate[text] = display.values(name, rows["mean"])
        means[text] = display.values(name, seasons[f"mean_{name}"])

    dates = seasons["start"] + " to " + seasons["end"]
    listed = "; ".join(dates + " (" + seasons["description"].str.lower() + ")")
    title = f"The year at {site} has {k} seasons"
    page = Section("Seasons", f"{title}: {listed}.")
    if k == 1:
        title = f"No seasons repeat from year to year at {site}"
        page.finding = f"{title}."
    page.figure(
        "wheel",
        figures.wheel(seasons, title),
        f"The best division of {years} years' average weather into unbroken spans. The inner arcs "
        f"are each start's {settings.coverage:.0%} range, from resampling the years.",
    )
    ranges = seasons["earliest"] + " to " + seasons["latest"]
    calendar = {
        "Season": dates,
        "Days": seasons["days"],
        f"Its start, {settings.coverage:.0%} range": ranges,
        "Character": seasons["description"],
    }
    page.table(pd.DataFrame(calendar), "The calendar.")
    # A row a variable: headings wrap, so the table fits a page however many there are.
    headings = dates.str.replace(r"(?<=\d) ", "\N{NO-BREAK SPACE}", regex=True)
    table = pd.DataFrame(means).set_index(headings).T.reset_index(names="Variable")
    page.table(table, "The mean day of each season.", 1 if display.units == "metric" else 2)
    figure = figures.year(
        climate.iloc[:, :_MOST_PANELS], seasons, f"How the seasons at {site} differ"
    )
    page.figure("year", figure, "The mean of each calendar day, over the seasons' colours.")

    held = own.scores[own.scores["validation"] != TRAINING_ROWS].query("metric == 'explained'")
    held = held.pivot(index="k", columns="model", values="value")
    title = f"The seasons explain {held[SELECTED][k]:z.0%} of the variance in other years"
    curves = 100 * held[[CONTIGUOUS, EQUAL_SPANS]].rename(columns={CONTIGUOUS: "the best dates"})
    page.figure(
        "held_out",
        figures.by_k(curves, k, "variance explained (%)", title),
        f"One more season must add {settings.least_gain:.0%} of the best score on held-out years. "
        "The title's score is on years that chose neither the dates nor their number. "
        "Equal spans from 1 December are the baseline.",
    )
    if results.calendar["site"].nunique() > 1:
        _network(page, results.calendar.query("recommended"))
    if len(results.left_out):
        page.heading("Left out", folded=True)
        words = results.left_out["variable"].map(display.words)
        page.table(results.left_out.assign(variable=words), "Variables that play no part, and why.")
    _published(page, own, climate.iloc[:, :_MOST_PAIRED], k)
    for name in ("calendar", "labels", "climatology", "centroids", "scores"):
        page.link(f"seasons/{name}.csv", name.capitalize())
    return page


def _network(page: Section, recommended: pd.DataFrame) -> None:
    ks = recommended.groupby("site").size()
    usual = ks.mode()[0]
    title = f"{(ks == usual).sum()} of {len(ks)} sites have {plural(usual, 'season')}"
    days = {
        site: (season_of_day(np.array(own["start_day"] - 1)) - own["days"].argmax()) % len(own)
        for site, own in recommended.groupby("site")
    }
    caption = "Each site's recommended seasons. Blue is its longest, and the rest follow on."
    caption += f" The first {_MOST_SITES} sites; the calendar has all." * (len(ks) > _MOST_SITES)
    page.finding += f" {title}."
    page.figure("sites", figures.strips({"": pd.DataFrame(days).T[:_MOST_SITES]}, title), caption)


def _published(page: Section, own: Results, climate: pd.DataFrame, recommended: int) -> None:
    page.study("k-means, as published", "University of Arizona, course ISTA 331, homework 4.")
    k = min(own.labels["k"].unique(), key=lambda each: (each == 1, abs(each - recommended)))
    scores = by_metric(own.scores, "k", model=K_MEANS)
    title = "Distortion falls as k grows, so it cannot choose one"
    figure = figures.by_k(scores[["distortion"]], recommended, "sum of distances", title)
    page.figure("elbow", figure, "The sum of the days' distances from their clusters' centres.")
    labels = own.labels.pivot(index="k", columns="day")[:_MOST_K].rename("k = {}".format)
    page.figure(
        "labels",
        figures.strips(
            {K_MEANS: labels["label"], "unbroken seasons": labels["season"]},
            f"At k = {k}, the k-means label changes {scores['changes'][k]:.0f} times a year",
        ),
        "Labels against the day of the year. k-means groups days that are alike, wherever they "
        "fall in the year; unbroken seasons change once each.",
    )
    if climate.shape[1] > 1:
        title = f"The days of the year in {plural(k, 'cluster')}"
        figure = figures.scatter(climate, own.labels.query("k == @k")["label"], title)
        caption = f"A point is a calendar day's mean. At most {_MOST_PAIRED} variables are shown."
        page.figure("scatter", figure, caption)
