"""The clean table with what is needed to understand it: all that an analysis is given."""

from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairweather.errors import UserError, nearest
from fairweather.record.align import refine
from fairweather.record.sites import Site
from fairweather.record.variables import Variable, find, partner
from fairweather.settings import DAY

#: Sites at an unknown distance are ranked by likeness: at most this many, on this many steps.
_COMPARED_SITES, _COMPARED_STEPS = 250, 2000

FINDINGS = ["site", "variable", "kind", "start", "end", "size", "verdict", "evidence"]


@dataclass(frozen=True, repr=False)
class Record:
    """A dataset's clean table.

    Attributes
    ----------
    table : DataFrame
        `site`, `time`, each variable `V` in its registry unit, and `V_flag`, sorted by site and
        time. Each site is on a whole grid from its first step to its last. `time` is the start
        of the step in UTC or, for daily and longer steps, the local date with no zone.
    step, timezone
        The grid, and where days begin. A table with no clock has neither, and no `time`.
    sites, variables
        The stations in `table` and its variables, by name.
    references
        Each reference site as a record of its own, on this step or a longer one. They are kept
        out of `table` so that nothing fills, forecasts or counts them.
    findings : DataFrame
        The episodes that the checks kept but suspect, such as shifts. `start` and `end` are as
        `time` is, and `size` is in the variable's unit.
    """

    table: pd.DataFrame
    step: timedelta | None
    timezone: str | None
    sites: dict[str, Site]
    variables: dict[str, Variable]
    references: dict[str, "Record"] = field(default_factory=dict)
    findings: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=FINDINGS))

    def __repr__(self) -> str:
        return (
            f"<Record of {len(self.table):,} rows, step {self.step}; sites: "
            f"{', '.join(self.sites)}; variables: {', '.join(self.variables)}>"
        )

    @property
    def daily(self) -> bool:
        """Whether `time` holds local dates rather than instants."""
        return self.step is not None and self.step >= DAY

    @cached_property
    def all_sites(self) -> dict[str, Site]:
        """The stations, then the references."""
        return self.sites | {name: each.sites[name] for name, each in self.references.items()}

    @cached_property
    def rows(self) -> dict[str, slice]:
        """Each station's positions in a table that has a clock."""
        sizes = self.table.groupby("site", sort=False, observed=True).size()
        stops = sizes.cumsum()
        return {str(site): slice(stops[site] - size, stops[site]) for site, size in sizes.items()}

    @cached_property
    def references_only(self) -> list[str]:
        """The variables that a reference has and no station does."""
        lacking = (name for name in self.variables if self.table[name].isna().all())
        return [n for n in lacking if any(r.table[n].count() for r in self.references.values())]

    def find(self, *quantities: str) -> str | None:
        """The main variable of the first of `quantities` that the record has.

        If no station has a value of it, a sensor at another height stands in.
        """
        main = find(self.variables, *quantities)
        if main is None or main not in self.table or self.table[main].count():
            return main
        placed = {n: v for n, v in self.variables.items() if v.height and self.table[n].count()}
        return find(placed, self.variables[main].quantity or "") or main

    def partner(self, name: str, quantity: str) -> str | None:
        """The variable of `quantity` that measures the same air as the variable `name`."""
        return partner(self.variables, name, quantity)

    def require(self, names: list[str], key: str) -> None:
        """Stop if the dataset lacks a variable that the config key `key` needs."""
        for name in names:
            if name not in self.variables:
                raise UserError(
                    f"{key} needs '{name}', which this dataset does not have. "
                    f"{nearest(name, self.variables)} Map it under `columns:` in a source."
                )

    def select(self, asked: list[str] | None, key: str, directions: bool = False) -> list[str]:
        """The numeric variables `asked` for under the config key `key`, or else all of them."""
        self.require(asked or [], key)
        unfit = {
            name: "text, not a number" if each.text else "a direction, not an amount"
            for name, each in self.variables.items()
            if each.text or (each.circular and not directions)
        }
        for name in unfit.keys() & set(asked or []):
            raise UserError(f"{key}: '{name}' is {unfit[name]}. Remove it.")
        if len(unfit) == len(self.variables):
            raise UserError(f"{key}: this dataset has only text or directions. Map an amount too.")
        return list(dict.fromkeys(asked or [n for n in self.variables if n not in unfit]))

    def select_sites(self, asked: list[str] | None, key: str) -> list[str]:
        """The stations `asked` for under the config key `key`, or else all of them."""
        known = list(self.table["site"].unique())
        for site in sorted(set(asked or []) - set(known)):
            if site in self.references:
                raise UserError(f"{key}: '{site}' is a reference, and only informs the others.")
            raise UserError(f"{key}: this dataset has no site '{site}'. {nearest(site, known)}")
        return list(dict.fromkeys(asked or known))

    def times(self, site: str) -> pd.DatetimeIndex:
        """The start of each of a station's steps."""
        return pd.DatetimeIndex(self.table["time"].iloc[self.rows[site]])

    def local(self, times: Any) -> pd.DatetimeIndex:
        """`times` on the local wall clock, with no zone."""
        index = pd.DatetimeIndex(times)
        return index if index.tz is None else index.tz_convert(self.timezone).tz_localize(None)

    def series(self, site: str, variable: str, on: str | None = None) -> NDArray[np.float64]:
        """A station's or a reference's values, on its own steps or on those of the station `on`.

        A reference with a longer step is interpolated. Steps that it does not reach are NaN.
        """
        source = self.references.get(site, self)
        values = source.table[variable].to_numpy(float)[source.rows[site]]
        if on is None or on == site:
            return values
        assert source.step and self.step
        first = source.table["time"].iloc[source.rows[site].start]
        if source is self:  # stations share one grid
            own = self.rows[on]
            offset = (self.table["time"].iloc[own.start] - first) // self.step
            position = offset + np.arange(own.stop - own.start, dtype=float)
        else:
            times = self.local(self.times(on)) if source.daily else self.times(on)
            position = ((times - first) / source.step).to_numpy()
        return refine(values, source.step, position, self.step, self.variables[variable])

    def with_references(self) -> "Record":
        """The record with its references as sites of `table`, over the stations' span and step.

        For a model's inputs alone. `sites[name].role` tells the two kinds apart.
        """
        if not self.references:
            return self
        parts = [each.table for each in self.references.values()]
        if self.step:
            time = pd.date_range(*self.table["time"].agg(["min", "max"]), freq=self.step)
            span = replace(self, table=pd.DataFrame({"site": "", "time": time}))
            numeric = [name for name, each in self.variables.items() if not each.text]
            parts = [
                span.table.assign(site=site, **{n: span.series(site, n, "") for n in numeric})
                for site in self.references
            ]
        table = with_flags(pd.concat([self.table, *parts], ignore_index=True), self.variables)
        return replace(self, table=table, sites=self.all_sites, references={})

    def neighbours(self, site: str, variable: str, count: int) -> list[str]:
        """Up to `count` other stations and references, the most promising for `variable` first.

        They go by distance or, where any position is unknown, by how alike their changes are.
        """
        others = self._candidates[site]
        if not others or all(self.all_sites[n].latitude is not None for n in (site, *others)):
            return others[:count]
        own = self.series(site, variable)
        steps = np.flatnonzero(np.isfinite(own))
        steps = steps[:: len(steps) // _COMPARED_STEPS + 1]
        table = pd.DataFrame({name: self.series(name, variable, site)[steps] for name in others})
        # Changes, because the seasons make all sites' levels look alike.
        unlikeness = table.sub(own[steps], axis=0).diff().abs().mean()
        return list(unlikeness.sort_values(kind="stable").index[:count])

    @cached_property
    def _candidates(self) -> dict[str, list[str]]:
        from fairweather.record.neighbours import candidates  # imports scipy

        present = self.rows.keys() | self.references.keys()
        return candidates(
            {n: s for n, s in self.all_sites.items() if n in present}, _COMPARED_SITES
        )


def day_starts(dates: Any, timezone: str | None) -> pd.DatetimeIndex:
    """The first instant of each local date, even where the clocks skip or repeat its midnight."""
    earlier = np.ones(len(dates), dtype=bool)
    return pd.DatetimeIndex(dates).tz_localize(timezone, earlier, nonexistent="shift_forward")


def with_flags(table: pd.DataFrame, variables: dict[str, Variable]) -> pd.DataFrame:
    """The table with a `V_flag` wherever it lacks one: `ok`, `missing` or `filled`."""
    flags = {}
    for name in variables:
        given = table.get(f"{name}_flag")
        if given is None or given.hasnans:
            filled = table.get(f"{name}_source", "observed") != "observed"
            flag = np.select([table[name].isna(), filled], ["missing", "filled"], "ok")
            flag = flag if given is None else np.where(given.isna(), flag, given)
            flags[f"{name}_flag"] = pd.Categorical(flag)
    return table.assign(**flags)
