"""Producers' own exports give the values in `exports/facts.tsv` after `add`, with no edits."""

import csv
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fairweather.cli.add import add
from fairweather.config import load_config
from fairweather.errors import UserError
from fairweather.prepare import read_raw


def outcome(path: Path, zone: str, facts: list, folder: Path) -> str:
    """`right`, `asks`, `refuses` with the cause, or `wrong` with the facts that were missed."""
    config = folder / "config.yaml"
    try:
        if "FILL_IN" in add([path], "s", zone, config):
            return "asks"
        ingested = read_raw(load_config(config), "s")
    except UserError as error:
        return f"refuses: {error}"
    table, missed = ingested.table, []
    moved = " ".join(ingested.ledger["moved"]).split()
    preset = load_config(config).datasets["s"].sources[0].defaults
    for when, variable, value in facts:
        stamp = pd.Timestamp(when) if "T" in when else pd.Timestamp(when, tz=zone)
        rows = table[table[variable].notna()] if variable in table else table[:0]
        # An airport's hourly rain stays at its report's stamp.
        hourly = variable == "precipitation" and "'running_total': 'hourly'" in repr(preset)
        if variable in moved and not (hourly and (rows["time"] == stamp).any()):
            # To the start of the interval that ends at the stamp.
            rows = rows[(rows["time"] < stamp) & (rows["time"] >= stamp - pd.Timedelta("1h"))]
            stamp = rows["time"].max()
        found = rows.loc[rows["time"] == stamp, variable] if len(rows) else []
        if not np.isclose(found, value, rtol=2e-3, atol=0.011).any():
            missed.append((when, variable, value, list(found)))
    return f"wrong: {missed}" if missed else "right"


@pytest.mark.slow
def test_exports_give_their_facts_or_ask_and_none_is_wrong(real_data, tmp_path):
    with (real_data / "exports/facts.tsv").open(newline="") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))
    for number, row in enumerate(rows):
        (folder := tmp_path / str(number)).mkdir()
        path = real_data / "exports" / row["file"]
        row["outcome"] = outcome(path, row["timezone"], json.loads(row["facts"]), folder)
    assert not [row for row in rows if row["outcome"].startswith("wrong")]
    plain = [row for row in rows if not row["asks"]]
    assert np.mean([row["outcome"] == "right" for row in plain]) >= 0.95
    assert not [
        r for r in rows if r["outcome"].startswith("refuses") and "refused" not in r["asks"]
    ]
