"""EPA's performance targets for air sensors, and agreement on AQI categories."""

from datetime import timedelta
from itertools import product

import numpy as np
import pandas as pd

from fairweather.analyses.calibrate.means import means
from fairweather.analyses.calibrate.published.aqi import aqi_category, category, daily_index
from fairweather.modelling.scores import rmse
from fairweather.record import Record
from fairweather.settings import DAY, HOUR, format_duration

_PRECISION = {"sd": (0, 5), "cv": (0, 30)}
#: The lowest and highest value that passes, as in EPA's sensortoolkit, which has these two.
LIMITS = {
    "pm25": {"slope": (0.65, 1.35), "intercept": (-5, 5), "r2": (0.7, 1), "rmse": (0, 7)}
    | {"nrmse": (0, 30), **_PRECISION},
    "o3": {"slope": (0.8, 1.2), "intercept": (-5, 5), "r2": (0.8, 1), "rmse": (0, 5), **_PRECISION},
}
#: The metrics that share a target. It is met if either passes.
TARGETS = {"rmse": "error", "nrmse": "error", "sd": "precision", "cv": "precision"}
STAGES = {"before": "raw", "after": "selected"}


def performance_targets(
    heldout: pd.DataFrame,
    pollutant: str,
    record: Record,
    step: timedelta | None,
    completeness: float,
) -> pd.DataFrame:
    """Each sensor against each target, before and after, on the pairs and on longer means.

    `sd` and `cv` measure the precision among sensors beside one monitor, and bear its name.
    """
    tables = {format_duration(step) if step else "row": heldout}
    monitors = heldout.groupby("site")["monitor"].first()
    for length in (length for length in (HOUR, DAY) if step and step < length):
        assert step
        values = heldout[["site", "time", "reference", *STAGES.values()]]
        longer = means(values, record.timezone, step, length, completeness)
        tables[format_duration(length)] = longer.join(monitors, on="site")
    rows = []
    for (averaging, table), (stage, column) in product(tables.items(), STAGES.items()):
        for key, measure in [("site", _accuracy), ("monitor", _precision)][: 2 if step else 1]:
            for site, own in table.groupby(key):
                rows += [(site, averaging, stage, *item) for item in measure(own, column).items()]
    found = pd.DataFrame(rows, columns=["site", "averaging", "stage", "metric", "value"])
    limits = pd.DataFrame(LIMITS.get(pollutant, {}), ["low", "high"], dtype=float).T
    found = found.join(limits, on="metric").assign(target=found["metric"].replace(TARGETS))
    passed = found["value"].round(9).between(found["low"], found["high"]).astype("boolean")
    found["passed"] = passed.where(found["low"].notna())
    met = found.groupby(["site", "averaging", "stage", "target"])["passed"].transform("max")
    return found.assign(met=met)


def aqi_agreement(
    heldout: pd.DataFrame,
    pollutant: str,
    record: Record,
    step: timedelta | None,
    completeness: float,
) -> pd.DataFrame:
    """How many days the monitor and a sensor put in each two categories, before and after.

    With no clock, or steps of over a day, each row counts as a day.
    """

    def categories(column: str) -> pd.Categorical:
        if not step or step > DAY:
            return aqi_category(heldout[column], pollutant)
        return category(daily_index(heldout, column, pollutant, record, step, completeness)["aqi"])

    monitor = categories("reference")
    days = pd.concat(
        pd.DataFrame({"stage": stage, "monitor": monitor, "sensor": categories(column)})
        for stage, column in STAGES.items()
    )
    return days.groupby(["stage", "monitor", "sensor"]).size().reset_index(name="pairs")


def _accuracy(own: pd.DataFrame, column: str) -> dict[str, float]:
    """The sensor is regressed on the reference, as EPA's protocol has it."""
    reference, sensor = own["reference"], own[column]
    if len(reference) < 3 or not (np.ptp(reference) and np.ptp(sensor)) or reference.mean() <= 0:
        return {}
    slope = sensor.cov(reference) / reference.var()
    error = rmse(reference, sensor)
    return {
        "slope": slope,
        "intercept": sensor.mean() - slope * reference.mean(),
        "r2": sensor.corr(reference) ** 2,
        "rmse": error,
        "nrmse": 100 * error / reference.mean(),
    }


def _precision(beside: pd.DataFrame, column: str) -> dict[str, float]:
    """The spread about the sensors' mean, over the steps at which several of them report."""
    together = beside[beside.duplicated("time", keep=False)]
    values = together[column]
    if together.empty or values.mean() <= 0:
        return {}
    departures = values - values.groupby(together["time"]).transform("mean")
    spread = np.sqrt(np.square(departures).sum() / (len(values) - 1))
    return {"sd": spread, "cv": 100 * spread / values.mean()}
