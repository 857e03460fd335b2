"""Cloud classes: accuracy on real records, an ablation, and the speed of the sweeps.

Run `python -m benchmarks.clouds [thresholds] [accuracy] [ablation] [sweeps]`.
"""

import re
import sys
import time
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.records import example, print_table
from fairweather.analyses.clouds.evaluate import evaluate, metrics
from fairweather.analyses.clouds.examples import Examples, gather
from fairweather.analyses.clouds.model.features import feature_names
from fairweather.analyses.clouds.model.filler import make_filler
from fairweather.analyses.clouds.model.stacking import find_edges
from fairweather.analyses.clouds.published.study import (
    final_predictors,
    grow_forest,
    log_spaced,
    poll_neighbours,
)
from fairweather.analyses.clouds.results import HELD_OUT
from fairweather.analyses.clouds.settings import Settings
from fairweather.analyses.clouds.sky import Signal, answers, cloud_class
from fairweather.analyses.clouds.stations import observe
from fairweather.analyses.clouds.thresholds import cloud_level, find_thresholds
from fairweather.analyses.clouds.weather import SUNLIGHT
from fairweather.config import defaults
from fairweather.modelling.splitters import cross_fit
from fairweather.physics.sun import sun_elevation
from fairweather.record import Record
from fairweather.record.sites import Site
from fairweather.settings import DAY

#: Approximate positions by station number, which examples/miami.yaml has no need of.
AIRPORTS = {
    "722016": (24.73, -81.05),
    "722020": (25.79, -80.32),
    "722024": (25.91, -80.28),
    "722029": (25.65, -80.43),
    "722030": (26.68, -80.10),
}


def _placed(record: Record) -> Record:
    positions = {name: AIRPORTS[name[:6]] for name in record.sites}
    sites = {
        name: Site(latitude=north, longitude=east) for name, (north, east) in positions.items()
    }
    return replace(record, sites=sites)


def dark_nights(record: Record) -> Record:
    """The record as most stations report it: shortwave never negative, and zero after sunset."""
    (site,) = record.sites.values()
    middles = pd.DatetimeIndex(record.table["time"]) + record.step / 2
    sun_is_up = sun_elevation(middles, site.latitude, site.longitude) > 0
    zeroed = {name: record.table[name].clip(lower=0) * sun_is_up for name in SUNLIGHT}
    return replace(record, table=record.table.assign(**zeroed))


def _cases() -> dict[str, tuple[Record, Any]]:
    lyngby = example("lyngby")
    return {
        "Lyngby": (lyngby, [-15, -6]),
        "Lyngby, dark": (dark_nights(lyngby), [-15, -6]),
        "tucson_sky": (example("tucson_sky"), [-18.5, -13]),
        "miami": (_placed(example("miami")), None),
    }


def accuracy() -> None:
    """Every model's accuracy, with fixed thresholds."""
    columns = {}
    for name, (record, fixed) in _cases().items():
        result = evaluate(record, defaults("clouds", thresholds=fixed))
        columns[name] = summary(result["scores"], result["held_out"])
    print_table(pd.DataFrame(columns).reset_index(names="Accuracy"), digits=3)


#: Each part of the model: the settings that leave it out, and a pattern for its features.
PARTS: dict[str, tuple[dict[str, Any], str]] = {
    "Nothing": ({}, "^$"),
    "The logistic regression": ({"logistic_c": 0}, "^$"),
    "The trees": ({"extra_trees": 0}, "^$"),
    "Roughness and mean change": ({}, "roughness|mean change"),
    "The brightness of dusk and dawn": ({}, "twilight|sunshine"),
}


def ablation() -> None:
    """The held-out log loss of the model in use on Lyngby, without each of its parts in turn."""
    settings = defaults("clouds", thresholds=[-15, -6])
    lyngby, losses = example("lyngby"), {}
    for name, record in {"Lyngby": lyngby, "Lyngby, dark": dark_nights(lyngby)}.items():
        examples = gather(observe(record, settings), settings)
        losses[name] = {
            part: _held_out_loss(examples, pattern, settings.model_copy(update=changes))
            for part, (changes, pattern) in PARTS.items()
        }
    print_table(pd.DataFrame(losses).reset_index(names="Left out"), digits=3)


def _held_out_loss(examples: Examples, left_out: str, settings: Settings) -> float:
    names = feature_names(examples.rows, examples.sensor_sets[0])
    columns = [name for name in names if not re.search(left_out, name)]

    def fill(_: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
        known = examples.without(test)
        edges = find_edges(known.sky, test["hour"])
        return answers(test, "", make_filler(known, columns, settings).predict_proba(test, edges))

    return metrics(cross_fit(fill, examples.rows, examples.splitter))["log_loss"]


def summary(scores: pd.DataFrame, held_out: pd.DataFrame) -> pd.Series:
    """Each model's accuracy, and the other scores of the one in use."""
    values = scores.set_index(["metric", "validation", "model"])["value"].sort_index()
    column = values["accuracy"].set_axis(values["accuracy"].index.map(": ".join))
    for metric in ("balanced_accuracy", "log_loss", "calibration_error"):
        column[metric] = values[metric, HELD_OUT, "selected"]
    column["standard_error"] = _standard_error(held_out)
    column["block_days"] = scores["block_days"].iloc[0]
    return column


def _standard_error(held_out: pd.DataFrame) -> float:
    """Of the accuracy, counting each block as one independent sample."""
    right = held_out.filter(like="p_").to_numpy().argmax(axis=1) == held_out["observed"]
    by_block = (right - right.mean()).groupby(held_out["block"]).sum()
    return float(np.sqrt(np.square(by_block).sum()) / len(right))


def _night_sky(record: Record) -> Signal:
    (station,) = observe(record, defaults("clouds"))
    return Signal(station.thresholds["instrument"].iloc[0], station.signal[station.night].dropna())


def _learn(signal: Signal, piece: str) -> pd.DataFrame:
    """Each step's `signal`, `class` and `confirmed`, by thresholds learned from each piece alone.

    A step that reads too cold has the class -1.
    """
    settings, parts = defaults("clouds"), []
    for _, own in signal.values.groupby(pd.Grouper(freq=piece)):
        if len(own):
            table = find_thresholds(signal._replace(values=own), settings)
            level = cloud_level(own, table)
            steps = {"signal": own, "class": np.where(level.isna(), -1, cloud_class(level))}
            parts.append(pd.DataFrame(steps).assign(confirmed=table["confirmed"].all()))
    return pd.concat(parts)


def against_the_airport(tucson: Record, piece: str) -> dict[str, float]:
    """The learned classes beside the airport's reported cloud, which they never saw."""
    steps = _learn(_night_sky(tucson), piece).join(tucson.table.set_index("time")["cloud_cover"])
    clear = (steps["class"] == 0).groupby(steps["cloud_cover"]).mean()
    return {
        "The airport's clear hours are clear": clear[0],
        "Its overcast hours are not": 1 - clear[8],
    }


def against_fixed(lyngby: Record, piece: str) -> dict[str, float]:
    """The learned classes beside those of the example's fixed thresholds, in a cloudy climate."""
    steps = _learn(_night_sky(lyngby), piece)
    fixed = np.digitize(steps["signal"], [-15, -6])
    return {
        "Lyngby's classes are as by -15 and -6 K": (steps["class"] == fixed).mean(),
        "Its very cloudy steps are not clear": (steps["class"][fixed == 2] > 0).mean(),
    }


def with_faults(record: Record, piece: str) -> dict[str, float]:
    """The record as it is, with no clear step left in it, and with days that read far too cold."""
    sky = _night_sky(record)
    whole, sound = _learn(sky, "3650D"), _learn(sky, piece)
    cloudy = _learn(sky._replace(values=sky.values[whole["class"] > 0]), piece)
    found = {
        "Confirmed": sound["confirmed"].mean(),
        "Called too cold": (sound["class"] < 0).mean(),
        "No clear step: confirmed": cloudy["confirmed"].mean(),
        "No clear step: called clear": (cloudy["class"] == 0).mean(),
    }
    if pd.Timedelta(piece) >= 30 * DAY:
        day = (sky.values.index - sky.values.index[0].normalize()).days % 90
        fault = (day >= 42) & (day < 47)
        classes = _learn(sky._replace(values=sky.values - 25 * fault), piece)["class"]
        around = ~fault & (day >= 30) & (day < 60)
        found["Five days 25 K too cold: set aside"] = (classes[fault] < 0).mean()
        found["The month around them keeps its classes"] = (classes == sound["class"])[
            around
        ].mean()
    return found


def thresholds() -> None:
    """Learned thresholds from the whole record, and from short pieces of it."""
    tucson, lyngby = example("tucson_sky"), example("lyngby")
    pieces = {
        "The whole record": "3650D",
        "Each month": "30D",
        "Each week": "7D",
        "Each 2 days": "2D",
    }
    columns = {
        name: against_the_airport(tucson, piece)
        | against_fixed(lyngby, piece)
        | pd.DataFrame([with_faults(each, piece) for each in (tucson, lyngby)]).mean().to_dict()
        for name, piece in pieces.items()
    }
    print_table(pd.DataFrame(columns).reset_index(names="Learned from"))


def sweeps() -> None:
    """The study's full sweeps by its own loops and by ours, on the same three folds."""
    settings = defaults("clouds", scored_rows=2000)
    examples = gather(observe(example("lyngby"), settings), settings)
    points, classes = final_predictors(examples.rows), cloud_class(examples.rows["level"])
    folds = list(StratifiedKFold(3, shuffle=True, random_state=0).split(points, classes))
    cases: dict[str, Any] = {
        "3 to 1,000 trees": (RandomForestClassifier, grow_forest, log_spaced(10**0.5, 1000)),
        "1 to 200 neighbours": (KNeighborsClassifier, poll_neighbours, log_spaced(1, 200)),
    }
    rows = []
    for name, (model, sweep, sizes) in cases.items():
        start = time.process_time()
        theirs = np.array([cross_val_score(model(n), points, classes, cv=folds) for n in sizes])
        middle = time.process_time()
        ours = [
            [
                np.mean(chances.argmax(axis=1) == classes[asked])
                for _, chances in sweep(points[known], classes[known], points[asked], sizes, 0)
            ]
            for known, asked in folds
        ]
        rows.append(
            {
                "Sweep": name,
                "Times faster": (middle - start) / (time.process_time() - middle),
                "Mean difference": np.abs(np.mean(ours, axis=0) - theirs.mean(axis=1)).mean(),
                "Spread over folds": theirs.std(axis=1, ddof=1).mean(),
            }
        )
    print_table(pd.DataFrame(rows), digits=3)


if __name__ == "__main__":
    parts = {"thresholds": thresholds, "accuracy": accuracy, "ablation": ablation, "sweeps": sweeps}
    for part in sys.argv[1:] or parts:
        parts[part]()
