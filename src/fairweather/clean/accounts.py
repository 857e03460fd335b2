"""What became of every raw row and value, as tables."""

import numpy as np
import pandas as pd

from fairweather.clean.cells import Cells
from fairweather.clean.findings import stamps
from fairweather.clean.readings import Reason, groups
from fairweather.record import Record
from fairweather.record.ingested import Ingested
from fairweather.resample import INCOMPLETE, MISSING, STEP_FLAGS, SUSPECT
from fairweather.settings import DAY, HOUR, YEAR
from fairweather.timeline import microseconds, stretches

#: The calendar's periods are the shortest of these of which a record has at most `MOST_PERIODS`.
PERIODS = {"h": HOUR, "D": DAY, "W": 7 * DAY, "M": YEAR / 12, "Y": YEAR}
MOST_PERIODS = 800


def count_rows(ingested: Ingested, cells: dict[str, Cells], flags: list[str]) -> pd.DataFrame:
    """How many of each file's data rows met each outcome. They add up to the file's rows.

    A row is `kept` if any of its values was; it is `merged` or `missing` only if none was rejected.
    """
    table, ledger = ingested.table, ingested.ledger
    last = [INCOMPLETE, Reason.merged, MISSING]
    precedence = [code for code in range(len(flags)) if code not in last] + last
    rank = np.argsort(precedence).astype(np.int16)
    rank[SUSPECT] = 0  # it is kept
    best = np.full(len(table), rank[MISSING])
    for column in cells.values():
        np.minimum(best, rank[column.flag], out=best)

    rows = table[["source", "file", "line"]].assign(outcome=best)
    if len(table) != ledger["read"].sum():  # some raw rows hold many stamps
        rows = rows.groupby(["source", "file", "line"]).min().reset_index()
    read = rows.groupby(["source", "file", "outcome"]).size().reset_index(name="rows")
    names = np.array(["kept", *flags[1:]])
    read = read.assign(file=read["file"].astype("str"), outcome=names[precedence][read["outcome"]])
    unread = ledger[["source", "file", "unreadable", "unplaced"]].melt(
        ["source", "file"], var_name="outcome", value_name="rows"
    )
    both = pd.concat([read, unread[unread["rows"] > 0]])
    counts = both.groupby(["source", "file", "outcome"], sort=False, as_index=False)["rows"].sum()
    return counts.sort_values(["source", "file"], kind="stable", ignore_index=True)


def _site_numbers(record: Record) -> np.ndarray:
    site = record.table["site"].array
    starts, counts = stretches(site)
    return np.repeat(pd.Index(list(record.sites)).get_indexer(site[starts]), counts)


def count_flags(
    record: Record, site: np.ndarray, cells: dict[str, Cells], flags: list[str]
) -> pd.DataFrame:
    """For each site, variable and flag: the raw readings, and the clean table's steps, with it."""
    shape = (len(record.all_sites), len(record.variables), len(flags))
    readings, steps = np.zeros(shape, dtype=int), np.zeros(shape, dtype=int)

    def tally(sites: np.ndarray, codes: np.ndarray) -> np.ndarray:
        counts = np.bincount(sites * len(flags) + codes, minlength=shape[0] * len(flags))
        return counts.reshape(-1, len(flags))

    site_of_step = _site_numbers(record)
    for place, name in enumerate(record.variables):
        coded = record.table[f"{name}_flag"].cat.set_categories(flags)
        steps[:, place] = tally(site_of_step, coded.cat.codes.to_numpy())
        if name in cells:
            readings[:, place] = tally(site, cells[name].flag)
    readings[..., MISSING] = 0  # an empty cell is no reading
    readings[len(record.sites) :] = 0  # and references are not counted
    index = pd.MultiIndex.from_product(
        [list(record.all_sites), list(record.variables), flags], names=["site", "variable", "flag"]
    )
    counts = pd.DataFrame({"readings": readings.ravel(), "steps": steps.ravel()}, index=index)
    return counts[counts.any(axis=1)].reset_index()


def list_rejections(
    table: pd.DataFrame, record: Record, site: np.ndarray, cells: dict[str, Cells], flags: list[str]
) -> pd.DataFrame:
    """Each spell of readings rejected for one reason, with the file and line where it begins."""
    keys = ["site", "variable", "flag", "start", "end", "readings", "lowest", "highest"]
    spells = [pd.DataFrame(columns=[*keys, "file", "line"])]
    time = microseconds(table["time"]) if record.step else np.arange(len(table))
    for name, column in cells.items():
        if not (rejected := column.flag > Reason.merged).any():
            continue
        if len(spells) == 1:
            order = np.concatenate([at[np.argsort(time[at], kind="stable")] for at in groups(site)])
        rows = order[((column.flag != MISSING) & (column.flag != Reason.merged))[order]]
        starts, counts = stretches(site[rows] * len(flags) + column.flag[rows])
        value = column.value[rows] if column.words is None else np.full(len(rows), np.nan)
        bad = rejected[rows[starts]]
        first, last = rows[starts[bad]], rows[(starts + counts - 1)[bad]]
        spell = table.iloc[first][["site", "file", "line"]].assign(
            variable=name,
            flag=np.array(flags)[column.flag[first]],
            start=stamps(record, time[first]),
            end=stamps(record, time[last]),
            readings=counts[bad],
            lowest=np.fmin.reduceat(value, starts)[bad],
            highest=np.fmax.reduceat(value, starts)[bad],
        )
        spells.append(spell[spells[0].columns])
    return pd.concat(spells[1:] or spells, ignore_index=True)


def rejected_readings(
    table: pd.DataFrame, record: Record, cells: dict[str, Cells], flags: list[str]
) -> pd.DataFrame:
    """Each rejected reading of a station, with the value that its file gave."""
    rows = {name: np.flatnonzero(column.flag > Reason.merged) for name, column in cells.items()}
    every = np.concatenate([*rows.values(), np.zeros(0, dtype=int)])
    found = table.iloc[every].reindex(columns=["site", "time"]).reset_index(drop=True)
    if record.daily:
        found["time"] = record.local(found["time"]).floor("D")
    found["variable"] = pd.Categorical(np.repeat(list(rows), [len(at) for at in rows.values()]))
    values = [c.value[rows[n]] * (1 if c.words is None else np.nan) for n, c in cells.items()]
    codes = [column.flag[rows[name]] for name, column in cells.items()]
    found["value"] = np.concatenate([*values, []])
    found["flag"] = pd.Categorical.from_codes(np.concatenate([*codes, every[:0]]), flags)
    return found[found["site"].isin(list(record.sites))].astype({"site": "str"})


def calendar(record: Record) -> pd.DataFrame:
    """For each site, variable and local period: its steps, ok, rejected and suspect."""
    if record.step is None:
        return pd.DataFrame(
            columns=["site", "variable", "start", "end", "steps", "ok", "rejected", "suspect"]
        )
    clock = record.local(record.table["time"])
    least = max(record.step, (clock.max() - clock.min()) / MOST_PERIODS)
    period = clock.to_period(next((unit for unit in PERIODS if PERIODS[unit] >= least), "Y"))
    starts, counts = stretches(period.asi8 * len(record.sites) + _site_numbers(record))
    site, begins = record.table["site"].array[starts], period[starts]
    keys = {
        "site": site,
        "start": begins.start_time,
        "end": (begins + 1).start_time,
        "steps": counts,
    }
    parts = []
    for name in record.variables:
        flag = record.table[f"{name}_flag"]
        tallies = {
            "ok": flag == "ok",
            "rejected": ~flag.isin(STEP_FLAGS),
            "suspect": flag == "suspect",
        }
        sums = {key: np.add.reduceat(mask.to_numpy(), starts) for key, mask in tallies.items()}
        parts.append(pd.DataFrame({"variable": name, **keys, **sums}))
    return pd.concat(parts, ignore_index=True)
