"""Plant spikes and stuck runs in real temperatures, and count what the checks and SaQC reject."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.records import PEERS_PYTHON, print_table
from fairweather.clean.dataset import clean
from fairweather.config import build_config, defaults, load_config
from fairweather.prepare import read_raw
from fairweather.record.ingested import Ingested

SEED, PLANTINGS = 7, 8
METHODS = ("Fairweather", "SaQC", "SaQC with UniLOF")


def hourly(name: str, *more: str) -> Ingested:
    """A shipped dataset, or the ISD-Lite files in some folders of data/raw."""
    config = load_config()
    if name not in config.datasets:
        source = {
            "files": [f"data/raw/{each}/*.gz" for each in (name, *more)],
            "format": "isd_lite",
        }
        entry = {"timezone": "UTC", "step": "1h", "sources": [source]}
        config = build_config({"datasets": {name: entry}})
    return read_raw(config, name)


def temperatures(name: str) -> Ingested:
    """An hourly record's temperatures and nothing else, so that both tools see the same."""
    ingested = hourly(name)
    table = ingested.table[["site", "time", "source", "file", "line", "air_temperature"]].dropna()
    return ingested._replace(table=table.sort_values(["site", "time"], ignore_index=True))


def plant(table: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Make about 1% of readings stuck, 18 at a time, and 0.5% spikes of 8 to 15 degC."""
    rng = np.random.default_rng(seed)
    value, site = table["air_temperature"].to_numpy(copy=True), table["site"].to_numpy()
    fault = np.full(len(value), "", dtype=object)
    for start in rng.choice(len(value) - 18, len(value) // 1800, replace=False):
        run = slice(start, start + 18)
        if site[start] == site[start + 17] and not any(fault[run]):
            value[run], fault[run] = value[start], "stuck"
    spikes = rng.choice(np.flatnonzero(fault == ""), len(value) // 200, replace=False)
    value[spikes] += rng.choice([-1, 1], len(spikes)) * rng.uniform(8, 15, len(spikes))
    fault[spikes] = "spike"
    return table.assign(air_temperature=value, fault=fault)


def flag(ingested: Ingested) -> pd.DataFrame:
    """The table, with a column that says which readings Fairweather rejects by default."""
    config = load_config()
    step = config.datasets["new_york"].step
    record = clean(
        ingested, defaults("clean"), step=step, timezone="UTC", variables=config.variables
    ).record
    flags = record.table.assign(Fairweather=record.table["air_temperature"].isna())
    return ingested.table.merge(flags[["site", "time", "Fairweather"]])


def with_saqc(table: pd.DataFrame, script: str = "saqc_checks.py") -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.parquet"
        table.to_parquet(path)
        peer = Path(__file__).parent / "peers" / script
        subprocess.run([PEERS_PYTHON, "-W", "ignore", peer, path, path], check=True)
        return pd.read_parquet(path)


def by_kind(ingested: Ingested) -> pd.Series:
    """The percentage rejected of each kind of fault, and of 7 degC swings, over many plantings."""
    rows, tables = ingested.table["air_temperature"].notna(), []
    for seed in range(SEED, SEED + PLANTINGS):
        table = plant(ingested.table[rows].sort_values(["site", "time"]), seed)
        sound = table[table["fault"].eq("").rolling(5, center=True).min() == 1]
        swings = sound.sample(frac=0.001, random_state=seed).index
        table.loc[swings, "air_temperature"] += np.resize([7, -7], len(swings))
        table.loc[swings, "fault"] = "swing"
        table = pd.concat([table, ingested.table[~rows]], ignore_index=True)
        tables.append(flag(ingested._replace(table=table)))
    share = 100 * pd.concat(tables).groupby("fault")["Fairweather"].mean()
    return share.rename({"": "others"})


def main() -> None:
    rows = []
    for name, whole in [("new_york", False), ("miami", False), ("el_paso", False), ("miami", True)]:
        ingested = temperatures(name)
        table = ingested.table.round({"air_temperature": 0 if whole else 6})
        table = with_saqc(flag(ingested._replace(table=plant(table, SEED))))
        faulty = table["fault"] != ""
        for method in METHODS:
            share = 100 * table[method].groupby(table["fault"]).mean()
            rows.append(
                {
                    "record": name + ", whole degrees" * whole,
                    "method": method,
                    "faulty caught, %": 100 * table.loc[faulty, method].mean(),
                    "spikes, %": share["spike"],
                    "stuck, %": share["stuck"],
                    "others rejected, %": share[""],
                }
            )
    print_table(pd.DataFrame(rows))
    kinds = {
        f"{name}, {sensors}": by_kind(read(name))
        for name in ("new_york", "miami", "el_paso")
        for sensors, read in (("temperature alone", temperatures), ("all sensors", hourly))
    }
    print_table(pd.DataFrame(kinds).T.reset_index(names="rejected, %"))


if __name__ == "__main__":
    main()
