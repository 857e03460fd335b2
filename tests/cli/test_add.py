"""`fairweather add` writes what the files say, marks what they do not, and changes nothing else."""

import contextlib

import pandas as pd
import pytest
import yaml

from fairweather.cli.add import add
from fairweather.config import load_config
from fairweather.errors import UserError
from fairweather.prepare import prepare

TIMES = pd.date_range("2021-03-01", periods=600, freq="10min")


@pytest.fixture
def added(tmp_path):
    def added(*texts, config="", zone="Europe/Berlin"):
        paths = [tmp_path / f"my data/log_{2021 + i}.csv" for i in range(len(texts))]
        paths[0].parent.mkdir(exist_ok=True)
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        (tmp_path / "config.yaml").write_text(config)
        message = add(paths, "roof", zone, tmp_path / "config.yaml")
        return yaml.safe_load((tmp_path / "config.yaml").read_text())["datasets"]["roof"], message

    return added


def log(header="Date;Time;Logger;Temp (°F);RH", stamp="%Y-%m-%d;%H:%M", times=TIMES):
    rows = (
        f"{time:{stamp}};{site};{50 + i % 7};{60 + i % 5}\n"
        for site in "ab"
        for i, time in enumerate(times)
    )
    return f"Roof log\n{header}\n" + "".join(rows)


def test_a_table_that_states_its_units_is_ready_to_run(added, tmp_path):
    entry, message = added(log(), log(times=TIMES + pd.Timedelta("5D")))
    assert entry["step"] == "10min"
    assert entry["sources"] == [
        {
            "files": "my data/log_202*.csv",
            "site_column": "Logger",
            "time": ["Date", "Time"],
            "columns": {
                "air_temperature": {"from": "Temp (°F)", "unit": "degF"},
                "relative_humidity": {"from": "RH", "unit": "percent"},
            },
        }
    ]
    assert "fill" in entry["analyses"]
    assert "2,400 rows of 2 sites" in message
    with contextlib.chdir(tmp_path):
        assert prepare(load_config("config.yaml"), "roof").table["air_temperature"][0] == 10


def test_what_the_file_does_not_say_is_marked_and_named_by_the_config_check(added, tmp_path):
    _, message = added(log("Date;Time;Logger;Temp;RH", "%d/%m/%Y;%H:%M", TIMES[:99]), zone=None)
    with pytest.raises(UserError) as error:
        load_config(tmp_path / "config.yaml")
    for key in ("timezone", "sources.0.time_format", "sources.0.columns.air_temperature.unit"):
        assert f"datasets.roof.{key}" in str(error.value)
        assert f"datasets.roof.{key}" in message


def test_campbells_usual_names_are_mapped(added):
    names = "AirTF_Avg,RH,WS_ms_S_WVT,WindDir_D1_WVT,BP_mbar,Rain_in_Tot,SlrW_Avg,PTemp_C"
    units = "Deg F,%,meters/second,Deg,mbar,inch,W/m^2,Deg C"
    rows = "".join(f"{time},50,60,2,90,1000,0,100,20\n" for time in TIMES[:3])
    entry, _ = added(f"TOA5,roof\nTIMESTAMP,{names}\nTS,{units}\n{',Avg' * 8}\n{rows}")
    columns = entry["sources"][0]["columns"]
    assert {name: column["unit"] for name, column in columns.items()} == {
        "air_temperature": "degF",
        "relative_humidity": "percent",
        "wind_speed": "m/s",
        "wind_direction": "degree",
        "air_pressure": "hPa",
        "precipitation": "inch",
        "shortwave_down": "W/m^2",
    }


OLD = "old: {sources: [{files: a, site: 0123, format: knmi}]}"


@pytest.mark.parametrize(
    "config",
    [
        "# mine\n",
        "# mine\ndatasets:",
        "datasets: {}  # mine\nclean: {checks: []}\n",
        f"datasets:\n    # mine\n    {OLD}  # é\n\n# next\nclean:\n    checks: []\n",
        f"datasets: {{{OLD}}}  # mine\n",
    ],
)
def test_the_users_comments_and_values_stay(added, tmp_path, config):
    added(log(), config=config)
    text = (tmp_path / "config.yaml").read_text()
    assert "# mine" in text
    assert (OLD in text) == (OLD in config)
    assert ("# next\nclean:" in text) == ("# next" in config)


def test_a_name_in_use_or_a_file_that_is_no_table_changes_nothing(added, tmp_path):
    for text, config, message in [
        (log(), "datasets: {roof: {}}\n", "has a dataset 'roof' already"),
        ("Dear diary\n", "# mine\n", r"log_2021\.csv: it is no known format"),
    ]:
        with pytest.raises(UserError, match=message):
            added(text, config=config)
        assert (tmp_path / "config.yaml").read_text() == config


@pytest.mark.parametrize(
    ("pattern", "step", "ready"),
    [
        ("airnow/*", "1h", True),
        ("cloudwatcher/*", "1min", True),
        ("ghcn_cdo/USC*", "1D", False),
        ("ghcn_dly/*", "1D", True),
        ("gsod/*/*", "1D", True),
        ("hobo/*", "15min", True),
        ("iem_asos/*", "1h", True),
        ("knmi/*", "1D", True),
        ("purpleair_sd/*", "2min", True),
        ("toa5/test_raw1.txt", "10min", True),
        ("toa5/test_raw_DataTable2.txt", "10min", False),
        ("weatherlink/*", "5min", False),
    ],
)
def test_every_native_format_is_recognised(real_data, tmp_path, pattern, step, ready):
    config = tmp_path / "config.yaml"
    add(sorted((real_data / "formats").glob(pattern)), "roof", "UTC", config)
    entry = yaml.safe_load(config.read_text())["datasets"]["roof"]
    assert [source["format"] for source in entry["sources"]] == [pattern.split("/")[0]]
    assert entry["step"] == step
    assert ("FILL_IN" not in config.read_text()) == ready
