"""From a record to each site's seasons: a calendar, and the published clusters beside it."""

import logging
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairweather.analyses.seasons import evaluate, model
from fairweather.analyses.seasons.climatology import DAYS, date_of, fold_years, why_unusable
from fairweather.analyses.seasons.description import describe
from fairweather.analyses.seasons.published import K_MEANS, cluster_days, cluster_scores
from fairweather.analyses.seasons.settings import Settings
from fairweather.errors import UserError
from fairweather.modelling.cycles import Floats
from fairweather.modelling.scores import TRAINING_ROWS, score_rows
from fairweather.record import Record
from fairweather.record.variables import Variables
from fairweather.resample import by_day


class Results(NamedTuple):
    """Tables with `site`. docs/seasons.md gives the other columns."""

    climatology: pd.DataFrame
    labels: pd.DataFrame
    centroids: pd.DataFrame
    calendar: pd.DataFrame
    scores: pd.DataFrame
    left_out: pd.DataFrame


def find_seasons(record: Record, settings: Settings) -> Results:
    """Divide the year at each station that has enough years of daily or finer data.

    Days of the year run from 1 to 365. Means are of a day, in each variable's own unit.
    """
    record = by_day(record, settings.completeness, "seasons")
    names = record.select(settings.variables, "seasons.variables")
    found, left_out = [], []
    for site in record.select_sites(settings.sites, "seasons.sites"):
        years = fold_years(record.table.iloc[record.rows[site]].set_index("time")[names])
        why = {n: why_unusable(years[:, :, i], settings.min_years) for i, n in enumerate(names)}
        unusable = [(site, name, why[name]) for name in names if why[name]]
        left_out += unusable
        if usable := {name: record.variables[name] for name in names if not why[name]}:
            logging.getLogger(__name__).info("dividing the year at %s", site)
            tables = _divide(years[:, :, [name in usable for name in names]], usable, settings)
            found.append([_of_site(table, site) for table in tables])
        elif settings.sites:
            raise _too_thin(unusable)
    if not found:
        raise _too_thin(left_out)
    joined = [pd.concat(tables, ignore_index=True) for tables in zip(*found, strict=True)]
    return Results._make([*joined, pd.DataFrame(left_out, columns=["site", "variable", "reason"])])


def _of_site(table: pd.DataFrame, site: str) -> pd.DataFrame:
    """The table with `site` first or, in the scores, after the columns that all scores share."""
    table.insert(4 if "metric" in table else 0, "site", site)
    return table


def _too_thin(left_out: list[tuple[str, str, str | None]]) -> UserError:
    found = "".join(f"\n  {name} at {site} {why}." for site, name, why in left_out[:8])
    return UserError(
        f"seasons: no variable can describe the year.{found}\n"
        "Add more years of data, or remove `seasons` from this dataset's analyses."
    )


def _divide(years: Floats, variables: Variables, settings: Settings) -> list[pd.DataFrame]:
    """One site's tables, in the order of `Results`."""
    days = pd.RangeIndex(1, DAYS + 1, name="day")
    climate = pd.DataFrame(np.nanmean(years, axis=0), days, list(variables))
    low, width = climate.min().to_numpy(), np.ptp(climate.to_numpy(), axis=0)
    scaled = (climate.to_numpy() - low) / width
    climatology = climate.stack().rename_axis(["day", "variable"]).reset_index(name="mean")
    climatology["unit"] = [variables[name].unit for name in climatology["variable"]]
    climatology["scaled"] = scaled.ravel()
    climatology["years"] = np.isfinite(years).sum(axis=0).ravel()
    if max(settings.k) > (distinct := len(np.unique(scaled.round(12), axis=0))):
        raise UserError(
            f"seasons.k: {max(settings.k)} clusters need as many different days, and the "
            f"climatology has {distinct}. Ask for fewer, or add a variable."
        )

    ks = sorted({*settings.k, *range(1, settings.most_seasons + 1)})
    recommended, scores = evaluate.score(years, settings)
    resampled = evaluate.resample(years, ks[-1], settings)
    best = model.best_divisions(scaled[None], max(resampled), settings.shortest_days)
    calendar, season = [], {}
    for k, (starts,) in ((k, best[k]) for k in ks if k in best):
        season[k], means = model.season_of_day(starts), model.season_means(climate.values, starts)
        fit = {"explained": evaluate.explained(scaled[None], scaled[None], [starts])}
        scores += score_rows(evaluate.CONTIGUOUS, TRAINING_ROWS, fit, k=k)
        earlier, later = evaluate.start_margins(starts, resampled[k], settings.coverage, len(years))
        columns = {
            "k": k,
            "recommended": k == recommended,
            "season": range(k),
            "start": map(date_of, starts + 1),
            "end": map(date_of, np.roll(starts, -1)),
            "earliest": map(date_of, starts + 1 - earlier),
            "latest": map(date_of, starts + 1 + later),
            "start_day": starts + 1,
            "days_earlier": earlier,
            "days_later": later,
            "days": np.bincount(season[k]),
            "description": describe(climate, means, variables),
            **{f"mean_{name}": means[:, i] for i, name in enumerate(variables)},
        }
        calendar.append(pd.DataFrame(columns))

    clusters = {k: cluster_days(scaled, k) for k in ks if k <= distinct}
    for k, found in clusters.items():
        scores += score_rows(K_MEANS, TRAINING_ROWS, cluster_scores(found, scaled), k=k)
    asked = sorted(set(settings.k))
    labels = pd.concat(
        pd.DataFrame({"k": k, "day": days, "label": clusters[k].labels, "season": season.get(k)})
        for k in asked
    ).astype({"season": "Int64"})
    centroids = pd.DataFrame(
        {"k": k, "label": label, "variable": name, "scaled": at, "mean": low[i] + at * width[i]}
        for k in asked
        for label, centroid in enumerate(clusters[k].centroids)
        for i, (name, at) in enumerate(zip(variables, centroid, strict=True))
    )
    return [climatology, labels, centroids, pd.concat(calendar), pd.DataFrame(scores)]
