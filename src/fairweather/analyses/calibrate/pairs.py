"""From a record to the checked pairs of reading and reference that models learn from."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from fairweather.analyses.calibrate.clock import MonitorClock, check_clocks
from fairweather.analyses.calibrate.readings import WEATHER, Instrument
from fairweather.analyses.calibrate.settings import Settings
from fairweather.errors import UserError, nearest
from fairweather.record import Record
from fairweather.record.neighbours import nearest_sites
from fairweather.record.sites import Site
from fairweather.resample import coarsen
from fairweather.settings import DAY, HOUR

_STEADY_DAYS = 30  # a sensor's zero is taken to hold this long, in judging whether it is fit
_NEIGHBOURS = 100  # a monitor is looked for among this many nearest sites


class CannotCalibrate(UserError):
    """One pollutant lacks the data for a calibration. The others may still have it."""


def make_pairs(
    record: Record,
    instrument: Instrument,
    settings: Settings,
    clock: MonitorClock,
    ingested: pd.DataFrame | None = None,
) -> tuple[pd.DataFrame, Instrument]:
    """The rows that have both values, and the instrument with their step and its unfit sensors.

    There are no rows if there is no monitor. Daily means hide a clock that is wrong by hours:
    given the `ingested` table from which they were made, clocks are checked on that too.
    """
    readings = instrument.read(record.with_references())
    monitors = find_monitors(readings, record.all_sites, settings)
    if not monitors:
        return readings.iloc[:0], instrument
    if step := record.step:
        # A monitor that reports by the hour or the day is compared with means as long.
        shortest = _spacing(readings, "reference").quantile(0.05)
        steps = [
            each.step or step for n, each in record.references.items() if n in monitors.values()
        ]
        step = max([step, *steps, *(length for length in (HOUR, DAY) if shortest >= 0.9 * length)])
        if step > record.step:
            readings = instrument.read(
                coarsen(record, step, settings.completeness).with_references()
            )
        check = partial(check_clocks, max_shift=settings.max_shift, clock=clock, gas=instrument.gas)
        if ingested is not None and step > HOUR:
            variables = {name: each for name, each in record.variables.items() if name in ingested}
            finer = instrument.read(replace(record, table=ingested, variables=variables))
            if all(_spacing(finer, name).median() <= HOUR for name in ("raw", "reference")):
                present = set(finer["site"].unique())
                check(finer, {s: m for s, m in monitors.items() if {s, m} <= present}, HOUR / 2)
        check(readings, monitors, step)
    instrument = instrument.model_copy(update={"step": step})
    pairs = instrument.with_history(with_reference(readings, monitors), step)
    pairs = pairs.dropna(subset=["signal", "reference"])
    _require_enough(pairs, instrument.pollutant, settings)
    pairs = _merge_shared_monitors(pairs)
    if len(pairs) > settings.max_pairs:
        pairs = pairs.sample(settings.max_pairs, random_state=settings.seed).sort_index()
    r2 = explained(pairs, settings.min_pairs)
    unfit = tuple(r2.index[r2 < settings.min_r2])
    pairs.loc[pairs["site"].isin(unfit), "flag"] = "unfit"
    judged = {"unfit": unfit, "none_fit": 0 < len(unfit) == len(r2)}
    return pairs.reset_index(drop=True), instrument.model_copy(update=judged)


def explained(pairs: pd.DataFrame, fewest: int) -> pd.Series:
    """Each site's R² with its monitor: as read or, if higher, allowing for weather and drift.

    The calibrated values would not tell: weather and the hour alone explain most of ozone.
    """
    found = {}
    for site, own in pairs.groupby("site"):
        if len(own) >= fewest:
            both = own[["signal", "reference"]].rank()  # so that spikes condemn no sensor
            others = own.filter(regex="^(humidity|temperature|channels:)").rank()
            table = pd.concat([both, others], axis=1)
            spell = [own["sensor"], own["day"].fillna(0) // _STEADY_DAYS]
            table = (table - table.groupby(spell).transform("mean")).fillna(0).to_numpy()
            found[site] = max(
                _r2(both.to_numpy() - both.mean().to_numpy(), table[:, :0]),
                _r2(table[:, :2], table[:, 2:4]),
                _r2(table[:, :2], table[:, 2:]),
            )
    return pd.Series(found, dtype=float)


def _r2(both: np.ndarray, others: np.ndarray) -> float:
    """The squared partial correlation of two centred columns, given the `others`."""
    x, y = (both - others @ np.linalg.lstsq(others, both)[0]).T
    return (x @ y) ** 2 / ((x @ x) * (y @ y) + 1e-9)


def find_monitors(
    readings: pd.DataFrame, sites: dict[str, Site], settings: Settings
) -> dict[str, str]:
    """The site whose reference each sensor is compared with. Sensors beside none are left out.

    In order: what the config says; the sensor's own rows; the nearest monitor within the radius;
    and where positions are unknown, the dataset's one monitor, if it has a site of its own.
    """
    counts = readings.groupby("site")[["signal", "reference"]].count()
    sensors = counts.index[counts["signal"] > 0]
    monitors = counts.index[counts["reference"] > 0]
    if sensors.empty:
        raise CannotCalibrate(
            "calibrate: no sensor reading is left after cleaning. See quality/flags.csv for why."
        )
    for sensor, monitor in settings.monitors.items():
        for site in filter(lambda site: site and site not in sites, (sensor, monitor)):
            raise UserError(
                f"calibrate.monitors.{sensor}: no site '{site}'. {nearest(str(site), sites)}"
            )
    near = nearest_sites(sites, _NEIGHBOURS)
    shared = monitors[0] if len(monitors) == 1 and monitors[0] not in sensors else None
    found: dict[str, str | None] = {}
    for sensor in sensors:
        if sensor in monitors:
            found[sensor] = sensor
        elif shared and not (sensor in near and shared in near):
            found[sensor] = shared
        else:
            others = near.get(sensor, {}).items()
            beside = (site for site, km in others if km <= settings.radius and site in monitors)
            found[sensor] = next(beside, None)
    found |= {sensor: site for sensor, site in settings.monitors.items() if sensor in sensors}
    paired = {sensor: site for sensor, site in found.items() if site and site in monitors}
    if len(monitors) and not paired and (not settings.monitors or any(settings.monitors.values())):
        raise CannotCalibrate(
            "calibrate.monitors: no sensor is known to stand beside a monitor "
            f"({', '.join(monitors[:5])}). "
            f"Say which do, as `monitors: {{{sensors[0]}: {monitors[0]}}}`, or give positions "
            f"under `sites:` that are within `calibrate.radius`, {settings.radius:g} km."
        )
    return paired


def with_reference(readings: pd.DataFrame, monitors: dict[str, str]) -> pd.DataFrame:
    """Give each row the reference of its monitor at that time, or none.

    A sensor with no hygrometer or thermometer of its own also takes the monitor's.
    """
    monitor = readings["site"].map(monitors).astype("str")
    if "time" not in readings:
        reference = readings["reference"].where(monitor == readings["site"])
        return readings.assign(reference=reference, monitor=monitor)
    wanted = pd.DataFrame({"site": monitor, "time": readings["time"]})
    there = wanted.merge(readings[["site", "time", "reference", *WEATHER]], how="left")
    there.index = readings.index
    has_own = readings.groupby("site")[WEATHER].transform("count") > 0
    weather = readings[WEATHER].where(has_own, there[WEATHER])
    return readings.assign(reference=there["reference"], monitor=monitor, **weather)


def _merge_shared_monitors(pairs: pd.DataFrame) -> pd.DataFrame:
    """Give one `monitor` name to sensors whose rows each carry a copy of the same reference."""
    if "time" not in pairs:
        return pairs
    codes, names = pd.factorize(pairs["monitor"], sort=True)
    rows = pairs[["time", "reference"]].assign(code=codes).drop_duplicates()
    first = rows.groupby(["time", "reference"])["code"].transform("min")
    shares = rows.assign(first=first).groupby("code")["first"].value_counts(normalize=True)
    # Separate monitors agree exactly now and then; copies agree on every step that they share.
    links = shares[shares > 0.3].index.to_frame().to_numpy().T
    graph = sparse.coo_array(([1] * links.shape[1], links), shape=(len(names), len(names)))
    groups = sparse.csgraph.connected_components(graph, directed=False)[1]
    return pairs.assign(
        monitor=pd.Series(names).groupby(groups).transform("first").to_numpy()[codes]
    )


def _spacing(readings: pd.DataFrame, column: str) -> pd.Series:
    """The times between each site's successive values of a column."""
    gaps = readings.loc[readings[column].notna()].groupby("site")["time"].diff().abs()
    return gaps[gaps > timedelta(0)]


def _require_enough(pairs: pd.DataFrame, pollutant: str, settings: Settings) -> None:
    steps = pairs["time"].nunique() if "time" in pairs else len(pairs)
    if steps < settings.min_pairs:
        raise CannotCalibrate(
            f"calibrate.min_pairs: {steps} steps have both `{pollutant}_sensor` and a reference, "
            f"and at least {settings.min_pairs} are needed. Check that the files cover the same "
            "dates, shorten `step`, or leave the sensors beside the monitor for longer."
        )
    for column, role in (("signal", "sensor"), ("reference", "reference")):
        if pairs[column].nunique() == 1:
            raise CannotCalibrate(
                f"calibrate: `{pollutant}_{role}` never changes where there are pairs, so nothing "
                "can be learned. Check which column it is mapped to."
            )
