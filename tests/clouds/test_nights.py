"""The observers' tables, and the live line."""

import re
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
import yaml

from fairweather.analyses.clouds.nights import count_nights
from fairweather.analyses.clouds.predict import latest
from fairweather.cli.main import main
from fairweather.config import defaults
from fairweather.storage import write_table


@pytest.fixture
def count(make_record):
    def of(*nights):
        """A string a night, from 22:00 local: clear (.), filled (f), cloudy (#) or lost (?)."""
        first = pd.Timestamp("2021-02-01 04:00", tz="UTC")
        steps = pd.DataFrame(
            {
                "site": "a",
                "time": first + timedelta(days=day, hours=hour),
                "cloudiness": {".": 0, "f": 0, "#": 2}.get(sky),
                "p_clear": {".": 1, "f": 0.8, "#": 0}.get(sky, np.nan),
                "source": {"f": "context", "?": "no_weather"}.get(sky, "observed"),
            }
            for day, night in enumerate(nights)
            for hour, sky in enumerate(night)
        ).astype({"cloudiness": "Int8"})
        record = make_record(steps[["site", "time"]], step="1h", timezone="America/Chicago")
        return count_nights(steps, record, timedelta(hours=3))

    return of


def test_a_night_belongs_to_the_local_evening_and_a_fill_counts_by_its_probability(count):
    nights, months = count(".#f?")
    assert list(nights.iloc[0, :8]) == ["a", pd.Timestamp("2021-01-31"), 2, 1, 1, 1.8, 1, 0.6]
    assert months[["month", "clear_share"]].to_numpy().tolist() == [["2021-01", 0.6]]


def test_a_usable_night_has_one_long_clear_spell(count):
    nights, months = count("#", "#####", "..#..", "..#.f..", "#.?.#", "#?#..", "...??", "#.")
    assert list(nights["longest_clear_hours"]) == [0, 0, 2, 4, 1, 2, 3, 1]
    # The record's ends cut the first night and the last.
    assert "".join(nights["usable"].map({True: "y", False: "n"}).fillna("?")) == "?nny?ny?"
    assert list(months.loc[1, ["nights", "usable_nights", "unknown_nights"]]) == [7, 2, 2]


@pytest.mark.parametrize(
    ("newest", "minutes_old", "interval", "line", "status"),
    [
        (-40, 2, "1min", "dome: clear (-40.0 K), read 2", 0),
        (-20, 2, "1min", "dome: partly cloudy (-20.0 K), read 2", 3),
        (-3, 2, "1min", "dome: very cloudy (-3.0 K), read 2", 4),
        (-3, 2, "5min", "dome: very cloudy (-3.0 K), read 2", 4),
        (-999, 2, "1min", "dome: unknown, the newest reading fails the `range` check", 5),
        ("frozen", 2, "1min", "dome: unknown, the sensor has stood still", 5),
        (-40, 120, "1min", "dome: unknown, the last reading is 2 hours ago", 5),
        (-40, -120, "1min", "dome: unknown, the last reading is 2 hours in the future", 5),
    ],
)
def test_the_live_line_gives_the_newest_readings_class_age_and_status(
    folder, tmp_path, monkeypatch, capsys, newest, minutes_old, interval, line, status
):
    end = pd.Timestamp.now("UTC").floor("s") - timedelta(minutes=minutes_old)
    sky = pd.Series(-40 + np.sin(np.arange(90)), pd.date_range(end=end, periods=90, freq=interval))
    if newest == "frozen":
        sky.iloc[-30:] = -40
    else:
        sky.iloc[-1] = newest
    sky.rename("sky").to_csv(tmp_path / "live.csv", index_label="time")
    columns = {"sky_minus_ambient": {"from": "sky", "unit": "K"}}
    source = {"files": "live.csv", "site": "dome", "time": "time", "columns": columns}
    dataset = {"timezone": "UTC", "step": "1h", "sources": [source], "analyses": {"clouds": {}}}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump({"datasets": {"roof": dataset}}))
    built = tmp_path / "results/roof/clouds"
    built.mkdir(parents=True)
    (built / "section.json").touch()
    (built / "thresholds.csv").symlink_to(folder / "thresholds.csv")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit) as stop:
        main(["predict", "roof", "live.csv", "--latest"])
    assert stop.value.code == status
    (printed,) = capsys.readouterr().out.splitlines()
    assert re.sub("read [23] minutes ago", "read 2", printed) == line


@pytest.fixture
def live(make_record, tmp_path):
    """The live line for hourly logs, by site. Clear was learned to end at -20 K at each."""

    def line(confirmed=True, too_cold=np.nan, **logs):
        now = pd.Timestamp("2021-03-01", tz="UTC")
        saved = {"date": now.date(), "clear_below": -20, "cloudy_from": -12, "learned": True}
        saved |= {"too_cold": too_cold}
        saved |= {"site": list(logs), "instrument": "infrared", "confirmed": confirmed}
        write_table(pd.DataFrame(saved), tmp_path / "thresholds.csv")
        table = pd.concat(
            pd.DataFrame(
                {"time": pd.date_range(end=now, periods=len(sky), freq="h"), "site": site}
            ).assign(sky_minus_ambient=sky)
            for site, sky in logs.items()
        )
        return latest(tmp_path, make_record(table, step="1h"), defaults("clouds"), now)

    return line


def test_a_site_whose_sky_sensor_is_silent_keeps_the_dome_shut(live):
    words, status = live(east=[-25.0], west=[np.nan])
    assert (words.splitlines()[1], status) == ("west: unknown, no reading of the sky", 5)


def test_a_long_log_of_steady_cloud_is_judged_by_the_saved_thresholds(live):
    assert live(dome=np.full(24 * 40, -16.0))[1] == 3


def test_a_reading_far_colder_than_any_sky_is_not_clear(live):
    assert live(dome=[-25.0, -100]) == (
        "dome: unknown, -100.0 K is too cold to be this sensor's sky",
        5,
    )


def test_cloud_that_looks_clear_to_a_sensor_reading_too_cold_opens_no_dome(live):
    assert live(too_cold=-42, dome=[-50.0, -50, -25])[1] == 5
    assert live(too_cold=-42, dome=[-25.0, -25, -50])[1] == 5


def test_an_unconfirmed_level_opens_no_dome_and_says_why(live):
    words, status = live(confirmed=False, dome=[-25.0])
    assert status == 3
    assert "Clear is below -30 K until" in words
    assert live(dome=[-25.0])[1] == live(confirmed=False, dome=[-35.0])[1] == 0
