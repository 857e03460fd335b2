"""From the checks' faults to the table of findings: a row for each episode."""

import json
from typing import Any

import numpy as np
import pandas as pd

from fairweather.clean.checks.registry import Fault
from fairweather.record import Record
from fairweather.record.record import FINDINGS
from fairweather.timeline import instants, stretches

COLUMNS = [*FINDINGS, "readings", "lowest", "highest", "offset", "scale", "adjust"]


def episodes(fault: Fault, at: np.ndarray, kind: str, meaning: str) -> dict[str, Any]:
    """The unbroken runs among the positions `at` of a series' good readings, as columns.

    Unless the check gives a size, it is the greatest departure from the line that joins the
    readings on either side.
    """
    time, _, value = fault.readings.good()
    starts, counts = stretches(at - np.arange(len(at)))
    size = np.nan if fault.readings.variable.circular else fault.size
    if size is None:
        sides = np.setdiff1d(np.r_[at[starts] - 1, at[starts] + counts], [-1, len(time)])
        line = np.interp(time[at], time[sides], value[sides]) if len(sides) else np.nan
        up, down = (f.reduceat(value[at] - line, starts) for f in (np.maximum, np.minimum))
        size = np.where(up > -down, up, down)
    return {
        "kind": fault.kind or kind,
        "start": time[at[starts]],
        "end": time[at[starts + counts - 1]],
        "size": size,
        "verdict": "suspect" if fault.suspect else "rejected",
        "evidence": fault.evidence or f"{meaning[0].upper()}{meaning[1:]}.",
        "readings": counts,
        "lowest": np.minimum.reduceat(value[at], starts),
        "highest": np.maximum.reduceat(value[at], starts),
        **fault.undo,
    }


def findings_table(
    found: list[dict[str, Any]], stray: pd.DataFrame, record: Record
) -> pd.DataFrame:
    """The stations' episodes in order of site, variable and time, with each `adjust` entry.

    `stray` holds the spells of stamps that were set aside before any check saw them.
    """
    columns = {
        name: np.concatenate([np.broadcast_to(e.get(name, np.nan), len(e["start"])) for e in found])
        for name in (COLUMNS[:-1] if found else ())
    }
    table = pd.DataFrame(columns, columns=COLUMNS).astype({"adjust": object})
    start, end = (table[name].to_numpy(np.int64) for name in ("start", "end"))
    table["start"], table["end"] = stamps(record, start), stamps(record, end)
    for index, row in table[table[["offset", "scale"]].notna().any(axis=1)].iterrows():
        table.at[index, "adjust"] = _entry(row, record)
    if len(stray):
        evidence = (
            "Stamped far outside the rest of the record: a clock that was reset, or a typing error."
        )
        stray = stray.assign(kind="stray", verdict="rejected", evidence=evidence)
        table = pd.concat([table, stray.reindex(columns=COLUMNS)]).infer_objects()
    table = table[table["site"].isin(list(record.sites))]
    return table.sort_values(["site", "variable", "start"], kind="stable", ignore_index=True)


def stamps(record: Record, time: np.ndarray) -> pd.DatetimeIndex | None:
    """Instants as the record gives them: in UTC or as local dates, and none without a clock."""
    if record.daily:
        return record.local(instants(time)).floor("D")
    return instants(time) if record.step else None


def stamp_text(moment: pd.Timestamp, timezone: str | None) -> str:
    """A time of the results as a correction takes it: a date, or a local time with its offset."""
    if moment.tz is None:
        return str(moment.date())
    return moment.tz_convert(timezone).isoformat(" ", "seconds" if moment.second else "minutes")


def _entry(row: pd.Series, record: Record) -> str:
    """The entry of `clean.adjust` that undoes a finding, as one line of YAML."""
    ends = [f"{end}: '{stamp_text(row[end], record.timezone)}'" for end in ("start", "end")]
    names = [
        f"{key}s: [{json.dumps(row[key], ensure_ascii=False)}]" for key in ("site", "variable")
    ]
    amounts = [f"{key}: {row[key]:.3g}" for key in ("offset", "scale") if pd.notna(row[key])]
    ramp = ["ramp: true"] if row["kind"] == "drift" else []
    return "{" + ", ".join([*ends, *names, *amounts, *ramp, f"reason: {row['kind']}"]) + "}"
