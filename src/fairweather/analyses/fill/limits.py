"""Keep fills physical."""

import numpy as np
import pandas as pd

from fairweather.physics import humidity
from fairweather.record import Record
from fairweather.record.variables import orderings
from fairweather.settings import DAY

#: Any one of these quantities from the other two.
RELATIONS = {
    "relative_humidity": (humidity.relative_humidity, "air_temperature", "dew_point"),
    "dew_point": (humidity.dew_point, "air_temperature", "relative_humidity"),
    "air_temperature": (humidity.air_temperature, "dew_point", "relative_humidity"),
}
#: Points of humidity. Observations that usually miss the relation by more, as daily means and
#: separate instruments do, are not of the same air, and their fills are left as they are.
SAME_AIR = 2
#: The share of zeros that makes an amount intermittent, whatever it measures.
OFTEN_ZERO = 1 / 3


def intermittent(record: Record, name: str) -> bool:
    """Whether a variable is an amount that is often nothing, as rain and snow are.

    Night is no such nothing, and nor is a wind too light to turn the cups.
    """
    variable, values = record.variables[name], record.table[name]
    daily_or_finer = record.step is not None and record.step <= DAY
    if daily_or_finer and variable.quantity in ("precipitation", "snowfall", "snow_depth"):
        return True
    if variable.sunlit or variable.circular or variable.quantity in ("wind_speed", "wind_gust"):
        return False
    floored = variable.bounds[0] == 0 or values.min() == 0
    return bool(floored and (values <= 0).sum() > OFTEN_ZERO * values.count())


def night_readings(series: np.ndarray, day: int) -> np.ndarray:
    """What a light sensor reads at each step that is dark on the days around it; else missing.

    Darkness is read from the record, so the site needs no position. `day` is in steps.
    """
    days = pd.DataFrame(np.append(series, [np.nan] * (-len(series) % day)).reshape(-1, day))
    fortnight = days.rolling(15, center=True, min_periods=3)
    brightest = np.fmax(fortnight.max().ffill(), fortnight.max().bfill())
    dark = brightest <= 0.005 * np.nanmax(series)
    return fortnight.median().ffill().bfill().where(dark).to_numpy().ravel()[: len(series)]


def floor_light(filled: pd.DataFrame, record: Record) -> None:
    """A thermopile reads below zero at night. The fills of a sensor that never does stay above."""
    for name, variable in record.variables.items():
        if variable.sunlit and name in filled:
            least = record.table.groupby("site")[name].transform("min").to_numpy()
            for column in (name, f"{name}_lower", f"{name}_upper"):
                filled[column] = filled[column].mask((least >= 0) & (filled[column] < 0), 0)


def put_in_order(filled: pd.DataFrame, record: Record) -> None:
    """Move fills, never observations, until no dew point is above the temperature, and so on."""
    clean = record.table
    pairs = [(a, b) for a, b, _ in orderings(record.variables) if a in filled or b in filled]
    values = {n: (filled if n in filled else clean)[n].to_numpy() for pair in pairs for n in pair}
    # A fill under its floor is raised, and then a fill over its ceiling is lowered.
    moves = [(b, a, np.less) for a, b in pairs] * 2 + [(a, b, np.greater) for a, b in pairs] * 2
    for name, limit, beyond in (move for move in moves if move[0] in filled):
        wrong = beyond(values[name], values[limit]) & clean[name].isna().to_numpy()
        values[name] = np.where(wrong, values[limit], values[name])
        _move(filled, name, wrong, values[name][wrong])


def reconcile_humidity(filled: pd.DataFrame, record: Record) -> None:
    """Move fills until temperature, dew point and humidity obey the Magnus formula.

    Each moves in proportion to its variance, which is the least change in units of their errors.
    """
    for name, variable in record.variables.items():
        if variable.quantity != "relative_humidity":
            continue
        others = [record.partner(name, each) or "" for each in RELATIONS[variable.quantity][1:]]
        if not all(others):
            continue
        names = {"air_temperature": others[0], "dew_point": others[1], variable.quantity: name}
        clean = record.table[list(names.values())].reset_index(drop=True)
        misfit = humidity.relative_humidity(*(clean[each] for each in others)) - clean[name]
        if misfit.count() and misfit.abs().median() > SAME_AIR:
            continue
        best = clean.assign(**{each: filled[each] for each in clean if each in filled})
        rows = np.flatnonzero(best.notna().all(axis=1) & clean.isna().any(axis=1))
        values, free = best.to_numpy()[rows].T, clean.isna().to_numpy()[rows].T
        ends = (
            [filled.get(each + end, best[each]) for each in best] for end in ("_lower", "_upper")
        )
        widths = np.array([(high - low).to_numpy()[rows] for low, high in zip(*ends, strict=True)])
        variances, excess = free * (widths**2 + 1e-9), _excess(values)
        slopes = np.array(
            [_excess(values + nudge) - excess for nudge in np.eye(3)[..., None] / 100]
        )
        values -= excess / 100 * slopes * variances / (slopes**2 * variances).sum(axis=0)
        for each, moved, own in zip(best, values, free, strict=True):
            if own.any():
                _move(filled, each, rows[own], moved[own].clip(*record.variables[each].bounds))
        put_in_order(filled, record)
        # That step was linear, and limits may have cut it short: one fill takes up what is left.
        for quantity, (relation, *given) in RELATIONS.items():
            each = names[quantity]
            if len(own := rows[clean[each].isna().to_numpy()[rows]]):
                known = [(filled if names[q] in filled else clean)[names[q]] for q in given]
                exact = relation(*(column.to_numpy()[own] for column in known))
                _move(filled, each, own, exact.clip(*record.variables[each].bounds))
                rows = np.setdiff1d(rows, own)


def _excess(triple: np.ndarray) -> np.ndarray:
    """The humidity that a temperature and a dew point imply, less the humidity that is given."""
    return humidity.relative_humidity(triple[0], triple[1]) - triple[2]


def _move(filled: pd.DataFrame, name: str, rows: np.ndarray, to: np.ndarray) -> None:
    """Give some rows new values, and stretch their intervals to hold them."""
    values = filled[name].to_numpy(copy=True)
    values[rows] = to
    filled[name] = values
    filled[f"{name}_lower"] = np.minimum(filled[f"{name}_lower"], values)
    filled[f"{name}_upper"] = np.maximum(filled[f"{name}_upper"], values)
