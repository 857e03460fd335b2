"""Rank the methods and size their intervals, for each gap length, from the test gaps."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairweather.analyses.fill.cuts import nearest_length
from fairweather.analyses.fill.limits import intermittent
from fairweather.analyses.fill.settings import BLIND, METHODS, Settings
from fairweather.modelling.intervals import Conformal
from fairweather.modelling.selection import choose
from fairweather.record import Record
from fairweather.record.variables import Variable

#: Fewer test gaps than this are no evidence.
FEWEST_CUTS = 2
#: Intervals for a length with fewer test gaps than this borrow from the next shorter length.
ENOUGH_CUTS = 30


class Option(NamedTuple):
    """A method, as it did on the test gaps of one length."""

    method: str
    relative_error: float
    """Its RMSE over that of `own_record` on the same steps."""
    cuts: int
    interval: Conformal
    error: float
    """Its RMSE, in units of its scale."""
    dry_error: float
    """Its RMSE at steps with no scale, in the variable's unit."""


def difference(estimates: Any, observed: Any, variable: Variable) -> Any:
    """Estimates less observations; for directions, the short way round."""
    return (estimates - observed + 180) % 360 - 180 if variable.circular else estimates - observed


class Ranking:
    """The `options` of one variable, the best first, for each length that was tested."""

    def __init__(self, trials: pd.DataFrame, record: Record, name: str, settings: Settings) -> None:
        self.variable, self.settings = record.variables[name], settings
        rain = self.variable.average == "sum" and intermittent(record, name)
        columns = {key: trials[key].to_numpy() for key in trials.select_dtypes("number")}
        found: dict[int, dict[str, Option]] = {}
        for method in METHODS:
            if (usable := np.isfinite(columns[method])).any():
                own = {key: column[usable] for key, column in columns.items()}
                for length, option in self._weigh(method, own).items():
                    found.setdefault(length, {})[method] = option
        self.options: dict[int, list[Option]] = {length: [] for length in sorted(found)}
        for length, options in found.items():
            losses = {method: each.relative_error**2 for method, each in options.items()}
            if rain:  # the least squared error comes of drizzle, so more inputs simply rank higher
                losses = {method: 0.5 ** METHODS.index(method) for method in options}
            while losses:
                self.options[length].append(options[best := choose(losses, settings.margin)])
                del losses[best]

    def fill(self, table: pd.DataFrame, allowed: Sequence[str]) -> pd.DataFrame:
        """The best usable method's `value`, `lower`, `upper`, `error` and `source` in each row.

        The error is the RMSE to expect. A gap with one edge is judged as one twice as long,
        whose middle is as far from an edge.
        """
        value, lower, upper, error = np.full((4, len(table)), np.nan)
        source = np.full(len(table), None)
        lengths = table["length"].to_numpy() * 2 / np.asarray(table.get("edges", 2))
        nearest = nearest_length(lengths, np.array(list(self.options) or [1]))
        bounds = (-np.inf, np.inf) if self.variable.circular else self.variable.bounds
        usable = [(n, o) for n in self.options for o in self.options[n] if o.method in allowed]
        read = {option.method + end for _, option in usable for end in ("", "_scale")}
        given = {key: table[key].to_numpy() for key in ("supported", *read)}
        for length, option in usable:
            method = option.method
            estimates, scale = given[method], given[f"{method}_scale"]
            take = (nearest == length) & np.isnan(value) & np.isfinite(estimates)
            take &= given["supported"] | (method not in BLIND)
            value[take], source[take] = estimates[take].clip(*bounds), method
            error[take] = np.where(scale[take], option.error * scale[take], option.dry_error)
            lower[take], upper[take] = option.interval.around(value[take], scale[take], bounds)
        if self.variable.circular:
            lower, upper = np.maximum(lower, value - 180), np.minimum(upper, value + 180)
        columns = {"value": value, "lower": lower, "upper": upper, "error": error, "source": source}
        return pd.DataFrame(columns, index=table.index)

    def _weigh(self, method: str, trials: dict[str, np.ndarray]) -> dict[int, Option]:
        width, error, coverage = np.nan, 1.0, self.settings.coverage
        missed = trials["observed"][trials[f"{method}_scale"] == 0]
        dry_error = np.sqrt(missed @ missed / max(len(missed), 1))
        found: dict[int, Option] = {}
        for length in np.unique(trials["length"]).tolist():
            own = trials["length"] == length
            if (cuts := len(np.unique(trials["gap"][own]))) < FEWEST_CUTS:
                continue
            estimates, scale = trials[method][own], trials[f"{method}_scale"][own]
            errors, lone = (
                difference(each.clip(*self.variable.bounds), trials["observed"][own], self.variable)
                for each in (estimates, trials["own_record"][own])
            )
            relative = np.sqrt((errors @ errors + 1e-12) / (lone @ lone + 1e-12))
            # A step with no scale is surely dry, and would shrink the others' intervals to nothing.
            if (doubtful := scale > 0).any():
                sized = Conformal.fit(errors[doubtful], coverage, scale[doubtful]).above
                # A few gaps can all fall in calm weather, so they may not narrow the interval.
                weight = min(len(np.unique(trials["gap"][own][doubtful])) / ENOUGH_CUTS, 1)
                width = weight * sized + (1 - weight) * width if width > sized else sized
                error = np.sqrt(errors[doubtful] @ errors[doubtful] / (scale @ scale))
            half = NormalDist().inv_cdf((1 + coverage) / 2) if np.isnan(width) else width
            found[length] = Option(method, relative, cuts, Conformal(half, half), error, dry_error)

        # A method can do well at one length by luck, so the lengths on either side have a say.
        options = list(found.values())
        for index, (length, option) in enumerate(found.items()):
            near = options[max(index - 1, 0) : index + 2]
            weights = [n.cuts if n is option else min(n.cuts, ENOUGH_CUTS) / 2 for n in near]
            relative = np.exp(np.average(np.log([n.relative_error for n in near]), weights=weights))
            error = np.sqrt(np.average([n.error**2 for n in near], weights=weights))
            found[length] = option._replace(relative_error=relative, error=error)
        return found
