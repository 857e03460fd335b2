"""Sort the ingested table into each site's readings, merging repeats and flagging conflicts."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import pairwise

import numpy as np
import pandas as pd

from fairweather.clean.cells import Cells
from fairweather.clean.corrections import Correction
from fairweather.clean.readings import FLAGS, Readings, Reason, Station, groups
from fairweather.clean.settings import Settings
from fairweather.clean.stray import stray_stamps
from fairweather.clean.timing import intervals, on_the_minute, pair_stamps
from fairweather.errors import UserError
from fairweather.record.ingested import Ingested
from fairweather.record.variables import Variable
from fairweather.resample import MISSING, OK, own_interval
from fairweather.timeline import MICROSECOND, stretches


def stations_of(
    ingested: Ingested,
    names: list[str],
    site: np.ndarray,
    time: np.ndarray,
    cells: dict[str, Cells],
    settings: Settings,
    corrections: list[Correction],
    step: timedelta,
    variables: dict[str, Variable],
) -> list[Station]:
    """Each site's readings in order of time, with repeats merged."""
    table, ledger, length = ingested.table, ingested.ledger, step // MICROSECOND
    source = table["source"].to_numpy()
    file, files = pd.factorize(table["file"])
    stated = np.zeros((source.max() + 1, len(files)), dtype=np.int64)
    entries = ledger[ledger["file"].isin(files) & ledger["source"].le(source.max())]
    seconds = entries["interval"].astype(float).fillna(0)
    stated[entries["source"], files.get_indexer(entries["file"])] = 1e6 * seconds

    stations = []
    for name, rows in zip(names, groups(site), strict=True):
        rows = rows[np.argsort(time[rows], kind="stable")]
        if "stray" in settings.checks:
            stray = stray_stamps(
                time[rows], rows, file[rows], settings.stray // MICROSECOND, length
            )
            for each in corrections if stray.any() else ():
                stray &= ~each.covers(name, time[rows]) | (each.action != "keep")
            for column in cells.values():
                column.flag[rows[stray][column.flag[rows[stray]] == OK]] = FLAGS.index("stray")
            rows = rows[~stray]
        stamps = on_the_minute(time[rows])
        usual, interval = intervals(
            stamps, source[rows], file[rows], stated[source[rows], file[rows]], length
        )
        station = Station(name, stamps[0], stamps[-1], [{}])
        for key, column in cells.items():
            found = layers(rows, stamps, usual, interval, column, variables[key])
            for depth, readings in enumerate(found):
                if depth == len(station.layers):
                    station.layers.append({})
                station.layers[depth][key] = readings
        for layer in station.layers:
            for pair in settings.channels.pairs.values():
                pair_stamps(layer, *pair)
        stations.append(station)
    return stations


def refuse_conflicts(table: pd.DataFrame, cells: dict[str, Cells]) -> None:
    """Stop if most readings are in conflict, in all or of one variable that has many."""
    counts = {
        name: (
            np.count_nonzero(each.flag == Reason.conflict),
            np.count_nonzero(each.flag != MISSING),
        )
        for name, each in cells.items()
    }
    whole = sum(bad for bad, _ in counts.values()) > sum(read for _, read in counts.values()) / 2
    for name, (bad, read) in counts.items():
        if bad > read / 2 and bad >= (4 if whole else 50):
            rows = table[cells[name].flag == Reason.conflict]
            first = rows.iloc[0]
            same = rows[(rows["site"] == first["site"]) & (rows["time"] == first["time"])]
            other = same[same[name] != first[name]].iloc[0]
            raise UserError(
                f"{bad:,} of {read:,} readings of {name} conflict: they share a site and a stamp, "
                f"but differ, as {first['file']}, line {first['line']} and {other['file']}, line "
                f"{other['line']} do at site '{first['site']}'. If these are different stations, "
                "tell them apart with `site`, `site_column` or `site_pattern`. If they are two "
                "sensors, map each to its own variable. Otherwise `time` may lack the time of day."
            )


def layers(
    rows: np.ndarray,
    time: np.ndarray,
    usual: np.ndarray,
    interval: np.ndarray,
    cells: Cells,
    variable: Variable,
) -> Iterator[Readings]:
    """One variable's readings at one site, from that site's rows in order of time.

    Files join into one series unless they cover the same period at different intervals. Those
    must be resampled apart, or rain would count twice; the first in the config comes first.
    """
    present = cells.flag[rows] != MISSING
    if not present.all():
        rows, time, usual, interval = (each[present] for each in (rows, time, usual, interval))
    if not len(rows):
        return
    parts: list = [slice(None)]
    if usual.max() > 1.2 * usual.min():
        kinds = list(groups(np.round(3 * np.log2(usual / usual.min())).astype(np.int8)))
        spans = sorted((time[kind[0]], time[kind[-1]]) for kind in kinds)
        if any(begins <= ends for (_, ends), (begins, _) in pairwise(spans)):
            parts = sorted(kinds, key=lambda kind: rows[kind].min())
    for part in parts:
        yield _merged(rows[part], time[part], interval[part], cells, variable)


def _merged(
    rows: np.ndarray, time: np.ndarray, interval: np.ndarray, cells: Cells, variable: Variable
) -> Readings:
    """Keep one reading for each stamp: the first that its producer did not reject."""
    value, flag = cells.value[rows], cells.flag[rows]
    starts, counts = stretches(time)
    if len(starts) < len(time):
        chosen = np.lexsort((flag != OK, time))[starts]
        # The tolerance forgives the rounding of a unit conversion, and nothing more.
        equal = np.isclose(value, np.repeat(value[chosen], counts), rtol=1e-9, atol=1e-9)
        differs = (flag == OK) & ~equal
        conflict = np.logical_or.reduceat(differs, starts)
        fate = np.full(len(rows), Reason.merged)
        fate[chosen] = OK
        fate[np.repeat(conflict, counts)] = Reason.conflict
        cells.flag[rows] = np.where(flag == OK, fate, flag)
        rows, time, interval, value = rows[chosen], time[chosen], interval[chosen], value[chosen]
        flag = cells.flag[rows]
    readings = Readings(variable, time, own_interval(time, interval, variable), value, flag, rows)
    if cells.source is not None:  # the checks are for readings, and an estimate is none
        readings.kept[cells.source[rows] > 0] = True
    return readings
