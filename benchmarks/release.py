"""The same work through `snakemake`, by version 0.1 and by this checkout, in one run.

    python -m benchmarks.release [default] [lyngby] [four_airports] [four_sites] [long_series]

With no argument all run. It needs git's history, and a quiet machine.
"""

import compileall
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.costs import Cost, snakemake
from benchmarks.records import example, print_table
from benchmarks.speed import WEATHER, configure, network
from fairweather import PIPELINE
from fairweather.simulate.weather import Climate, simulate_weather

#: The commit of version 0.1.
RELEASE = "d1b067d"
FILLED = "results/d/fill/filled.parquet"


def default(folder: Path, checkout: Path) -> Cost:
    return snakemake(folder, checkout=checkout)


def lyngby(folder: Path, checkout: Path) -> Cost:
    """The example, with its published study. Getting its files is not timed."""
    config = "--configfile", checkout / "examples/lyngby.yaml"
    snakemake(folder, *config, "--until", "retrieve", checkout=checkout)
    return snakemake(folder, *config, checkout=checkout)


def four_airports(folder: Path, checkout: Path) -> Cost:
    """Four of Miami's airports, a year and five variables, from CSV to filled.parquet."""
    record = example("miami")
    names = ["air_temperature", "dew_point", "air_pressure", "wind_speed", "wind_direction"]
    sites = dict(list(record.sites.items())[:4])
    table = record.table.loc[record.table["site"].isin(sites), ["site", "time", *names]]
    table.to_csv(folder / "airports.csv", index=False)
    columns = {name: {"from": name, "unit": record.variables[name].unit} for name in names}
    entry = {
        "timezone": record.timezone,
        "step": "1h",
        "sites": {name: site.model_dump(exclude={"role"}) for name, site in sites.items()},
        "sources": [
            {"files": "airports.csv", "site_column": "site", "time": "time", "columns": columns}
        ],
        "analyses": {"fill": {}},
    }
    configure(folder, {"d": entry})
    return snakemake(folder, FILLED, checkout=checkout)


def four_sites(folder: Path, checkout: Path) -> Cost:
    """Four simulated hourly sites, a year and five variables, from CSV to filled.parquet."""
    entry = network(folder, 4, 1, "1h", [*WEATHER, "wind_speed"])
    configure(folder, {"d": entry | {"analyses": {"fill": {}}}})
    return snakemake(folder, FILLED, checkout=checkout)


def long_series(folder: Path, checkout: Path) -> Cost:
    """Filling 3.4 million simulated minutes of one temperature. Cleaning is not timed."""
    entry = network(folder, 1, 1, "1min", WEATHER[:1])
    times = pd.date_range("2015-01-01", periods=3_400_000, freq="min")
    table = simulate_weather(times, Climate(), seed=1, site=0)[WEATHER[:1]].round(2)
    rng = np.random.default_rng(0)
    for start in rng.integers(len(times), size=400):
        table.iloc[start : start + rng.choice([1, 10, 60, 360, 1440])] = np.nan
    table.dropna().to_csv(folder / "s0.csv", index_label="time")
    configure(folder, {"d": entry | {"analyses": {"fill": {}}}})
    snakemake(folder, "cleaned", checkout=checkout)
    return snakemake(folder, FILLED, checkout=checkout)


def compare(work: Callable[[Path, Path], Cost], released: Path, rounds: int) -> None:
    """Print each version's median cost, and the ratio. They take turns, in empty folders."""
    costs = []
    for version, checkout in [("0.1", released), ("now", PIPELINE)] * rounds:
        with tempfile.TemporaryDirectory() as folder:
            costs.append(pd.Series(work(Path(folder), checkout)._asdict(), name=version))
    table = pd.DataFrame(costs).groupby(level=0).median()
    table.loc["ratio"] = table.loc["now"] / table.loc["0.1"]
    print_table(table.reset_index(names=work.__name__))


if __name__ == "__main__":
    rounds = {default: 1, lyngby: 1, four_airports: 3, four_sites: 3, long_series: 1}
    works = {work.__name__: work for work in rounds}
    with tempfile.TemporaryDirectory() as name:
        archive = subprocess.check_output(["git", "-C", PIPELINE, "archive", RELEASE])
        subprocess.run(["tar", "-x", "-C", name], input=archive, check=True)
        for checkout in (Path(name), PIPELINE):
            compileall.compile_dir(checkout / "src", quiet=1)
        for asked in sys.argv[1:] or works:
            compare(works[asked], Path(name), rounds[works[asked]])
