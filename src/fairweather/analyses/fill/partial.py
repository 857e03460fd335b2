"""Bound the fill of an incomplete step by the readings that it does have."""

from statistics import NormalDist

import numpy as np
import pandas as pd

from fairweather.analyses.fill.train import difference
from fairweather.record import Record

#: With this share of its readings, a step is filled from them even where no model can help.
ENOUGH = 0.5
#: Of the readings' error with the model's: a change of weather in the lost part escapes both.
CORRELATION = 0.25


def from_partial(record: Record, name: str, fills: pd.DataFrame, coverage: float) -> pd.DataFrame:
    """New `value`, `lower`, `upper`, `error` and `source` for the rows with a `V_partial`.

    `fills` holds the same columns from the models, by row of the clean table.
    """
    variable, values = record.variables[name], record.table[name].to_numpy(float)
    rows = np.flatnonzero(record.table[f"{name}_partial"].notna() & np.isnan(values))
    part, share = (record.table[f"{name}_{end}"].to_numpy()[rows] for end in ("partial", "covered"))
    own, z = fills.reindex(rows), NormalDist().inv_cdf((1 + coverage) / 2)
    model, lower, upper = (own[key].to_numpy(float) for key in ("value", "lower", "upper"))
    std, rest = np.maximum(upper - model, model - lower) / z + 1e-9, np.maximum(1 - share, 1e-6)
    known = np.where(np.isnan(values), record.table[f"{name}_partial"], values)
    changes = np.abs(difference(known[1:], known[:-1], variable))
    change = 1.25 * np.mean(changes[np.isfinite(changes)]) if np.isfinite(changes).any() else 0

    if variable.average == "sum":
        # The rest had what the model's total leaves, unless it is so short that the model's error
        # would swamp it: at a third of the step, that and the readings' own rate weigh the same.
        weight = np.isfinite(model) * rest**2 / (rest**2 + 1 / 9)
        left = np.nan_to_num(model - part).clip(0 if variable.bounds[0] >= 0 else None)
        added = weight * left + (1 - weight) * rest * part
        value = part + added * (np.abs(added) >= np.min(known[known > 0], initial=np.inf) / 2)
        heavy = np.fmax(np.abs(part) / share, np.fmax(upper, np.nanquantile(known, coverage)))
        upper = value + np.sqrt(rest) * heavy
        lower = part if variable.bounds[0] >= 0 else 2 * value - upper
    else:
        tested = record.table.iloc[rows].reindex(
            columns=[f"{name}_partial_bias", f"{name}_partial_error"]
        )
        bias, error = tested.to_numpy(float).T
        # With no whole steps to test on, the readings are out by the missing share of the contrast
        # within a step: the change between steps, or twice that in a day; for light, day and night.
        contrast = (1 + record.daily) * change
        if variable.sunlit and record.daily:
            contrast = max(contrast, 2 * np.nanmean(known))
        # An extreme that the model puts beyond the readings may have fallen in the rest.
        bound = {"max": np.maximum, "min": np.minimum}.get(variable.average)
        untested = np.hypot(
            rest * contrast, np.nan_to_num(bound(model, part) - part) if bound else 0
        )
        centre = part - np.nan_to_num(bias)
        variance = np.where(np.isnan(error), untested, error) ** 2 + 1e-18
        departure = np.nan_to_num(difference(model, centre, variable))
        # A model that is further from the readings than that can explain has missed the weather.
        std = np.sqrt(np.maximum(std**2, departure**2 - 9 * variance))
        weight = np.nan_to_num(variance / (variance + std**2))
        variance *= (1 - weight) * (1 + 2 * CORRELATION * np.sqrt(weight * (1 - weight)))
        value, half = centre + weight * departure, z * np.sqrt(variance)
        if variable.circular:
            value, half = value % 360, np.minimum(half, 180)
        lower, upper = value - half, value + half
        if bound:
            value, lower, upper = bound([value, lower, upper], part)
    if not variable.circular:
        value, lower, upper = np.clip([value, lower, upper], *variable.bounds)
    source = own["source"].where(share < ENOUGH, "partial")
    columns = {"value": value, "lower": lower, "upper": upper, "error": (upper - lower) / (2 * z)}
    return pd.DataFrame(columns, index=rows).assign(source=source).dropna()
