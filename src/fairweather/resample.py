"""Put readings on a regular grid: means, totals, extremes and directions of each step.

Times and durations are int64 microseconds, as in `timeline`.
"""

from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairweather.errors import UserError
from fairweather.record import Record
from fairweather.record.variables import Variable, partner
from fairweather.settings import format_duration, parse_duration
from fairweather.timeline import DAY, MICROSECOND, Grid, microseconds, preceding, stretches

#: The flags that resampling knows. Any later code is a reason for rejecting a reading.
STEP_FLAGS = ("ok", "missing", "incomplete", "too_coarse", "no_direction", "suspect")
OK, MISSING, INCOMPLETE, TOO_COARSE, NO_DIRECTION, SUSPECT = range(len(STEP_FLAGS))

#: A gap of more than this many intervals has lost a reading; a shorter one is clock jitter.
JITTER = 1.5
#: This many equal gaps in a row show the logger's setting.
STEADY_GAPS = 12


def cadence(time: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """The interval at which each reading was taken, following changes of the logger's setting.

    A steady run of gaps sets the interval, though a run slower than the `usual` interval must
    last two days or 144 readings, or it is taken for lost rows. Between runs the shorter holds.
    """
    if len(time) <= STEADY_GAPS:
        return usual
    gaps = np.diff(time)
    changed = np.abs(np.diff(gaps, prepend=gaps[0])) > 0.1 * gaps
    starts, counts = stretches(np.cumsum(changed))
    spans = time[starts + counts] - time[starts]
    means = spans / counts
    lasting = (spans >= 2 * DAY) | (counts >= STEADY_GAPS**2)
    steady = (counts >= STEADY_GAPS) & ((means < JITTER * usual[starts]) | lasting)
    if not steady.any():
        return usual
    known = pd.Series(np.where(steady, means, np.nan))
    intervals = np.repeat(np.fmin(known.ffill(), known.bfill()).to_numpy(), counts)
    intervals = np.append(intervals, intervals[-1]).astype(np.int64)
    return np.where(np.abs(intervals - usual) > 0.1 * usual, intervals, usual)


def own_interval(time: np.ndarray, interval: np.ndarray, variable: Variable) -> np.ndarray:
    """Allow for a variable that is reported less often than the rows that carry it.

    A total gets no such allowance: a row without it is an amount lost.
    """
    skips = np.count_nonzero(np.diff(time) > JITTER * interval[:-1])
    if variable.average == "sum" or skips < STEADY_GAPS:
        return interval
    return np.maximum(interval, cadence(time, interval))


class Resampled(NamedTuple):
    """Each step's value and flag, and what is known of the steps that had too few readings."""

    values: np.ndarray
    flags: np.ndarray
    short: np.ndarray
    """The steps that had some good readings, but too few."""
    partial: np.ndarray
    """The total, mean or extreme of those readings."""
    covered: np.ndarray
    """The share of the step for which they stand."""


def resample(
    time: np.ndarray,
    interval: np.ndarray,
    value: np.ndarray,
    flag: np.ndarray,
    *,
    edges: np.ndarray,
    variable: Variable,
    completeness: float,
    calm: np.ndarray | None = None,
) -> Resampled:
    """The value and the flag of each step, from one site's readings in order of time.

    A step that lacks readings takes the flag of a rejected one, if it had any, and one with
    a suspect reading is suspect. `calm` marks directions read in still air, which count only in a
    step that has no others.
    """
    values = np.full(len(edges) - 1, np.nan)
    flags = np.full(len(edges) - 1, MISSING, dtype=flag.dtype)
    step = preceding(edges[:-1], time)
    doubted = step[flag == SUSPECT]
    good = (flag == OK) | (flag == SUSPECT)
    flags[step] = INCOMPLETE
    flags[step[~good]] = flag[~good]
    if not good.any():
        return Resampled(values, flags, step[:0], values[:0], values[:0])
    if not good.all():
        time, interval, value, step = time[good], interval[good], value[good], step[good]

    starts, counts = stretches(step)
    filled = step[starts]
    length = edges[filled + 1] - edges[filled]
    single = len(starts) == len(value)
    longest = interval if single else np.maximum.reduceat(interval, starts)
    total = variable.average == "sum"
    needed = length - longest / 2 if total else length * (0 if variable.text else completeness)
    covered, enough = longest, longest >= needed
    if not enough.all():
        covered, unbroken = _coverage(time, interval, starts, counts)
        enough = (covered >= needed) | unbroken

    result = value[starts]
    if not single and not variable.text:
        weight = _weights(time - edges[step], interval, starts)
        if calm is not None:
            windy = np.repeat(np.logical_or.reduceat(~calm[good], starts), counts)
            weight = np.where(calm[good] & windy, 0, weight)
        result = _average(value, weight, starts, counts, variable)
    outcome = np.where(np.isnan(result), NO_DIRECTION, OK)
    if total:
        outcome[longest > 1.1 * length] = TOO_COARSE
    flags[filled[enough]] = outcome[enough]
    values[filled] = np.where(flags[filled] == OK, result, np.nan)
    flags[doubted[flags[doubted] == OK]] = SUSPECT
    short = ~enough
    return Resampled(values, flags, filled[short], result[short], covered[short] / length[short])


def _coverage(
    time: np.ndarray, interval: np.ndarray, starts: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The time that each step's readings cover, and whether they run unbroken through it."""
    gap = np.diff(time, append=np.iinfo(np.int64).max // 2)
    joined = gap <= JITTER * interval
    cover = np.where(joined, gap, interval)
    ends = starts + counts - 1
    cover[ends] = interval[ends]
    unbroken = np.logical_and.reduceat(joined, starts) & joined[starts - 1]
    return np.add.reduceat(cover, starts), unbroken


def _weights(elapsed: np.ndarray, interval: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Readings that crowd into one interval, as special reports do, share its weight."""
    slot = elapsed // interval
    new = np.r_[True, (slot[1:] != slot[:-1]) | (interval[1:] != interval[:-1])]
    new[starts] = True
    _, crowd = stretches(np.cumsum(new))
    return interval / np.repeat(crowd, crowd)


def _average(
    value: np.ndarray,
    weight: np.ndarray,
    starts: np.ndarray,
    counts: np.ndarray,
    variable: Variable,
) -> np.ndarray:
    reducers: dict[str, np.ufunc] = {"sum": np.add, "max": np.maximum, "min": np.minimum}
    if variable.average in reducers:
        return reducers[variable.average].reduceat(value, starts)

    # Averaging departures from the first reading returns a constant exactly.
    first = value[starts]
    departure = value - np.repeat(first, counts)
    if variable.average == "circular":
        departure = np.exp(1j * np.radians(departure))
    mean = np.add.reduceat(departure * weight, starts) / np.add.reduceat(weight, starts)
    if variable.average != "circular":
        return first + mean
    direction = np.round(first + np.angle(mean, deg=True), 9) % 360
    return np.where(counts == 1, first, np.where(np.abs(mean) < 1e-9, np.nan, direction))


def by_day(record: Record, completeness: float, analysis: str) -> Record:
    """The record in local days, for the analysis of that name."""
    if record.step is None or record.step // MICROSECOND > DAY:
        found = f"a step of {format_duration(record.step)}" if record.step else "no clock"
        raise UserError(
            f"{analysis} needs daily or finer data, and this dataset has {found}. "
            f"Set `step: 1D`, or remove `{analysis}` from its analyses."
        )
    return coarsen(record, "1D", completeness)


def coarsen(record: Record, step: timedelta | str, completeness: float) -> Record:
    """The record on a longer step, by the rules that made it from raw readings.

    A step is `suspect` if it takes in any value whose flag is not `ok`, such as a fill.

    Parameters
    ----------
    step : timedelta, or text such as "1h" or "1D"
        Steps of a day or more follow the local calendar.
    completeness : float, 0 to 1
        The share of its step that a mean, direction or extreme needs. A total needs all of it.
    """
    step = parse_duration(step)
    if record.step is None or step < record.step:
        found = format_duration(record.step) if record.step else "not set"
        raise UserError(
            f"This needs a record with a step of {format_duration(step)} or less, and the "
            f"dataset's `step` is {found}. Shorten it, if the readings allow."
        )
    table = record.table
    if step == record.step:
        return record

    # Local dates are already on the wall clock, which UTC leaves as it is.
    timezone = "UTC" if table["time"].dt.tz is None else record.timezone or "UTC"
    time = microseconds(table["time"])
    grid = Grid.fitting(step, timezone, time)
    interval = record.step // MICROSECOND
    parts = [
        _coarsen_site(rows, grid, interval, record.variables, completeness)
        for _, rows in table.groupby("site", sort=False, observed=True)
    ]
    coarse = pd.concat(parts, ignore_index=True)
    flags = [name for name in coarse if name.endswith("_flag")]
    kinds = {name: table[name].dtype.name for name in flags if name in table}
    references = {
        name: coarsen(each, max(step, each.step or step), completeness)
        for name, each in record.references.items()
    }
    return replace(record, table=coarse.astype(kinds), step=step, references=references)


def _coarsen_site(
    rows: pd.DataFrame,
    grid: Grid,
    interval: int,
    variables: dict[str, Variable],
    completeness: float,
) -> pd.DataFrame:
    time = microseconds(rows["time"])
    first, last = grid.number(time[[0, -1]])
    edges = grid.edges(first, last)
    columns = {"site": rows["site"].iloc[0], "time": grid.labels(np.arange(first, last + 1))}
    for name, variable in variables.items():
        if name not in rows:
            continue
        present = rows[name].notna().to_numpy()
        value, words = rows[name][present], None
        if variable.text:
            value, words = pd.factorize(value)
        doubted = np.broadcast_to(rows.get(f"{name}_flag", "ok") != "ok", len(rows))
        calm = None
        if variable.circular and (speed := partner(variables, name, "wind_speed")):
            calm = rows[speed].to_numpy()[present] == 0
        values, flags, *_ = resample(
            time[present],
            own_interval(time[present], np.full(len(value), interval), variable),
            np.asarray(value, dtype=float),
            np.where(doubted[present], SUSPECT, OK).astype(np.int8),
            edges=edges,
            variable=variable,
            completeness=completeness,
            calm=calm,
        )
        columns[name] = values if words is None else spell(values, words)
        columns[f"{name}_flag"] = pd.Categorical.from_codes(flags, STEP_FLAGS)
    return pd.DataFrame(columns)


def spell(codes: np.ndarray, words: pd.Index) -> pd.api.extensions.ExtensionArray:
    """Turn the codes that stood for a text variable back into its text."""
    return pd.Categorical.from_codes(np.nan_to_num(codes, nan=-1).astype(int), words).astype("str")
