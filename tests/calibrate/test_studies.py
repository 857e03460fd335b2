"""The real records."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
import yaml

from benchmarks.calibrate import LINE, PURPLEAIRS, deployed, hide, pairs_of, settings_for
from fairweather import PIPELINE, calibrate
from fairweather.config import defaults
from fairweather.storage import read_table


def scores_of(record):
    scores = calibrate(record, defaults("calibrate", make="purpleair")).scores
    return scores.set_index(["model", "metric", "validation"])["value"].sort_index()


def test_the_lessons_figures_come_out_and_its_models_are_beaten(example):
    record = example("purpleair_us")
    scores = scores_of(record)
    assert scores["mean ratio", "slope"].item() == pytest.approx(0.904447, abs=1e-6)
    errors = [scores["slope 0.42", metric].item() for metric in ("bias", "mae", "mse")]
    assert errors == pytest.approx([-2.965229, 3.164836, 15.170647], abs=1e-6)
    best = np.linalg.lstsq(record.table[["pm25_sensor"]], record.table["pm25_reference"])[0]
    assert scores["gradient descent", "slope"].item() == pytest.approx(best.item())
    assert scores["epa_2021", "rmse"].item() == pytest.approx(2.52, abs=0.005)
    assert scores["selected", "rmse"].item() <= 0.93 * scores["epa_2021", "rmse"].item()
    assert 0.86 <= scores["selected", "coverage"].item() <= 0.94


@pytest.mark.slow
def test_southeast_meets_its_targets_on_unseen_sensors_and_months(example):
    scores = scores_of(example("purpleair_southeast"))
    assert scores["epa_2021", "rmse", "held-out time"] == pytest.approx(2.78, abs=0.01)
    ratios = scores["selected", "rmse"] / scores["epa_2021", "rmse"]
    assert ratios["held-out monitors"] <= 0.92
    assert ratios["held-out time"] <= 0.7
    assert scores["selected", "coverage"].between(0.86, 0.94).all()


@pytest.mark.slow
def test_each_of_toucans_pollutants_beats_each_sensors_line_and_is_covered(example):
    results = calibrate(example("toucan"), defaults("calibrate"))
    scores = results.scores.query("validation == 'held-out time'")
    scores = scores.pivot(index="variable", columns=["metric", "model"], values="value")
    assert list(scores.index) == ["no2", "o3", "pm25"]
    assert (scores["rmse", "selected"] < scores["rmse", "line for each sensor"]).all()
    assert scores["coverage", "selected"].between(0.86, 0.94).all()
    assert set(results.sensors.query("status == 'unfit'")["variable"]) == {"no2"}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["shirley", "toucan"])
def test_a_fortnights_colocation_holds_in_the_weeks_around_it(example, name):
    found = pd.DataFrame(deployed(name, example(name)))
    assert (found["over the line"] < 1.05).all()
    assert found["coverage"].between(0.83, 0.96).all()


@pytest.mark.slow
def test_three_weeks_of_toucans_pm25_beat_the_line_in_the_cleaner_days_after(example):
    record, settings = example("toucan"), settings_for("toucan")
    pairs, instrument = next(pairs_of(record, settings))
    late = pairs["day"] > pairs["day"].quantile(0.7)
    found = hide(record, pairs, instrument, ~late, late, settings)
    assert found["selected"] < found[LINE]
    assert 0.85 <= found["coverage"] <= 0.95


@pytest.mark.slow
@pytest.mark.parametrize("name", PURPLEAIRS)
def test_intervals_hold_in_smoke_beyond_the_training_range(example, name):
    record, settings = example(name), settings_for(name)
    pairs, instrument = next(pairs_of(record, settings))
    found = hide(record, pairs, instrument, pairs["raw"] < 25, pairs["raw"] > 60, settings)
    assert found["coverage"] >= 0.85
    assert found["selected"] < found["epa_2021"]


@pytest.mark.slow
def test_shirley_runs_from_raw_files_and_stops_at_a_wrong_clock(project, real_data):
    config = yaml.safe_load((PIPELINE / "examples/shirley.yaml").read_text())
    right = config["datasets"]["shirley"]
    sensors, monitor = right["sources"]
    as_utc = right | {"sources": [sensors, monitor | {"timezone": "UTC"}]}
    local = right | {"sources": [sensors, monitor | {"timezone": "America/New_York"}]}
    config["datasets"] |= {
        "utc": as_utc,
        "daily": as_utc | {"step": "1D"},
        "local": local,
        "alone": right | {"sources": [sensors]},
    }
    project.write("config.yaml", config)
    shutil.copytree(real_data / "shirley", project / "data/raw/shirley")
    pages = [f"results/{name}/calibrate/section.json" for name in config["datasets"]]
    result = project.run(*pages, "--keep-going", check=False)

    assert result.returncode
    for name, shift in {"utc": "5 hours", "daily": "5 hours", "local": "1 hour"}.items():
        log = (project / f"logs/{name}/train_calibrate.log").read_text()
        assert f"{shift} later. Change `datasets.{name}.sources.1.timezone` to UTC-5" in log
    rows = pd.read_parquet(project / "results/shirley/calibrate/calibrated.parquet")
    assert rows["site"].nunique() == 3
    assert rows["pm25"].corr(rows["pm25_reference"]) > 0.97
    assert "no reference" in json.loads((project / pages[-1]).read_text())["finding"]
    assert read_table(project / "results/alone/calibrate/calibrated.parquet")["pm25"].count() > 2700


@pytest.mark.slow
def test_a_jump_in_an_ozone_cells_zero_is_flagged_and_undone(example):
    start = pd.Timestamp("2019-08-19 12:00", tz="UTC")
    jump = {"start": "2019-08-19 08:00", "sites": ["RT02"], "variables": ["o3_sensor"]}
    record = example("toucan", clean={"adjust": [jump | {"offset": 15, "reason": "planted"}]})
    rows = calibrate(record, defaults("calibrate")).calibrated.query("site == 'RT02'")
    after = rows[rows["time"] > start].dropna(subset=["o3", "o3_reference"])
    assert set(after["o3_flag"]) == {"suspect"}
    assert abs((after["o3"] - after["o3_reference"]).mean()) < 2
