"""Rain that a counter measured across an outage: its amount is known, and its timing is not."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairweather.record import Record


def _is_shared(record: Record, name: str) -> np.ndarray:
    source = record.table.get(f"{name}_source")
    if source is None or record.variables[name].average != "sum":
        return np.zeros(len(record.table), dtype=bool)
    return ((source == "filled") & record.table[name].notna()).to_numpy()


def without_shares(record: Record) -> Record:
    """The record with those steps missing, so that no model learns a drizzle from them."""
    masks = {name: _is_shared(record, name) for name in record.variables}
    kept = {name: record.table[name].mask(mask) for name, mask in masks.items() if mask.any()}
    return replace(record, table=record.table.assign(**kept)) if kept else record


def shares(record: Record, name: str) -> pd.DataFrame:
    """Those steps' `value`, `lower`, `upper`, `error` and `source`, by row of the clean table.

    A step had between none and all of its outage's amount. The error is that if one had all.
    """
    rows = np.flatnonzero(_is_shared(record, name))
    value = pd.Series(record.table[name].to_numpy(float)[rows], rows)
    outages = value.groupby([record.table["site"].array[rows], rows - np.arange(len(rows))])
    total, steps = outages.transform("sum"), outages.transform("size")
    columns = {"value": value, "lower": 0.0, "upper": total}
    return pd.DataFrame(columns).assign(error=total * np.sqrt(steps - 1) / steps, source="shared")
