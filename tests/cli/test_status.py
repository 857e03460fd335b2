"""`fairweather status` raises the alarm, worst first, from the clean stage's results alone."""

import json

import numpy as np
import pandas as pd
import pytest

from fairweather.cli.main import main
from fairweather.config import load_config
from fairweather.prepare import read_raw

NOW = "2024-02-10T06:00Z"


@pytest.fixture(scope="module")
def folder(new_project):
    """A simulated network with a site for each trouble, a sound dataset, and one not yet run."""
    project = new_project()
    time = pd.date_range("2024-01-01", "2024-02-10", freq="h", tz="UTC", inclusive="left")
    rng = np.random.default_rng(0)
    tables = {
        site: pd.DataFrame({"site": site, "time": time, "volts": 12.8}).assign(
            wind=rng.uniform(1, 6, len(time)).round(1)
        )
        for site in ("fine", "flat", "patchy", "seized", "silent")
    }
    tables["flat"].loc[950:, "volts"] = 11.1
    tables["patchy"].loc[800:883, "wind"] = np.nan
    tables["seized"].loc[600:, "wind"] = 0
    tables["silent"] = tables["silent"][:720]
    project.write("all.csv", pd.concat(tables.values()).to_csv(index=False))
    project.write("fine.csv", tables["fine"].to_csv(index=False))
    columns = {
        "wind_speed": {"from": "wind", "unit": "m/s"},
        "battery_voltage": {"from": "volts", "unit": "V"},
    }
    source = {"time": "time", "site_column": "site", "columns": columns}
    datasets = {
        name: {"timezone": "UTC", "step": "1h", "sources": [{"files": file, **source}]}
        for name, file in {"net": "all.csv", "sound": "fine.csv", "new": "fine.csv"}.items()
    }
    config = load_config(project.write("config.yaml", {"datasets": datasets}))
    for name in ("net", "sound"):
        status = config.clean_plan(name).run(read_raw(config, name)).status
        project.write(f"results/{name}/quality/status.json", status.model_dump_json())
    return project.folder


@pytest.fixture
def status(folder, capsys):
    def run(*words, now=NOW):
        with pytest.raises(SystemExit) as stop:
            main(["status", "--config", str(folder / "config.yaml"), "--now", now, *words])
        return stop.value.code, capsys.readouterr().out

    return run


def test_sites_come_worst_first_with_their_reasons(status):
    code, text = status("--json")
    entries = json.loads(text)
    assert code == 1
    assert [(each["site"], each["state"]) for each in entries] == [
        (None, "not built"),
        ("silent", "silent"),
        ("seized", "faulty"),
        ("patchy", "incomplete"),
        ("flat", "low battery"),
        ("fine", "ok"),
        ("fine", "ok"),
    ]
    assert entries[1]["age_hours"] == 247
    assert entries[3]["completeness"] == {"wind_speed": 0.5, "battery_voltage": 1}


def test_the_text_names_each_trouble(status):
    text = status("net")[1]
    assert text.startswith("net, silent: SILENT\n  ! silent for 10.3 days")
    assert "wind speed is rejected (dead) from 2024-01-26 to 2024-02-09" in text
    assert "the battery fell to 11.1 V" in text


def test_a_sound_station_passes_until_its_readings_grow_old(status):
    assert status("sound")[0] == 0
    assert status("sound", now="2024-02-13T00:00Z")[0] == 1


def test_a_misspelt_dataset_is_refused(status):
    assert "'sound'" in status("suond")[0]
