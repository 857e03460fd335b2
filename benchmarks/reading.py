"""Time reading and cleaning: Vlinder beside MetObs, and 5 million rows beside `read_csv`."""

import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import yaml

from benchmarks.costs import Cost, measure, snakemake
from benchmarks.records import PEERS_PYTHON, print_table
from fairweather.config import Config, build_config
from fairweather.prepare import prepare
from fairweather.storage.raw import find_files

READ_CSV = """
import sys, time, pandas
started = time.perf_counter()
pandas.read_csv(sys.argv[1], parse_dates=["time"])
print(time.perf_counter() - started)
"""
VLINDER = ["data/raw/vlinder/demo_datafile.csv", "data/raw/vlinder/demo_metadatafile.csv"]
UNITS = {"air_temperature": "degC", "relative_humidity": "percent", "air_pressure": "hPa"}


def vlinder_config() -> Config:
    """The four variables that MetObs' own template reads, and the checks that it is given."""
    source = {
        "files": VLINDER[0],
        "site_column": "Vlinder",
        "time": ["Datum", "Tijd (UTC)"],
        "columns": {
            "air_temperature": {"from": "Temperatuur", "unit": "degC"},
            "relative_humidity": {"from": "Vochtigheid", "unit": "percent"},
            "wind_speed": {"from": "Windsnelheid", "unit": "km/h"},
            "wind_direction": {"from": "Windrichting", "unit": "degree"},
        },
    }
    entry = {"timezone": "UTC", "step": "5min", "sources": [source]}
    checks = {"checks": ["range", "stuck", "spike", "step"]}
    return build_config({"datasets": {"vlinder": entry | {"clean": checks}}})


def time_vlinder() -> None:
    """Print the seconds after the imports, as `peers/metobs_checks.py` does."""
    config = vlinder_config()
    for stage in ("ingest", "clean"):
        import_module(f"fairweather.{stage}.dataset")
    started = time.perf_counter()
    prepare(config, "vlinder")
    print(time.perf_counter() - started)


def compare(costs: dict[str, Cost]) -> None:
    """Print two costs, and the second over the first."""
    table = pd.DataFrame(costs.values(), index=list(costs))
    table.loc["ratio"] = table.iloc[1] / table.iloc[0]
    print_table(table.reset_index(names="work"))


def vlinder() -> None:
    prepare(vlinder_config(), "vlinder")  # retrieves the files, which is not to be timed
    ours = [sys.executable, "-c", "from benchmarks.reading import time_vlinder; time_vlinder()"]
    script = Path(__file__).parent / "peers/metobs_checks.py"
    peer = [PEERS_PYTHON, "-W", "ignore", script, *find_files(VLINDER, "vlinder")]
    compare(
        {"Fairweather": measure(*ours, own_clock=True), "MetObs": measure(*peer, own_clock=True)}
    )


def write_network(folder: Path, sites: int, rows: int) -> None:
    """Simulated five-minute readings with holes and spikes in one CSV file, and its config."""
    from fairweather.simulate.weather import Climate, simulate_weather  # imports scipy.signal

    times = pd.date_range("2015-01-01", periods=rows // sites, freq="5min", unit="s")
    with (folder / "network.csv").open("wb") as stream:
        for site in range(sites):
            table = simulate_weather(times, Climate(), seed=1, site=site)[list(UNITS)].round(1)
            chance = np.random.default_rng(site).random(table.shape)
            table = table.mask(chance < 0.02).mask(chance > 0.9999, table + 20)
            table = table.assign(site=f"site{site}").reset_index(names="time")
            options = pyarrow.csv.WriteOptions(include_header=site == 0, quoting_style="none")
            pyarrow.csv.write_csv(pa.Table.from_pandas(table), stream, options)
    columns = {name: {"from": name, "unit": unit} for name, unit in UNITS.items()}
    source = {"files": "network.csv", "site_column": "site", "time": "time", "columns": columns}
    entry = {"timezone": "UTC", "step": "5min", "sources": [source]}
    (folder / "config.yaml").write_text(yaml.safe_dump({"datasets": {"network": entry}}))


def five_million() -> None:
    """The medians of three turns each."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_network(folder, sites=20, rows=5_000_000)
        command = sys.executable, "-c", READ_CSV, folder / "network.csv"
        rounds = [
            (measure(*command, own_clock=True), snakemake(folder, "cleaned", "--forceall"))
            for _ in range(3)
        ]
        bare, ours = (Cost(*each) for each in np.median(rounds, axis=0))
        compare({"read_csv": bare, "snakemake cleaned": ours})


if __name__ == "__main__":
    vlinder()
    five_million()
