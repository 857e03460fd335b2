"""Time and peak memory of every stage and analysis, on simulated data.

    python -m benchmarks.speed [stages] [commands] [network]

With no argument all three run. Use a quiet machine. Memory is that of the largest process.
"""

import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from benchmarks.costs import BIN, measure, snakemake
from benchmarks.records import print_table
from fairweather.config.text import shipped
from fairweather.record.variables import built_in
from fairweather.simulate.weather import Climate, simulate_weather

WEATHER = ["air_temperature", "dew_point", "relative_humidity", "air_pressure"]
HOURLY = {
    "fill": {"variables": ["air_temperature"]},
    "clouds": {},
    "calibrate": {},
    "trees": {"targets": {"pm25_reference": {"features": ["pm25_sensor", "relative_humidity"]}}},
}
DAILY = {"seasons": {}, "forecast": {"variables": ["air_temperature"]}}


def network(folder: Path, sites: int, years: int, step: str, names: list[str]) -> dict[str, Any]:
    """Write a CSV file a site, 5% of it lost in outages, and return the dataset's entry."""
    times = pd.date_range("1960-01-01", periods=years * 8760, freq="h", tz="UTC")
    positions = {}
    for site in range(sites):
        rng = np.random.default_rng(site)
        table = simulate_weather(times, Climate(), seed=1, site=site)
        table["pm25_reference"] = 8 * np.exp((table["air_pressure"] - 1013) / 8)
        swelling = 1.2 + table["relative_humidity"] / 100 + rng.normal(0, 0.1, len(times))
        table["pm25_sensor"] = table["pm25_reference"] * swelling
        for start in rng.integers(len(times), size=12 * years):
            table.iloc[start : start + rng.choice([1, 3, 6, 24, 150])] = np.nan
        table = table[names].resample(step).mean().dropna().round(2).tz_localize(None)
        table.to_csv(folder / f"s{site}.csv", index_label="time")
        positions[f"s{site}"] = {"latitude": 45 + site // 15 / 5, "longitude": site % 15 / 5}
    columns = {name: {"from": name, "unit": built_in()[name].unit} for name in names}
    source = {"files": "s*.csv", "site_pattern": r"s\d+", "time": "time", "columns": columns}
    return {"timezone": "UTC", "step": step, "sites": positions, "sources": [source]}


def configure(folder: Path, datasets: dict[str, Any]) -> None:
    (folder / "config.yaml").write_text(yaml.safe_dump({"datasets": datasets}))


def stage_costs(kind: str, rows: int, sites: int) -> dict[str, tuple[float, float, float]]:
    """For each stage: seconds through snakemake, seconds in the library, and megabytes."""
    with tempfile.TemporaryDirectory() as name:
        folder, targets = Path(name), {}
        if kind == "hourly":
            names = [*WEATHER, "cloud_cover", "pm25_sensor", "pm25_reference"]
            entry = network(folder, 3 * sites, rows, "1h", names) | {"analyses": HOURLY}
            targets = {"ingest": "ingested.parquet", "clean": "quality/section.json"}
        elif kind == "daily":
            entry = network(folder, 2 * sites, 6 * rows, "1D", WEATHER) | {"analyses": DAILY}
        else:
            entry = shipped()["datasets"]["forte_simulated"]
            entry = entry | {"simulate": entry["simulate"] | {"size": 30 * rows}}
        configure(folder, {"d": entry})
        if kind != "hourly":
            snakemake(folder, "cleaned")
        targets |= {analysis: f"{analysis}/section.json" for analysis in entry["analyses"]}
        if kind == "hourly":
            targets |= {"publish": "publish/section.json", "report": "report.html"}
        costs = {}
        for stage, target in targets.items():
            earlier = set(folder.glob("logs/**/*.log"))
            cost = snakemake(folder, f"results/d/{target}")
            logs = [log.read_text() for log in set(folder.glob("logs/**/*.log")) - earlier]
            library = sum(float(re.findall(r"done in (\S+) s", log)[-1]) for log in logs)
            costs[stage] = cost.seconds, library, cost.megabytes
        return costs


def stages() -> None:
    """Each stage on a small input, and its growth with ten times the rows and the sites."""
    rows = []
    for kind in ("hourly", "daily", "passes"):
        small = stage_costs(kind, 1, 1)
        large = {"10 × rows": stage_costs(kind, 10, 1)}
        if kind != "passes":
            large["10 × sites"] = stage_costs(kind, 1, 10)
        for stage, costs in small.items():
            row = dict(zip(["snakemake (s)", "library (s)", "MB"], costs, strict=True))
            for size, grown in large.items():
                row[size] = " / ".join(f"{x:.1f}" for x in np.divide(grown[stage], costs))
            rows.append({"Stage": stage, **row})
    print_table(pd.DataFrame(rows).fillna(""), digits=1)


def commands() -> None:
    """What the quick commands cost, and a run with nothing to do."""
    with tempfile.TemporaryDirectory() as name:
        folder, command = Path(name), BIN / "fairweather"
        entry = network(folder, 1, 6, "1h", WEATHER)
        entry |= {"analyses": {"fill": {}}, "clean": {"status": {"silent": None}}}
        export = (folder / "s0.csv").read_text().partition("\n")[2]
        header = "Time,Temperature (C),Dew point (C),Humidity (%),Pressure (hPa)\n"
        (folder / "export.csv").write_text(header + export)
        configure(folder, {"d": entry})
        snakemake(folder)
        config = "--config", folder / "config.yaml"
        add = "add", folder / "export.csv", "--name", "new", "--timezone", "UTC"
        costs = {
            "A run with nothing to do": snakemake(folder),
            "`fairweather --help`": measure(command, "--help"),
            "`fairweather status`": measure(command, "status", *config),
            f"`fairweather add`, {len(export) / 1e6:.1f} MB": measure(command, *add, *config),
        }
        configure(folder, {f"d{index}": entry for index in range(500)})
        costs["A dry run of 500 datasets"] = snakemake(folder, "--dry-run")
    print_table(pd.DataFrame([{"Work": work, **cost._asdict()} for work, cost in costs.items()]))


def large_network() -> None:
    """200 sites and 5 years of hourly data: clean, fill the temperature, report."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        entry = network(folder, 200, 5, "1h", WEATHER[:3])
        configure(folder, {"d": entry | {"analyses": {"fill": HOURLY["fill"]}}})
        cost = snakemake(folder)
        page = (folder / "results/d/report.html").stat().st_size / 1e6
    print_table(pd.DataFrame([{"Work": "200 sites, 5 years", **cost._asdict(), "page (MB)": page}]))


if __name__ == "__main__":
    parts = {"stages": stages, "commands": commands, "network": large_network}
    for part in sys.argv[1:] or parts:
        parts[part]()
