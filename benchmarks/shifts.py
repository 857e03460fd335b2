"""Plant shifts and drifts in airports' records, and count what the checks and SaQC find.

A trial has one fault in temperature and one in pressure. It counts as found if a finding of the
right sign overlaps it at the right site, and the unaltered record has none like it.
"""

from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.checks import hourly, with_saqc
from benchmarks.records import print_table
from fairweather.clean.dataset import clean
from fairweather.config import defaults, load_config
from fairweather.record.ingested import Ingested

SEED, TRIALS = 11, 24
SIZES = {"air_temperature": (1.5, 3), "air_pressure": (0.8, 2)}
KEYS, WIND = ["site", "time", "source", "file", "line"], ["wind_speed", "wind_direction"]
#: Groups of airports that lie hundreds of kilometres apart, by their USAF numbers.
FAR = {
    "Midwest": ("724230", "724460", "725300", "725500", "726580"),
    "Southwest": ("722780", "722880", "723650", "723723", "723860"),
    "Northwest": ("725776", "726797", "726930", "727730", "727845"),
    "Rockies": ("723650", "724676", "724677", "725700", "726625"),
}
FAR_TRIALS, SHORT_TRIALS = 8, 160
VARIABLES = load_config().variables


def network(ingested: Ingested, *more: str) -> Ingested:
    """The airports' temperature, pressure and wind, and any `more` variables."""
    names = [*SIZES, *WIND, *more]
    table = ingested.table[[*KEYS, *names]].dropna(subset=names, how="all")
    return ingested._replace(table=table.reset_index(drop=True))


def draw(table: pd.DataFrame, trials: int, seed: int) -> pd.DataFrame:
    """The faults: half are shifts, and half grow steadily to their size and are then mended."""
    rng, rows = np.random.default_rng(seed), []
    first, last = table["time"].agg(["min", "max"])
    for trial in range(trials):
        for variable, sizes in SIZES.items():
            length = pd.Timedelta(days=rng.uniform(45, 150))
            start = first + rng.uniform() * (last - first - length)
            site, sign = rng.choice(table["site"].unique()), rng.choice([-1, 1])
            kind, size = ("shift", "drift")[trial % 2], sign * rng.uniform(*sizes)
            rows.append((trial, site, variable, kind, start, start + length, size))
    return pd.DataFrame(rows, columns=["trial", "site", "variable", "kind", "start", "end", "size"])


def plant(table: pd.DataFrame, faults: pd.DataFrame) -> pd.DataFrame:
    table = table.copy()
    for fault in faults.itertuples():
        share = (table["time"] - fault.start) / (fault.end - fault.start)
        within = (table["site"] == fault.site) & share.between(0, 1)
        table[fault.variable] += fault.size * within * (share if fault.kind == "drift" else 1)
    return table


def findings(ingested: Ingested, table: pd.DataFrame) -> pd.DataFrame:
    """The shifts and drifts that Fairweather reports. The wind is only there to inform them."""
    settings = defaults("clean", thresholds={"wind_speed": {"gain": None}})
    found = clean(
        ingested._replace(table=table),
        settings,
        step=timedelta(hours=1),
        timezone="America/New_York",
        variables=VARIABLES,
    ).findings
    return found[found["kind"].isin(["shift", "drift"])]


def matches(faults: pd.DataFrame, found: pd.DataFrame, unaltered: pd.DataFrame) -> pd.DataFrame:
    """Each fault with the finding, if any, that names it. Both have the column `trial`."""
    old = found.merge(unaltered, "left", ["site", "variable"], suffixes=("", "_old"))
    near = [(old[end] - old[f"{end}_old"]).abs() < timedelta(days=7) for end in ("start", "end")]
    new = old[~(near[0] & near[1]).groupby([old[key] for key in found]).transform("any")]
    both = faults.reset_index().merge(
        new, on=["trial", "site", "variable"], suffixes=("", "_found")
    )
    right = (both["start_found"] < both["end"]) & (both["end_found"] > both["start"])
    right &= both["size"] * both["size_found"] > 0
    columns = ["start_found", "end_found", "size_found"]
    return faults.join(both[right].drop_duplicates("index").set_index("index")[columns])


def score(faults: pd.DataFrame, found: pd.DataFrame, series_years: int) -> dict[str, Any]:
    """`found` has the unaltered record's findings as trial -1."""
    found = found[["trial", "site", "variable", "start", "end", "size"]]
    unaltered = found[found["trial"] < 0].drop(columns="trial")
    each = matches(faults, found[found["trial"] >= 0], unaltered)
    hit = each["size_found"].notna()
    return {
        **{f"{kind}s found": f"{h.sum()} of {len(h)}" for kind, h in hit.groupby(each["kind"])},
        "found, %": 100 * hit.mean(),
        "unaltered findings": len(unaltered),
        "series-years": series_years,
        "median error of size, %": 100 * (each["size_found"] / each["size"] - 1).abs().median(),
        "of end, days": (each["end_found"] - each["end"]).abs().median() / timedelta(days=1),
    }


def far_apart() -> pd.DataFrame:
    """The same faults where the witnesses have other weather. The dew point is judged too."""
    ingested, rows = network(hourly("airports"), "dew_point"), []
    for seed, (name, sites) in enumerate(FAR.items(), SEED):
        table = ingested.table[ingested.table["site"].str.startswith(sites)]
        faults, unaltered = draw(table, FAR_TRIALS, seed), findings(ingested, table)
        found = pd.concat(
            findings(ingested, plant(table, own)).assign(trial=trial)
            for trial, own in faults.groupby("trial")
        )
        columns = ["site", "variable", "start", "end", "size"]
        each = matches(faults, found[["trial", *columns]], unaltered[columns])
        hits = each.groupby("variable")["size_found"].count()
        rows.append({"network": name, **hits, "of": FAR_TRIALS, "unaltered": len(unaltered)})
    return pd.DataFrame(rows)


def short_records(ingested: Ingested) -> pd.DataFrame:
    """Lasting steps and mended drifts of 2 to 4 degC, in 3 to 16 months of three airports."""
    rng, whole, rows = np.random.default_rng(SEED), ingested.table.drop(columns="air_pressure"), []
    first, last = whole["time"].agg(["min", "max"])
    for trial in range(SHORT_TRIALS):
        length = pd.Timedelta(days=rng.uniform(90, 490))
        begins = first + rng.uniform() * (last - first - length)
        sites = rng.choice(whole["site"].unique(), 3, replace=False)
        table = whole[whole["site"].isin(sites) & whole["time"].between(begins, begins + length)]
        edge, size = begins + rng.uniform(0.5, 0.85) * length, rng.uniform(2, 4)
        size *= rng.choice([-1, 1])
        kind = ("shift", "drift")[trial % 2]
        ramp = min(pd.Timedelta(days=rng.uniform(30, 150)), 0.4 * length)
        start, end = (edge, last) if kind == "shift" else (edge - ramp, edge)
        fault = {"site": sites[0], "variable": "air_temperature", "kind": kind, "size": size}
        found = findings(ingested, plant(table, pd.DataFrame([fault]).assign(start=start, end=end)))
        at_edge = found[["start", "end"]].sub(edge).abs().min(axis=1) < timedelta(days=7)
        offsets = found.loc[at_edge & (found["site"] == sites[0]), "offset"] * size
        outcomes = {
            "missed": offsets.empty,
            "wrong sign": (offsets > 0).any(),
            "right sign": (offsets < 0).any(),
            "no correction": True,
        }
        rows.append((kind, max(outcomes, key=outcomes.__getitem__)))
    return pd.DataFrame(rows, columns=["planted", "outcome"]).value_counts().unstack().reset_index()


def main() -> None:
    ingested = network(hourly("miami", "miami_more"))
    table, faults = ingested.table, draw(ingested.table, TRIALS, SEED)
    tables = {-1: table} | {trial: plant(table, own) for trial, own in faults.groupby("trial")}
    years = len(SIZES) * table["site"].nunique() * 4
    found = pd.concat([findings(ingested, t).assign(trial=n) for n, t in tables.items()])
    rows = [{"method": "Fairweather", **score(faults, found, years)}]
    daily = pd.concat(
        t.groupby(["site", t["time"].dt.floor("D")])[list(SIZES)].mean().assign(trial=n)
        for n, t in tables.items()
    )
    for method, found in with_saqc(daily.reset_index(), "saqc_shifts.py").groupby("method"):
        rows.append({"method": method, **score(faults, found, years)})
    print_table(pd.DataFrame(rows), digits=1)
    print_table(far_apart())
    print_table(short_records(ingested))


if __name__ == "__main__":
    main()
