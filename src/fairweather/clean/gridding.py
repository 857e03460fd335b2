"""From each site's checked readings to the columns of the clean table."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd

from fairweather.clean.cells import SOURCES, Cells
from fairweather.clean.incomplete import partial_errors
from fairweather.clean.readings import Reason, Station
from fairweather.clean.settings import Settings
from fairweather.errors import UserError
from fairweather.record.variables import Variable, partner
from fairweather.resample import INCOMPLETE, MISSING, OK, SUSPECT, Resampled, resample
from fairweather.settings import YEAR
from fairweather.timeline import Grid, instants, spanned

#: The columns of an incomplete step: the value of its readings, and how that errs.
PARTIAL = ("_partial", "_partial_bias", "_partial_error")


def _extents(stations: list[Station], grid: Grid) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of each site's first and last step."""
    first = grid.number(np.array([station.first for station in stations]))
    return first, grid.number(np.array([station.last for station in stations]))


def refuse_vast_grid(
    stations: list[Station], grid: Grid, variables: int, settings: Settings, table: pd.DataFrame
) -> None:
    """Stop before allocating too many values or years, naming the stamps that stretch the grid."""
    first, last = _extents(stations, grid)
    longest = stations[np.argmax(last - first)]
    size, years = (
        (last - first + 1).sum(),
        (longest.last - longest.first) / 1e6 / YEAR.total_seconds(),
    )
    if size > settings.max_grid_rows:
        excess = f"have {size:,} rows, and clean.max_grid_rows is {settings.max_grid_rows:,}"
    elif size * variables > settings.max_values:
        excess = (
            f"have {size * variables:,} values, and clean.max_values is {settings.max_values:,}"
        )
    elif years > settings.max_years:
        excess = f"span {years:,.0f} years, and clean.max_years is {settings.max_years}"
    else:
        return
    rows = table[table["site"] == longest.site]
    ends = []
    for stamp in instants(np.array([longest.first, longest.last])):
        row = rows.iloc[np.argmax(rows["time"] == stamp)]
        ends.append(f"{stamp.date()} ({row['file']}, line {row['line']})")
    raise UserError(
        f"The clean table would {excess}. "
        f"Site '{longest.site}' runs from {ends[0]} to {ends[1]}. "
        "Correct a mistyped date, lengthen `step`, split the dataset or raise the limit."
    )


def with_outages_at_ends(stations: list[Station], longest: int) -> list[Station]:
    """Stretch sites to the network's first and last stamp, where they fall only a little short.

    An upload that is late leaves a gap to fill. A station that has fallen silent does not.
    """
    first, last = min(each.first for each in stations), max(each.last for each in stations)
    stretched = []
    for each in stations:
        reach = min(longest, each.last - each.first)
        begins = first if each.first - first <= reach else each.first
        stretched.append(
            replace(each, first=begins, last=last if last - each.last <= reach else each.last)
        )
    return stretched


def own_step(station: Station, shortest: timedelta) -> timedelta:
    """A reference's step: the dataset's, or the usual time between its readings if that is more."""
    usual = [np.median(each.interval) for each in station.layers[0].values() if len(each.time)]
    interval = timedelta(microseconds=0.9 * float(min(usual, default=0)))  # clocks jitter
    steps = [timedelta(minutes=count) for count in (1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720)]
    fitting = [step for step in (shortest, *steps) if step >= max(interval, shortest)]
    return min(fitting, default=max(shortest, timedelta(days=1)))


def coarse_totals(station: Station, step: timedelta) -> Station | None:
    """A station's totals that each cover more than a step, as a site of their own."""
    totals = {
        name: replace(each, row=None)
        for name, each in station.layers[0].items()
        if each.variable.average == "sum"
        and len(each.time)
        and timedelta(microseconds=float(np.median(each.interval))) > 1.1 * step
    }
    return replace(station, site=f"{station.site} (totals)", layers=[totals]) if totals else None


def grid_table(
    stations: list[Station],
    grid: Grid,
    cells: dict[str, Cells],
    variables: dict[str, Variable],
    completeness: float,
) -> dict[str, Any]:
    """The columns of the clean table, with flags as codes.

    Each step takes its value from the first layer that has one. What became of each reading is
    written back to `cells`.
    """
    first, last = _extents(stations, grid)
    sizes = last - first + 1
    offsets = np.r_[0, np.cumsum(sizes)]
    columns: dict[str, Any] = {}

    def column(name: str, blank: Any = np.nan) -> np.ndarray:
        if name not in columns:
            columns[name] = np.full(offsets[-1], blank)
        return columns[name]

    for name in variables:
        column(name), column(f"{name}_flag", np.int16(MISSING))
    for place, station in enumerate(stations):
        edges = grid.edges(first[place], last[place])
        own = slice(offsets[place], offsets[place + 1])
        for layer in station.layers:
            for name, each in layer.items():
                speed = partner(variables, name, "wind_speed") if each.variable.circular else None
                calm = layer[speed].at(each.time) == 0 if speed in layer else None
                flag = np.where(each.suspect & (each.flag == OK), SUSPECT, each.flag)
                steps = resample(
                    *(each.time, each.interval, each.value, flag),
                    edges=edges,
                    variable=each.variable,
                    completeness=completeness,
                    calm=calm,
                )
                values, flags = column(name)[own], column(f"{name}_flag")[own]
                taken = (flags == MISSING) | (np.isnan(values) & ~np.isnan(steps.values))
                np.copyto(values, steps.values, where=taken)
                np.copyto(flags, steps.flags, where=taken)
                if len(steps.short) and not each.variable.text:
                    covered = column(f"{name}_covered")[own]
                    more = ~(covered[steps.short] >= steps.covered)
                    covered[steps.short[more]] = steps.covered[more]
                    good = (flag == OK) | (flag == SUSPECT)
                    errors = partial_errors(
                        each.time[good], each.value[good], edges, steps, each.variable
                    )
                    for end, known in zip(PARTIAL, (steps.partial, *errors), strict=True):
                        column(name + end)[own][steps.short[more]] = known[more]
                source = each.adjusted.astype(np.int8)
                if each.row is not None and (told := cells[name].source) is not None:
                    source = np.maximum(source, told[each.row])
                if source.any():
                    changed = np.searchsorted(edges[1:-1], each.time[source > 0], side="right")
                    sources = column(f"{name}_source", np.int8(0))[own]
                    np.maximum.at(sources, changed, source[source > 0] * taken[changed])
                if each.row is not None:
                    cells[name].flag[each.row] = _fates(each.time, flag, edges, steps, taken)
    table = {
        "site": pd.array([station.site for station in stations], dtype="str").repeat(sizes),
        "time": grid.labels(spanned(first, sizes)),
    }
    for name in variables:
        table |= _columns_of(name, columns)
    return table


def _columns_of(name: str, columns: dict[str, np.ndarray]) -> dict[str, Any]:
    """A variable's columns in order. Where a later layer gave a value, nothing is partial."""
    own: dict[str, Any] = {key: columns[key] for key in (name, f"{name}_flag")}
    if f"{name}_source" in columns:
        codes = np.where(np.isnan(own[name]), -1, columns[f"{name}_source"])
        own[f"{name}_source"] = pd.Categorical.from_codes(codes, SOURCES)
    if f"{name}_covered" in columns:
        short = np.isnan(own[name]) & ~np.isnan(columns[f"{name}_partial"])
        for key in (name + end for end in (PARTIAL[0], "_covered", *PARTIAL[1:])):
            if np.isfinite(columns[key][short]).any():
                own[key] = np.where(short, columns[key], np.nan)
    return own


def _fates(
    time: np.ndarray, flag: np.ndarray, edges: np.ndarray, steps: Resampled, taken: np.ndarray
) -> np.ndarray:
    """Each reading's flag, or for a good one that went unused, why its step did not use it."""
    empty = np.isnan(steps.values)
    unused = np.flatnonzero((steps.flags != MISSING) & (empty | ~taken))
    begin, end = (np.searchsorted(time, edges[unused + n]) for n in (0, 1))
    within = spanned(begin, end - begin)
    why = np.repeat(np.where(empty[unused], INCOMPLETE, Reason.merged), end - begin)
    flag[within] = np.where(np.isin(flag[within], (OK, SUSPECT)), why, flag[within])
    return flag
