"""The same work through `snakemake`, by version 0.1 and by this checkout, in one run.

    python -m benchmarks.release [default] [lyngby] [four_sites] [long_series]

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
from benchmarks.records import print_table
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


def compare(work: Callable[[Path, Path], Cost], released: Path) -> None:
    """Print each version's cost, in an empty folder of its own, and the ratio."""
    costs = {}
    for version, checkout in {"0.1": released, "now": PIPELINE}.items():
        with tempfile.TemporaryDirectory() as folder:
            costs[version] = work(Path(folder), checkout)
    table = pd.DataFrame(costs.values(), index=list(costs))
    table.loc["ratio"] = table.loc["now"] / table.loc["0.1"]
    print_table(table.reset_index(names=work.__name__))


if __name__ == "__main__":
    works = {work.__name__: work for work in (default, lyngby, four_sites, long_series)}
    with tempfile.TemporaryDirectory() as name:
        archive = subprocess.check_output(["git", "-C", PIPELINE, "archive", RELEASE])
        subprocess.run(["tar", "-x", "-C", name], input=archive, check=True)
        for checkout in (Path(name), PIPELINE):
            compileall.compile_dir(checkout / "src", quiet=1)
        for asked in sys.argv[1:] or works:
            compare(works[asked], Path(name))
